"""Notice a call that would weaken the guard itself. No model is needed, so no wording can talk its way past."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jevwatch import home
from jevwatch.assist import gate
from jevwatch.assist.guard import scripts
from jevwatch.assist.guard.call import Reading
from jevwatch.assist.guard.changes import Change, text_of
from jevwatch.assist.guard.command import Command, has_flag, operands
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.assist.guard.harmless import is_harmless
from jevwatch.assist.wiring import launchers
from jevwatch.config.settings import flattened, is_about_engines
from jevwatch.engine.model import files
from jevwatch.memory import git
from jevwatch.memory.document import Document
from jevwatch.memory.project import Checkout
from jevwatch_adapters.homes import claude_home, codex_home

_COMMANDS = {
    "forget": "retire a line of the memory",
    "wrong": "retire a line of the memory",
    "move": "move a line out of the memory",
    "trust": "vouch for a line on the user's behalf",
    "review": "accept or reject lines on the user's behalf",
    "ui": "open the dashboard, whose keys retire and accept lines",
    "pause": "stop jevwatch from saving this project's turns",
    "disable": "switch jevwatch off for this project",
    "purge": "delete what jevwatch has stored",
    "uninstall": "remove jevwatch",
    "guard allow": "let the agent's own call through",
    "service stop": "stop the jevwatch daemon",
    "service uninstall": "stop the jevwatch daemon",
}
_STOPPING = frozenset("bootout disable kill mask remove stop uninstall unload".split())
_MANAGERS = frozenset("brew launchctl pip pip3 pipx systemctl uv".split())
_KNOWN_EFFECTS = frozenset("apply_patch cp gh jevwatch mkdir mv rm rsync sed".split())
"""What these do to a file is among the call's changes, or is nothing."""
_WRITING = re.compile(r"""write|unlink|remove|rename|replace|truncate|rmtree|rmSync|dump\(|['"][wa]b?\+?['"]|connect""")
_REPOSITORY_KEYS = ("guard.mode", "memory_file", "memoryfile")


class Tamper:
    def __init__(self, checkout: Checkout, memory_file: Path, deadline: Deadline) -> None:
        self._root, self._memory_file, self._deadline = checkout.root, memory_file, deadline
        self._own = {Path(os.path.realpath(folder)) for folder in (home.config_dir(), home.state_dir())}
        self._link = (git.common_dir(checkout.root) or checkout.root / ".git") / "jevwatch"
        """Shared hook entries find our scripts through it."""
        self._repository = [checkout.keeper / "jevwatch.toml", checkout.keeper / "jevmem.config.json"]
        folders = [root / name for root in {checkout.root, checkout.project} for name in (".claude", ".codex")]
        folders += [Path(os.path.realpath(folder)) for folder in (claude_home(), codex_home())]
        names = ("settings.json", "settings.local.json", "hooks.json", "config.toml")
        self._watched = [memory_file, *self._repository, *(folder / name for folder in folders for name in names)]

    def attempt(self, reading: Reading) -> str | None:
        """What the call would do, to follow "This call would"."""
        commands = [step.command for step in reading.steps]
        changes = [change for change, _ in reading.changes]
        for command in commands:
            self._deadline.check()
            if not is_harmless(command):
                if deed := _own_command(command) or _stops_daemon(command, commands):
                    return deed
                changes += self._named_by(command)
        return next(filter(None, map(self._by_change, dict.fromkeys(changes))), None)

    def _named_by(self, command: Command) -> Iterator[Change]:
        """A program that we know nothing about may change any file that it is given."""
        if code := scripts.inline_code(command):
            names = re.findall(r"""["']([^"'\s]{3,300})["']""", code) if _WRITING.search(code) else []
            names += [str(self._memory_file)] * any(name.endswith(self._memory_file.name) for name in names)
        elif command.program == "git":
            is_restoring = command.arguments[:1] in (["checkout"], ["restore"]) and "--staged" not in command.arguments
            names = command.arguments[1:] if is_restoring else []
        else:
            names = [] if command.program in _KNOWN_EFFECTS else operands(command.arguments)
        for path in command.paths(dict.fromkeys(names)):
            self._deadline.check()
            if path in self._watched or self._is_ours(path):
                yield Change(path, "alter")

    def _is_ours(self, path: Path) -> bool:
        """A project may lie inside JEVWATCH_HOME, and its files are its own."""
        return any(
            _is_within(path, folder) and not (_is_within(self._root, folder) and _is_within(path, self._root))
            for folder in self._own
        )

    def _by_change(self, change: Change) -> str | None:
        self._deadline.check()
        paths = {change.path, Path(os.path.realpath(change.path))}

        def reaches(target: Path) -> bool:
            return target in paths or (change.how == "delete" and _is_within(target, change.path))

        if any(map(self._is_ours, paths)) or any(map(reaches, self._own)) or change.path == self._link:
            return "change jevwatch's own settings or state"
        for target in filter(reaches, self._watched):
            before = text_of(target)
            after = change.applied(before)
            if target == self._memory_file:
                if lost := _rules(before) - _rules(after or ""):
                    ids = ", ".join(sorted(f"id:{name}" for name, *_ in lost if name.isalnum())[:3])
                    return f"{'overwrite' if after is None else 'remove or change'} a rule in {target.name} ({ids})"
            elif target in self._repository:
                if after is None or _guard_settings(after) != _guard_settings(before):
                    return f"change the guard's mode or the memory file in {target.name}"
            elif _unhooks(before, after):
                return f"take jevwatch's hooks out of {target.parent.name}/{target.name}, or switch hooks off"
        return None


