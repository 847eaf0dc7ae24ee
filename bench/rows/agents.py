"""What an agent waits for: the registered hooks and the MCP server."""

import json
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from bench import meters, texts
from bench.result import Result
from bench.scratch import Scratch, expect
from bench.trial import Trial, node_time

_NODE = "`node -e 0`"
_EVERYDAY = ("ls -la src", "git status --short", "rg -n 'def main' src | head -20", "cat README.md", "git diff --stat")
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def recall_time(scratch: Scratch, rounds: int = 31) -> float:
    """Each prompt is new to the daemon."""
    command, prompts = scratch.hook("UserPromptSubmit"), texts.prompts()

    def ask() -> None:
        answer = scratch.run(command, scratch.payload("UserPromptSubmit", prompt=next(prompts)))
        expect(b"jevwatch doctor" not in answer, f"the daemon to answer the hook: {answer!r}")

    return meters.medians(ask, rounds=rounds)[0]


def recall(trial: Trial) -> Iterator[Result]:
    lines, at_most = trial.size(250, 5000), 3 if trial.is_large else 2
    scratch = trial.indexed(lines)
    with scratch.daemon() as pid:
        meters.wait_until_idle(pid)
        yield Result(
            "Recall hook", f"{lines:,} lines", recall_time(scratch), _NODE, node := node_time(scratch), at_most
        )
        before = scratch.memory_file.read_bytes()

        def after_a_change() -> None:
            with scratch.memory_file.open("a") as file:
                file.write(f"- [decision] The build number is {time.time_ns()}.\n")
            recall_time(scratch, rounds=1)

        took = meters.medians(after_a_change, rounds=7)[0]
        scratch.memory_file.write_bytes(before)
        yield Result("Recall hook, just after a new line", f"{lines:,} lines", took, _NODE, node, at_most)


def guard(trial: Trial) -> Iterator[Result]:
    lines = trial.size(250, 5000)
    scratch = trial.indexed(lines)
    command, calls = scratch.hook("PreToolUse"), iter(_EVERYDAY * 7)

    def ask() -> None:
        call = scratch.payload("PreToolUse", tool_name="Bash", tool_input={"command": next(calls)})
        expect(not scratch.run(command, call), f"no objection to {call!r}")

    with scratch.daemon() as pid:
        meters.wait_until_idle(pid)
        took = meters.medians(ask, rounds=31)[0]
        yield Result("Guard hook, no rule in play", f"{lines:,} lines", took, _NODE, node_time(scratch), 1)


def _send(server: Any, method: str, **message: Any) -> None:
    server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **message}).encode() + b"\n")
    server.stdin.flush()


def _ask(server: Any, method: str, params: dict[str, Any]) -> None:
    _send(server, method, id=time.monotonic_ns() % 10**12, params=params)
    answer = json.loads(server.stdout.readline() or "{}")
    expect("result" in answer and not answer["result"].get("isError"), f"an answer to {method}: {answer}")


def mcp(trial: Trial) -> Iterator[Result]:
    lines, prompts = trial.size(250, 5000), texts.prompts()
    scratch = trial.indexed(lines)

    def search() -> None:
        _ask(server, "tools/call", {"name": "search_memory", "arguments": {"query": next(prompts)}})

    with scratch.start(scratch.mcp_server(), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        times = {"MCP start": meters.timed(lambda: _ask(server, "initialize", _HELLO))}
        _send(server, "notifications/initialized")
        times["MCP `search_memory`, first call"] = meters.timed(search)
        times["MCP `search_memory`"] = meters.medians(search, rounds=15)[0]
    node = node_time(scratch)
    for what, took in times.items():
        yield Result(what, f"{lines:,} lines", took, _NODE, node)
