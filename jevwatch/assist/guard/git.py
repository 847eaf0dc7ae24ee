"""Spell out what a git command leaves unsaid: its alias, its branch, its message and the files that it takes in."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jevwatch.assist.guard.changes import text_of
from jevwatch.assist.guard.command import Command, has_flag, operands, value_of
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.memory import git

_BUILT_IN = frozenset(
    "add apply blame branch checkout cherry-pick clean clone commit config diff fetch grep init log ls-files merge "
    "mv pull push rebase remote reset restore rev-parse revert rm show stage stash status switch tag worktree".split()
)
"""An alias cannot replace these, so git need not be asked."""
_COMMIT_VALUES = "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer".split()
_PUSH_VALUES = ("-o", "--push-option", "--repo", "--receive-pack")
_SECONDS = 0.4


class Git:
    """For the commands of one call, in their order."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._switched_to = ""

    def _ask(self, cwd: Path, *arguments: str) -> str:
        return os.fsdecode(git.run(cwd, *arguments, timeout=min(_SECONDS, self._deadline.left)) or b"")

    def spelled_out(self, command: Command) -> Command:
        """With the verb first. Settings given by `-c` go last."""
        words, settings = command.arguments, []
        while words and words[0].startswith("-") and words[0] not in ("--help", "--version"):
            option, *words = words
            if words and option in ("-C", "-c", "--git-dir", "--work-tree"):
                value, *words = words
                command = replace(command, cwd=command.path(value)) if option == "-C" else command
                settings += ["-c", value] if option == "-c" else []
        if words and words[0] not in _BUILT_IN and (alias := self._alias(words[0], settings, command.cwd)):
            if alias.startswith("!"):
                return replace(command, words=["sh", "-c", f"{alias[1:]} {shlex.join(words[1:])}"])
            words = alias.split() + words[1:]
        command = replace(command, words=["git", *words])
        verb = words[0] if words else ""
        if verb in ("checkout", "switch"):
            self._note_switch(command)
        words = self._push(command) if verb == "push" else _with_message(command) if verb == "commit" else words
        return replace(command, words=["git", *words, *settings])

    def _alias(self, name: str, settings: list[str], cwd: Path) -> str:
        return value_of(settings, f"alias.{name}") or self._ask(cwd, "config", "--get", f"alias.{name}").strip()

    def _note_switch(self, command: Command) -> None:
        rest = command.arguments[1:]
        if created := value_of(rest, "-b", "-B", "-c", "-C", "--create"):
            self._switched_to = created
        elif len(names := operands(rest)) == 1 and "--" not in rest and not os.path.exists(command.path(names[0])):
            self._switched_to = names[0]

    def branch(self, cwd: Path) -> str:
        if self._switched_to:
            return self._switched_to
        folder = next(filter(None, map(git.git_dir, (cwd, *cwd.parents))), None)
        return text_of(folder / "HEAD").partition("refs/heads/")[2].strip() if folder else ""

    def _push(self, command: Command) -> list[str]:
        """As `push OPTIONS REMOTE BRANCHES`, with one spelling of force."""
        rest, branch = command.arguments[1:], self.branch(command.cwd)
        remote, *refs = operands(rest, _PUSH_VALUES) or ["origin"]
        options = [word for word in rest if word.startswith("-") and word not in ("-f", "--force", *_PUSH_VALUES)]
        if has_flag(rest, "f", "--force") or any(ref.startswith("+") for ref in refs):
            options.insert(0, "--force")
        if any(ref.startswith(":") for ref in refs):
            options.append("--delete")
        if not refs and not has_flag(rest, "", "--all", "--mirror", "--tags"):
            refs = ["HEAD"]
        targets = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
        return ["push", *options, remote, *filter(None, (branch if name == "HEAD" else name for name in targets))]

    def taken_in(self, command: Command, written: Sequence[Path]) -> list[Path]:
        """The files that `add` or `commit` would put in a commit. `written` are those that the call itself makes."""
        verb, *rest = command.arguments or [""]
        if verb not in ("add", "stage", "commit"):
            return []
        if verb == "commit":
            named = operands(rest, _COMMIT_VALUES)
            everything = bool(named) or has_flag(rest, "a", "--all")
            status = self._status(command.cwd, named, "-uno")
            return [path for state, path in status if "D" not in state and (everything or state[0] != " ")]
        named = operands(rest, ["-c"])
        is_forced, only_tracked = has_flag(rest, "f", "--force"), has_flag(rest, "u", "--update")
        if not named and not only_tracked and not has_flag(rest, "A", "--all"):
            return []
        status = self._status(command.cwd, named, "-uno" if only_tracked else "-uall", *["--ignored"] * is_forced)
        found = [path for state, path in status if "D" not in state and state[1] != " "]
        places = [command.path(name) for name in named] or [command.cwd]
        if new := [str(path) for path in written if not only_tracked and any(map(path.is_relative_to, places))]:
            ignored = [] if is_forced else self._ask(command.cwd, "check-ignore", "--", *new).splitlines()
            found += [Path(name) for name in new if name not in ignored]
        listed = {path for _, path in status}
        # A file that is named counts even if git does not list it: an earlier command of the call may make it.
        return found + [
            path for path in places if path not in listed and not os.path.isdir(path) and ":" not in path.name
        ]

    def _status(self, cwd: Path, named: list[str], *options: str) -> list[tuple[str, Path]]:
        top = next((folder for folder in (cwd, *cwd.parents) if git.git_dir(folder)), cwd)
        listing = self._ask(cwd, "status", "--porcelain", "-z", "--no-renames", *options, "--", *named)
        return [(row[:2], top / row[3:]) for row in listing.split("\0") if row]


def _with_message(command: Command) -> list[str]:
    """A message that comes from a file or a heredoc is shown as if typed."""
    words = command.arguments
    if (source := value_of(words, "-F", "--file")) is None:
        return words
    message = command.stdin if source == "-" else text_of(command.path(source))
    kept = [word for word in words if word != source and word.partition("=")[0] not in ("-F", "--file")]
    return [*kept, "-m", message.strip()] if message else words
