"""What a call would do to files: by an edit tool, by a patch, or by a command."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jevwatch.assist.guard.command import Command, has_flag, operands, resolved

LARGEST_READ = 4 << 20
_PATCH_HEADING = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n)?", re.MULTILINE)
_SUBSTITUTION = re.compile(r"s([/|#@,])(?:\\.|(?!\1)[^\\])*\1((?:\\.|(?!\1)[^\\])*)\1\w*")


class Change(NamedTuple):
    path: Path
    how: Literal["write", "append", "swap", "alter", "delete"]
    """`alter` is a change whose result cannot be told in advance."""
    text: str = ""
    swaps: tuple[tuple[str, str], ...] = ()

    def applied(self, before: str) -> str | None:
        """The file's text afterwards, or None if that is not known."""
        if self.how == "swap":
            for old, new in self.swaps:
                if old not in before:
                    return None  # Clients match more loosely than this.
                before = before.replace(old, new) if old else before + new
            return before
        return {"write": self.text, "append": before + self.text, "delete": ""}.get(self.how)

    def new_lines(self) -> list[str]:
        """What was there already is not this call's doing."""
        pairs = self.swaps or [(text_of(self.path) if self.how == "write" else "", self.text)]
        found: list[str] = []
        for old, new in pairs:
            known = {"", *map(str.strip, old.splitlines())}
            found += [line for line in new.splitlines() if line.strip() not in known]
        return found


def text_of(path: Path) -> str:
    """Empty for anything but a plain file: opening a pipe would wait for ever."""
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(LARGEST_READ)
    return ""


def of_edit(given: Mapping[str, Any], cwd: Path) -> Iterator[Change]:
    """For Claude Code's Write, Edit, MultiEdit and NotebookEdit."""
    if not isinstance(name := given.get("file_path") or given.get("notebook_path"), str):
        return
    path = resolved(cwd, name)
    if "content" in given:
        yield Change(path, "write", str(given["content"]))
        return
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    swaps = [
        (str(edit.get("old_string", "")), str(edit.get("new_string", edit.get("new_source", ""))))
        for edit in edits
        if isinstance(edit, dict)
    ]
    yield Change(path, "swap", swaps=tuple(swaps))


def of_patch(patch: str, cwd: Path) -> Iterator[Change]:
    """For Codex's apply_patch."""
    parts = _PATCH_HEADING.split(patch.replace("\r\n", "\n"))
    for verb, name, moved, body in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        path = resolved(cwd, name.strip())
        if verb == "Delete" or moved:
            yield Change(path, "delete")
        if verb == "Add":
            yield Change(path, "write", _side(body, "+"))
        elif verb == "Update":
            hunks = re.split(r"^@@.*\n", body, flags=re.MULTILINE)
            swaps = tuple((_side(hunk, "-"), _side(hunk, "+")) for hunk in hunks if hunk)
            yield Change(resolved(cwd, moved.strip()) if moved else path, "swap", swaps=swaps)


def _side(hunk: str, sign: str) -> str:
    return "".join(line[1:] + "\n" for line in hunk.splitlines() if line[:1] in (sign, " ", ""))


def of_command(command: Command) -> Iterator[Change]:
    outputs = command.outputs
    if command.program == "tee":
        outputs = outputs + [
            (name, has_flag(command.arguments, "a", "--append")) for name in operands(command.arguments)
        ]
    for name, is_appended in outputs:
        if (text := command.printed) is None and not is_appended:
            yield Change(command.path(name), "alter")
        else:
            yield Change(command.path(name), "append" if is_appended else "write", text or "")
    if command.program in ("apply_patch", "applypatch"):
        yield from of_patch(command.stdin or "\n".join(command.arguments), command.cwd)
    elif command.program == "patch" or command.words[:2] == ["git", "apply"]:
        yield from _of_diff(command)
    else:
        yield from _of_program(command)


def _of_diff(command: Command) -> Iterator[Change]:
    sources = [*command.arguments, *(command.fed_by.arguments if command.fed_by else ())]
    diff = command.stdin or "".join(text_of(command.path(name)) for name in operands(sources)[:5])
    parts = re.split(r"^\+\+\+ (?:b/)?(\S+).*\n", diff, flags=re.MULTILINE)
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        yield Change(command.path(name), "alter", "\n".join(re.findall(r"^\+(.*)", body, re.MULTILINE)))


def _of_program(command: Command) -> Iterator[Change]:
    program, arguments = command.program, command.arguments
    if program == "git" and arguments[:1] in (["rm"], ["mv"]) and "--cached" not in arguments:
        program, *arguments = arguments
    if program in ("rm", "unlink", "shred", "trash", "trash-put", "rimraf"):
        yield from (Change(path, "delete") for path in command.paths(operands(arguments)))
    elif program in ("mv", "cp", "install", "ln", "rsync") and len(names := operands(arguments, ["-m"])) > 1:
        target = command.path(names[-1])
        for source in command.paths(names[:-1]):
            yield Change(target / source.name if os.path.isdir(target) else target, "alter")
            if program == "mv":
                yield Change(source, "delete")
    elif edits_in_place(command):
        names = [name for name in operands(arguments, ["-e", "-f", "--expression"]) if name]
        files = names if has_flag(arguments, "ef", "--expression") else names[1:]
        text = "\n".join(found[2] for word in arguments if (found := _SUBSTITUTION.fullmatch(word[:1000])))
        yield from (Change(path, "alter", text) for path in command.paths(files))
    elif program in ("truncate", "sponge", "dd"):
        names = [word[3:] for word in arguments if word.startswith("of=")] if program == "dd" else arguments
        yield from (Change(path, "alter") for path in command.paths(operands(names, ["-s"])))


def edits_in_place(command: Command) -> bool:
    is_editor = command.program in ("sed", "gsed", "perl", "ruby", "awk", "gawk", "yq")
    return is_editor and has_flag(command.arguments, "i", "--in-place", "--inplace")
