"""Send secrets in by every door, then search every file that we wrote, all that we printed and all that we sent."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from jevwatch.assist import hooks
from jevwatch.assist.library import Library
from jevwatch.config import keys, user
from jevwatch.engine.local import engine as local_engine
from jevwatch.engine.local.candidates import Candidates
from jevwatch.store.db import connect
from tests.remote.fakes import KEY, Fake
from tests.secrets.made_up import FORMS, secrets

SECRETS = list(secrets(each=3, seed=1))


@pytest.fixture
def leaked(project, capfd):
    """The forms found in our files or output, or in the given texts. The open connection keeps the write-ahead log."""

    def search(*texts):
        ours = [path for path in Path.home().rglob("*") if path.is_file() and ".claude" not in path.parts]
        everything = b"\0".join([*map(Path.read_bytes, ours), *map(str.encode, (*texts, *capfd.readouterr()))])
        return {s.form for s in SECRETS if any(part.encode() in everything for part in s.parts)}

    with closing(connect()) as db:
        db.execute("PRAGMA wal_autocheckpoint = 0")
        yield search


def test_the_search_finds_a_leak(leaked):
    assert leaked(*(secret.text for secret in SECRETS)) == set(FORMS)
    assert len(SECRETS) >= 200 and len(FORMS) >= 40


def test_none_in_a_prompt_or_reply_is_stored(project, decide_all, leaked):
    for number, secret in enumerate(SECRETS):
        project.say(f"{'decision: ' * (number % 3 == 0)}Use {secret.text} for {number}", f"I will use {secret.text} ")
    decide_all()
    assert len(project.texts()) == len(SECRETS) / 3
    assert not leaked(project.cli("log").output, project.cli("status").output)


def test_none_in_an_error_is_stored_or_logged(project, decide_all, engine, leaked):
    for number, secret in enumerate(SECRETS):
        project.say(f"turn {number}")
        engine.errors[f"turn {number}"] = ValueError(f"refused {secret.text}")
    decide_all()
    assert len(engine.judged) == len(SECRETS)
    assert not leaked(project.cli("log").output, project.cli("status").output)


def test_none_in_a_line_added_by_hand_is_written(project, leaked):
    notebook = project.notebook
    for number, secret in enumerate(SECRETS[: len(FORMS)]):
        if len(secret.text) < 280:
            notebook.add_typed("decision", f"For {number} use {secret.text}")
    assert not leaked()


def test_none_in_a_hook_call_is_stored_or_said_back(project, leaked):
    project.add("constraint", "Never push to main.")
    db, library, said = project.notebook.db, Library(), []
    cwd = {"cwd": str(project.root)}
    for secret in SECRETS:
        command = f"rm JEVMEM.md '{secret.text}'" if "'" not in secret.text else f"rm JEVMEM.md; {secret.text}"
        payloads = (
            {"hook_event_name": "UserPromptSubmit", "prompt": f"try {secret.text}"},
            {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}},
        )
        said += [hooks.answer(db, library, "claude", json.dumps(each | cwd).encode()) for each in payloads]
    assert sum(map(bool, said)) > len(SECRETS) * 0.9
    assert not leaked(json.dumps(said))


def test_none_is_sent_to_a_remote_engine(project, leaked, monkeypatch):
    monkeypatch.setattr(local_engine, "candidates", lambda turn: Candidates(0.5, []))
    with closing(Fake()) as fake:
        for key, value in {"engine": "llm", "llm.base_url": f"{fake.url}/v1", "llm.model": "small"}.items():
            user.set_value(key, value)
        keys.store("llm", KEY)
        for number, secret in enumerate(SECRETS):
            project.say(f"Turn {number} has {secret.text}", f"So it is {secret.text}")
        output = project.cli("run", "--once").output
        assert all(f"Turn {number} has" in fake.received for number in range(len(SECRETS)))
        assert not leaked(fake.received, output)
