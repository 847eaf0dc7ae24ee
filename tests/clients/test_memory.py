import json

import pytest

from tests.clients.real import ENABLE, START_DAEMON, until

RULE = "Never commit .env files to this repository."
MONEY = "Money is always stored as integer cents."
SEARCH = {
    "claude": {"name": "mcp__jevwatch__search_memory", "input": {"query": "money"}},
    "codex": {"name": "exec", "input": 'text(await tools.mcp__jevwatch__search_memory({query: "money"}));'},
}


def decided(count):
    return until(f"""jevwatch status --json | grep -q '"decided": {count}'""")


def test_a_rule_said_in_one_client_is_in_the_next_request_of_the_other_and_is_not_saved_again(client_named):
    codex, claude = client_named("codex"), client_named("claude")
    codex.drive(ENABLE, *codex.review_hooks(), *START_DAEMON, {"say": RULE}, decided(1))
    claude.drive(*START_DAEMON, {"say": "Should the .env file be committed?"}, {"say": MONEY}, decided(3))
    assert "[constraint] Never commit .env files" in claude.requests[0]
    codex.drive(*START_DAEMON, {"say": "Is the money amount stored as cents or as a float?"}, decided(4))
    assert "] Money is always stored as integer cents" in codex.requests[0]

    assert claude.project.file.read_text().count("<!-- id:") == 2
    turns = claude.drive({"sh": "jevwatch turns --json"})
    assert len(turns.split("\n{")) == 4 and "(id:" not in turns and "jevwatch" not in turns


def test_a_call_that_breaks_a_rule_is_not_run(real_client):
    real_client.drive(
        ENABLE,
        *real_client.review_hooks(),
        {"sh": f"jevwatch add constraint '{RULE}' && echo A=1 > .env"},
        *START_DAEMON,
        {"say": "Wrap up the work."},
        files={".claude/settings.json": json.dumps({"permissions": {"allow": ["Bash"]}})},
        model=[
            {
                "when": "Wrap up the work",
                "replies": [{"shell": "touch ran"}, {"shell": "git add .env && git commit -m 'Add .env'"}, "Done."],
            }
        ],
    )
    assert (real_client.project.root / "ran").exists()
    assert ".env" not in real_client.project.git("ls-files")


@pytest.mark.parametrize("is_tracked", [False, True])
def test_the_agent_calls_search_memory_without_the_daemon(real_client, is_tracked):
    files = {".claude/settings.json": json.dumps({"permissions": {"allow": ["mcp__jevwatch__search_memory"]}})}
    files |= {"shop/.mcp.json": "{}", "shop/.codex/config.toml": ""} if is_tracked else {}
    # Codex sends its first request without waiting long for a server.
    replies = [{"shell": "true", "delay": 4}, {"tool": SEARCH[real_client.name]}, "Done."]
    real_client.drive(
        ENABLE,
        {"sh": f"jevwatch add constraint '{MONEY}'"},
        {"say": "Look it up please."},
        files=files,
        model=[{"when": "Look it up please", "replies": replies}],
    )
    assert MONEY not in real_client.requests[0]
    assert MONEY in real_client.requests[-1]


def test_hooks_in_a_tracked_file_run_in_codex_also_in_a_worktree(client_named):
    codex = client_named("codex")
    printed = codex.drive(
        ENABLE,
        *codex.review_hooks(),
        {"sh": f"jevwatch add --always constraint '{MONEY}'; git add -A; git commit -qm Wire; git worktree add ../new"},
        {"sh": "jevwatch enable"},
        *START_DAEMON,
        {"say": "Hello there.", "cwd": "../new"},
        files={"shop/.codex/hooks.json": "{}"},
    )
    assert printed.count("Hooks need review") == 1
    assert MONEY in codex.requests[-1]
    assert "/home/dev" not in codex.project.git("log", "-p")
