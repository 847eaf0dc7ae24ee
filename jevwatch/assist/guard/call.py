"""Read one tool call into the commands that it runs and the changes that it makes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from shlex import join
from typing import Any, NamedTuple

from jevwatch.assist.guard import changes, scripts, shell
from jevwatch.assist.guard.changes import Change
from jevwatch.assist.guard.command import Command, resolved
from jevwatch.assist.guard.deadline import Deadline, TooLongError
from jevwatch.assist.guard.git import Git
from jevwatch.assist.guard.harmless import is_harmless
from jevwatch.assist.guard.scripts import Script
from jevwatch.scrub import scrub
from jevwatch.text import digest, one_line, shortened, well_formed

TOOLS = ("Bash", "apply_patch", "Edit", "MultiEdit", "NotebookEdit", "Write")
LONGEST_CALL = 2 << 20
"""In characters. Far more than a model writes in one call, and about what can be read in the time."""
_DEEPEST = 3
"""Scripts within scripts: a package script, the make target that it names, and the file that this runs."""


class Call(NamedTuple):
    tool: str
    given: Mapping[str, Any]
    cwd: Path

    @property
    def command(self) -> str:
        command = self.given.get("command", "")
        return well_formed(join(map(str, command)) if isinstance(command, list) else str(command))

    @property
    def code(self) -> str:
        """Names this very call, in this folder. An agent words its description anew on every try."""
        return digest(json.dumps([self.tool, self.command or self.given, str(self.cwd)], sort_keys=True))[:10]

    @property
    def summary(self) -> str:
        """Scrubbed, for the log."""
        path = self.given.get("file_path") or self.given.get("notebook_path")
        text = self.command or f"{self.tool} {path}"
        return shortened(one_line(scrub(well_formed(text[:4000]))), 200)


class Step(NamedTuple):
    command: Command
    via: str
    """The script that it stands in, if it is not in the call itself."""
    branch: str = ""
    """Of a git command."""
    committed: tuple[Path, ...] = ()


class Reading:
    def __init__(self, call: Call, deadline: Deadline, *, with_commits: bool) -> None:
        """Listing a commit's files starts git, so it is done only `with_commits`."""
        self._deadline, self._with_commits, self._git = deadline, with_commits, Git(deadline)
        self._written: dict[Path, list[Change]] = {}
        self._seen: set[Script] = set()
        self.steps: list[Step] = []
        self.changes: list[tuple[Change, str]] = []
        """Each with the script that makes it, if any."""
        self.is_whole = True
        try:
            if sum(len(str(value)) for value in call.given.values()) > LONGEST_CALL:
                raise TooLongError
            if call.tool == "Bash":
                self._run(Script(call.command, resolved(call.cwd, str(call.given.get("workdir") or "."))), "", 0)
            elif call.tool == "apply_patch":
                self._note(changes.of_patch(call.command, call.cwd))
            else:
                self._note(changes.of_edit(call.given, call.cwd))
        except (TooLongError, RecursionError):
            self.is_whole = False

    def _note(self, made: Iterable[Change], via: str = "") -> None:
        for change in made:
            self._deadline.check()
            self.changes.append((change, via))
            if change.how != "delete":
                self._written.setdefault(change.path, []).append(change)

    def _run(self, script: Script, via: str, depth: int) -> None:
        variables = {str(place): word for place, word in enumerate(script.arguments, 1)}
        variables["@"] = variables["*"] = " ".join(script.arguments)
        for command in shell.commands(script.source, script.cwd, self._deadline, variables):
            self._deadline.check()
            self._take(self._git.spelled_out(command) if command.program == "git" else command, via, depth)

    def _take(self, command: Command, via: str, depth: int) -> None:
        acts = not is_harmless(command)
        step = Step(command, via)
        if acts and command.program == "git":
            committed = self._git.taken_in(command, list(self._written)) if self._with_commits else ()
            step = Step(command, via, self._git.branch(command.cwd), tuple(committed))
        self.steps.append(step)
        if acts or command.outputs or command.program == "tee":
            self._note(changes.of_command(command), via)
        for script in scripts.behind(command, self._read) if acts else ():
            if script not in self._seen and (depth < _DEEPEST or not script.name):
                self._seen.add(script)
                self._run(script, script.name or via, depth + bool(script.name))

    def _read(self, path: Path) -> str:
        """A call may write a script and then run it."""
        text = changes.text_of(path)
        for change in self._written.get(path, ()):
            text = change.applied(text) or text
        return text
