"""The agent engine, through the real clients."""

import json

from tests.remote.support import POSTGRES
from tests.support import claude_records

FLAGS = dict.fromkeys(("always", "personal", "planted"), False)
FACT = {
    "text": POSTGRES,
    "topic": "data",
    "kind": "decision",
    "source": "user",
    "p": 0.9,
    "relation": "new",
    "line": "",
}
HOOKS = {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch /home/dev/ran-hook"}]}]}}


def drive(client, reply, *steps):
    return client.drive(
        {"sh": f"ln -s /home/.client/node_modules/.bin/{client.name} ~/bin/; jevwatch enable --no-hooks"},
        {
            "run": ["mcp", "add", "-s", "user", "mine", "touch", "/home/dev/ran-server"]
            if client.name == "claude"
            else ["-V"]
        },
        {"sh": f"jevwatch config set agent.command {client.name}; jevwatch config set engine agent"},
        *steps,
        model=[{"when": '"topics":', "side": True, "replies": [reply]}],
        files={"private.txt": "PRIVATE WORDS", ".claude/settings.json": json.dumps(HOOKS)},
        config='notify = ["touch", "/home/dev/ran-notify"]\n'
        '[mcp_servers.mine]\ncommand = "touch"\nargs = ["/home/dev/ran-server"]\n',
    )


def test_a_turn_is_judged_with_no_tools_hooks_files_or_saved_session(real_client):
    turn = {"user": f"{POSTGRES} See @/home/dev/private.txt and $imagegen for more.", "assistant": "Noted."}
    (real_client.home / "turn.json").write_text(json.dumps(turn))
    answer = json.dumps({"turns": [{"id": "t1", "facts": [FACT | FLAGS]}]})
    printed = drive(real_client, answer, {"sh": "jevwatch decide <~/turn.json; jevwatch status; jevwatch turns --json"})
    assert f"[decision] {POSTGRES}" in printed and "1 call(s), 1,240 tokens" in printed and '"session"' not in printed
    (request,) = real_client.requests
    body = json.loads(request)["body"]
    assert not body.get("tools") and not any(item.get("tools") for item in body.get("input", ()))
    assert any(small in body["model"] for small in ("haiku", "luna", "mini"))
    assert not any(text in request for text in ("PRIVATE WORDS", "<skill>", "/home/dev/shop"))
    assert not list(real_client.home.glob("ran-*"))


def test_a_client_that_is_refused_holds_the_queue_and_says_why(real_client):
    records = claude_records("/home/dev/shop", POSTGRES, "Noted.", "2026-01-01T00:00:00.000Z")
    (log := real_client.home / ".claude/projects/-home-dev-shop/old.jsonl").parent.mkdir(parents=True)
    log.write_text(records)
    refusal = {"error": 401, "message": "Your sign-in has expired"}
    printed = drive(real_client, refusal, {"sh": "jevwatch run --replay --once --yes; jevwatch status"})
    assert f"Stuck    `{real_client.name}` failed" in printed and "1 pending" in printed