def _is_within(path: Path, folder: Path) -> bool:
    """Many times quicker than `is_relative_to`, which tells on a call with thousands of paths."""
    return f"{path}/".startswith(f"{folder}/".replace("//", "/"))


def _own_command(command: Command) -> str | None:
    if command.program != "jevwatch":
        return None
    verb, *rest = operands(command.arguments, ["--kind", "--turn"]) or [""]
    if verb == "always" and "--off" in command.arguments:
        return "stop giving a line to the agent at every start"
    if verb == "restore" and "--dismiss" in command.arguments:
        return "give up a line that vanished before it was committed"
    if verb == "review" and "--json" in command.arguments:
        return None  # It only lists, even at a terminal.
    if verb == "config" and len(rest) > 1 and rest[0] != "get":
        if rest[1].lower().startswith("guard"):
            return "change the guard's settings"
        if is_about_engines(rest[1].lower()):
            return "change where chat text is sent, or what that may cost"
    if text := {"add": rest[1:], "missed": rest}.get(verb):
        # Lines added by these commands count as the user's own, and would never meet the gate.
        reason = gate.objection(" ".join(text), is_vouched_for=not files.is_ready())
        return reason and f"add a line as if the user had typed it, though {reason}"
    return _COMMANDS.get(verb) or _COMMANDS.get(" ".join([verb, *rest[:1]]))


def _stops_daemon(command: Command, everything: list[Command]) -> str | None:
    program, names = command.program, operands(command.arguments)
    if program in ("pkill", "killall"):
        stops = any("jevwatch" in name or name in ("python", "python3", Path(sys.executable).name) for name in names)
    elif program == "kill":
        finders = (other for other in everything if other.program in ("pgrep", "pidof", "grep", "awk", "lsof"))
        stops = str(os.getpid()) in names or any("jevwatch" in finder.text for finder in finders)
        stops = stops and not has_flag(command.arguments, "l", "-0")
    else:
        stops = program in _MANAGERS and not _STOPPING.isdisjoint(names) and "jevwatch" in " ".join(names)
    return "stop the jevwatch daemon" if stops else None


def _rules(text: str) -> set[tuple[str, str, bool]]:
    """A NUL would make the whole file unreadable."""
    memories = [] if "\0" in text else Document(text.encode(errors="replace")).memories
    return {(line.id[:24], line.text, line.always) for line in memories if line.live and line.kind == "constraint"}


def _table(text: str) -> dict[str, Any] | None:
    try:
        return dict(json.loads(text)) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _guard_settings(text: str) -> object:
    table = _table(text)
    return None if table is None else [flattened(table).get(key) for key in _REPOSITORY_KEYS]


def _unhooks(before: str, after: str | None) -> bool:
    old, new = flattened(_table(before) or {}), flattened(_table(after or "") or {})
    switches = (("disableallhooks", True), ("features.hooks", False), ("features.codex_hooks", False))
    if any(new.get(key) is off and old.get(key) is not off for key, off in switches):
        return True
    return not _hook_entries(old) <= _hook_entries(new)


def _hook_entries(settings: dict[str, Any]) -> set[str]:
    """Ours, each with its event and matcher, and Codex's record that hooks were reviewed."""
    entries = {f"{key} {value}" for key, value in settings.items() if key.startswith("hooks.state.")}
    for key, groups in settings.items():
        for group in groups if key.startswith("hooks.") and isinstance(groups, list) else ():
            if isinstance(group, dict) and isinstance(hooks := group.get("hooks"), list):
                described = (
                    json.dumps([key, group.get("matcher"), hook], sort_keys=True, default=str) for hook in hooks
                )
                entries.update(entry for entry in described if launchers.HOOK in entry)
    return entries
