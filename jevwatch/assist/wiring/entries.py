"""What we put into a client's settings. Codex has each hook reviewed again when it changes, so these never should."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from jevwatch.assist.wiring import launchers
from jevwatch.assist.wiring.keys import Keys, at, positions

SERVER = "jevwatch"
MATCHERS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Bash|Edit|Write|MultiEdit|NotebookEdit|apply_patch",
}
_OUR_HOOK = re.compile(rf"sh .*/{launchers.HOOK}['\"] (claude|codex) ", re.DOTALL)


class Entry(Protocol):
    @property
    def name(self) -> str: ...

    def find(self, data: Any) -> Keys | None:
        """Where ours stands, as any installation wrote it."""

    def change(self, data: Any, is_shared: bool) -> tuple[Keys, Any] | None:
        """What to put where, if anything. A shared file may be committed, so it gets no path of this machine."""


def _quoted(path: Path) -> str:
    """Always in quotes, unlike `shlex.quote`, so that an entry has one shape."""
    return "'" + str(path).replace("'", "'\"'\"'") + "'"


@dataclass(frozen=True)
class Hook:
    name: str
    client: str

    def find(self, data: Any) -> Keys | None:
        groups = [("hooks", self.name, group, "hooks") for group in positions(data, ("hooks", self.name))]
        handlers = ((*group, handler) for group in groups for handler in positions(data, group))
        return next((keys for keys in handlers if _OUR_HOOK.match(str(at(data, (*keys, "command"))))), None)

    def change(self, data: Any, is_shared: bool) -> tuple[Keys, Any] | None:
        shared, own = f'"{launchers.THROUGH_GIT}/{launchers.HOOK}"', _quoted(launchers.folder() / launchers.HOOK)
        # With the script gone, sh would exit 2, and that blocks the user's prompt.
        command = f"sh {shared if is_shared else own} {self.client} 2>/dev/null || true"
        if keys := self.find(data):
            return None if at(data, (*keys, "command")) == command else ((*keys, "command"), command)
        matcher = {"matcher": MATCHERS[self.name]} if MATCHERS[self.name] else {}
        last = len(positions(data, ("hooks", self.name)))  # Codex remembers a review by position.
        return ("hooks", self.name, last), matcher | {"hooks": [{"type": "command", "command": command, "timeout": 5}]}


@dataclass(frozen=True)
class Server:
    table: str
    name: str = SERVER
    root: Path | None = None
    """For a client that does not start its servers in the project."""

    def find(self, data: Any) -> Keys | None:
        keys = self.table, self.name
        return keys if f"/{launchers.MCP}" in str(at(data, (*keys, "args"))) else None

    def change(self, data: Any, is_shared: bool) -> tuple[Keys, Any] | None:
        keys, wanted = (self.table, self.name), {"command": "sh", "args": self._arguments(is_shared)}
        if (present := at(data, keys)) is None:
            return keys, wanted
        # A server of this name that the user wrote is theirs, and so is anything that they added to ours.
        return (keys, present | wanted) if self.find(data) and present | wanted != present else None

    def _arguments(self, is_shared: bool) -> list[str]:
        if not is_shared:
            return [str(launchers.folder() / launchers.MCP), *(["--root", str(self.root)] if self.root else [])]
        start = f'exec sh "{launchers.THROUGH_GIT}/{launchers.MCP}"'
        return ["-c", f'cd "$0" && {start}', "${workspaceFolder}"] if self.root else ["-c", start]


@dataclass(frozen=True)
class Approval:
    """What Claude Code writes when the user accepts a project's server."""

    name: str = "enabledMcpjsonServers"

    def find(self, data: Any) -> Keys | None:
        return next(((self.name, n) for n in positions(data, (self.name,)) if data[self.name][n] == SERVER), None)

    def change(self, data: Any, is_shared: bool) -> tuple[Keys, Any] | None:
        return None if self.find(data) else ((self.name, len(positions(data, (self.name,)))), SERVER)
