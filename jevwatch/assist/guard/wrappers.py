"""Find the command inside `sudo`, `env`, `xargs`, `uv run` and their like."""

import re
from dataclasses import replace

from jevwatch.assist.guard.command import Command

_WRAPPERS = {  # Each with its options that take a value.
    "builtin": "",
    "bundle exec": "",
    "bunx": "",
    "caffeinate": "-t -w",
    "command": "",
    "cross-env": "",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "nohup": "",
    "npx": "-p --package",
    "pdm run": "",
    "pipenv run": "",
    "pipx run": "--spec",
    "pnpm dlx": "",
    "pnpm exec": "",
    "poetry run": "",
    "python -m": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -h -p -C -D --user --group",
    "time": "-f -o",
    "timeout": "-k -s --signal --kill-after",
    "uv run": "-p --python --with --project --directory --extra --group --env-file --package",
    "uvx": "-p --python --with --from",
    "watch": "-n --interval",
    "xargs": "-I -n -P -L -d -s -a -E",
}
_SILENT = frozenset("builtin caffeinate command env exec nice nohup setsid stdbuf time timeout watch xargs".split())
"""These change nothing that a rule could be about, so the judge is not shown them."""
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_MOST_LAYERS = 20


def unwrapped(command: Command) -> Command:
    for _ in range(_MOST_LAYERS):
        program = re.sub(r"^python[\d.]+$", "python", command.program)
        name = program if program in _WRAPPERS else " ".join([program, *command.arguments[:1]])
        if name not in _WRAPPERS or command.words[:2] in (["command", "-v"], ["command", "-V"]):
            break
        start = _start_of_inner(command.words, name)
        if start >= len(command.words):
            break
        outer, inner = command.words[:start], command.words[start:]
        shown = [word for word in outer if name not in _SILENT or _ASSIGNMENT.match(word)]
        command = replace(command, words=inner, lead=command.lead + shown)
    return command


def _start_of_inner(words: list[str], name: str) -> int:
    place, with_values = len(name.split()), _WRAPPERS[name].split()
    while place < len(words) and (words[place].startswith("-") or _ASSIGNMENT.match(words[place])):
        place += 2 if words[place] in with_values else 1
    return place + (name == "timeout")
