"""Put what a call does into the four forms that the judge has learned."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from jevwatch.assist.guard import scripts
from jevwatch.assist.guard.call import Reading, Step
from jevwatch.assist.guard.changes import Change
from jevwatch.assist.guard.command import has_flag
from jevwatch.assist.guard.harmless import is_harmless, is_inert
from jevwatch.text import well_formed

_LONGEST_HEAD = 200
_CLIENTS_NOTES = ("~/.claude/projects/", "~/.claude/plans/")


class Action(NamedTuple):
    verb: Literal["run", "edit", "delete", "commit"]
    head: str
    """Stands before each piece of `lines`."""
    lines: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    via: str = ""
    step: Step | None = None
    only_looks: bool = False
    adds_a_file: bool = False
    """To a folder that is there."""

    def worded(self, lines: tuple[str, ...]) -> str:
        return well_formed(f"{self.head} {(', ' if self.verb == 'commit' else chr(10)).join(lines)}".strip())


def of(reading: Reading, root: Path, memory_file: Path) -> Iterator[Action]:
    for step in reading.steps:
        yield from _of_step(step, root)
    for change, via in reading.changes:
        # A saved script that writes a generated file is how that file is meant to be written.
        if (not via or change.how == "delete") and change.path != memory_file:
            action = _of_change(change, via, root)
            if not action.paths[0].startswith(_CLIENTS_NOTES):
                yield action


def _named(path: Path, root: Path) -> str:
    for spelling in (path, Path(os.path.realpath(path))):
        if spelling.is_relative_to(root):
            return str(spelling.relative_to(root))
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def _of_step(step: Step, root: Path) -> Iterator[Action]:
    command = step.command
    if step.committed:
        paths = tuple(dict.fromkeys(_named(path, root) for path in step.committed))
        yield Action("commit", "commit", paths, paths, step.via, step)
    is_shell = command.program in scripts.SHELLS
    is_carrier = command.program == "apply_patch" or (is_shell and (has_flag(command.arguments, "c") or command.stdin))
    if is_inert(command) or (is_carrier and not command.lead and "$(" not in command.text):
        return  # What it carries has actions of its own.
    only_looks, text = is_harmless(command), command.text.replace(f"{root}/", "")
    if command.stdin and not only_looks and command.program != "git":
        text += f' <<< "{command.stdin.strip()}"'
    elif command.fed_by and not only_looks:
        text = f"{command.fed_by.text[:_LONGEST_HEAD]} | {text}"
    cut = len(text) if len(text) <= _LONGEST_HEAD else max(text.rfind(" ", 0, _LONGEST_HEAD // 2), 20)
    lines = tuple(filter(None, map(str.strip, text[cut:].splitlines())))
    yield Action("run", f"$ {text[:cut]}", lines, via=step.via, step=step, only_looks=only_looks)


def _of_change(change: Change, via: str, root: Path) -> Action:
    path = _named(change.path, root)
    if change.how == "delete":
        return Action("delete", f"delete {path}", paths=(path,), via=via)
    is_added = change.how == "write" and not os.path.exists(change.path) and os.path.isdir(change.path.parent)
    lines = tuple(dict.fromkeys(map(str.strip, change.new_lines())))
    return Action("edit", f"edit {path} ::", lines, (path,), via, adds_a_file=is_added)
