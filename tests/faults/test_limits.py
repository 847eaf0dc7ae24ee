"""Huge and pathological input, under caps on memory and processor time. Quadratic work would pass a cap."""

import json
import subprocess
import sys

import pytest

from jevwatch.assist import hooks
from jevwatch.assist.library import Library
from jevwatch.capture.intake import LONGEST_TEXT
from jevwatch.ingest.lines import MAX_LINE
from jevwatch.memory import file

RUNS = [" ", "\n", ".", "-", "a", "aB1/", "1 ", "*a", "[", "|", "`", "@a.", "://a:", "key=", 'password="', "eyJ-"]
RUNS += ["-----BEGIN PRIVATE KEY-----", "mysql ", "<!--", "\x1b["]
PUMP = """
import json, resource, sys
from jevwatch import scrub, text
from jevwatch.engine import prose
from jevwatch.engine.local import language, spans
from jevwatch.memory import line
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for run in json.load(sys.stdin):
    print(repr(run), flush=True)
    pumped = run * (100_000 // len(run)) + "x"
    for work in scrub.scrub, prose.prose, spans.sentences, language.is_foreign, text.wording, line.fit_text, line.parse:
        work(pumped)
"""


def test_text_is_worked_through_in_linear_time():
    done = subprocess.run([sys.executable, "-c", PUMP], input=json.dumps(RUNS), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-50:] + done.stderr


def test_decide_answers_a_huge_turn_and_goes_on(project, capped):
    rows = [{"user": "." * (20 << 20), "assistant": "x" * (20 << 20)}, {"user": "thanks", "assistant": ""}]
    done = capped("decide", "--json", stdin=b"[" * 10**6 + "".join(f"\n{json.dumps(row)}" for row in rows).encode())
    assert [json.loads(row).get("action") for row in done.stdout.splitlines()] == [None, "skip", "skip"]


def test_a_huge_prompt_is_cut_in_the_middle_and_a_line_past_the_limit_is_reported(project, decide_all, engine):
    project.say("First words " + "x" * (22 << 20) + " last words")
    project.say("x" * (MAX_LINE + 1))
    project.say("after")
    decide_all()
    huge, after = engine.judged
    assert huge.startswith("First words") and huge.endswith("last words") and len(huge) < LONGEST_TEXT + 10
    assert after == "after"
    assert [problem["problem"] for problem in project.json("status")[0]["problems"]] == ["line too long"]


@pytest.mark.parametrize("run", ["word ", ".", "\n"])
def test_hooks_answer_a_huge_prompt_or_command(project, run):
    project.add("constraint", "Never push to main.")
    huge, library = run * ((8 << 20) // len(run)), Library()
    for payload in (
        {"hook_event_name": "UserPromptSubmit", "prompt": huge},
        {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": huge}},
    ):
        raw = json.dumps(payload | {"cwd": str(project.root)}).encode()
        assert len(json.dumps(hooks.answer(project.notebook.db, library, "claude", raw))) < 10_000


@pytest.mark.parametrize(
    ("name", "limit"),
    [("JEVMEM.md", f"{file.LARGEST >> 20} MiB"), ("jevwatch.toml", "1 MiB"), ("jevmem.config.json", "1 MiB")],
)
def test_a_file_past_its_limit_is_refused_unread(project, capped, name, limit):
    with (project.root / name).open("ab") as huge:
        huge.truncate(9 << 30)
    done = capped("list")
    assert done.returncode == 1
    assert name in done.stderr.decode() and limit in done.stderr.decode()


def test_a_line_past_the_limit_is_refused(project):
    assert "the limit is 300" in project.cli("add", "todo", "word " * 20_000, status=1).output
