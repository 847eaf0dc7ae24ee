"""A systemd user unit. The journal holds its log, and bounds it."""

import json
import os
import re
import shlex
from pathlib import Path

from jevwatch.service import launch
from jevwatch.service.manager import Manager, ask, call

UNIT = "jevwatch.service"
_SYSTEMCTL = ("systemctl", "--user")


def _quoted(word: str) -> str:
    """For printable text, JSON's escapes are also systemd's."""
    return (word if re.fullmatch(r"[\w/.-]+", word) else json.dumps(word, ensure_ascii=False)).replace("%", "%%")


def _exec_start(command: list[str]) -> str:
    if re.search(r"""['"\\$]""", command[0]):  # systemd takes these in an argument, but not in a program's name.
        command = ["/usr/bin/env", *command]
    return " ".join(_quoted(word).replace("$", "$$") for word in command)


class Systemd(Manager):
    name = "systemd"

    def __init__(self) -> None:
        self.path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / UNIT

    def unit(self) -> str:
        filled = {
            "ExecStart": [_exec_start(launch.command())],
            "Environment": [_quoted(f"{name}={value}") for name, value in launch.environment().items()],
        }
        return re.sub(
            r"(?m)^(ExecStart|Environment)=.*",
            lambda line: "\n".join(f"{line[1]}={value}" for value in filled[line[1]]),
            self._shipped(),
        )

    def installed_environment(self) -> dict[str, str]:
        lines = re.findall(r"(?m)^Environment=(.*)", self.path.read_text(encoding="utf-8").replace("%%", "%"))
        return dict(word.partition("=")[::2] for line in lines for word in shlex.split(line))

    def is_available(self) -> bool:
        return ask(*_SYSTEMCTL, "show", "--property=Version") is not None

    def is_active(self) -> bool:
        return ask(*_SYSTEMCTL, "is-active", UNIT) is not None

    def log_command(self, lines: int, follow: bool) -> list[str]:
        return ["journalctl", f"--user-unit={UNIT}", "--no-pager", f"--lines={lines}", *["--follow"] * follow]

    def _load(self) -> None:
        call(*_SYSTEMCTL, "daemon-reload")
        call(*_SYSTEMCTL, "enable", UNIT)
        call(*_SYSTEMCTL, "restart", UNIT)

    def _unload(self) -> None:
        if is_available := self.is_available():
            call(*_SYSTEMCTL, "disable", "--now", UNIT)
        (self.path.parent / "default.target.wants" / UNIT).unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)
        if is_available:
            call(*_SYSTEMCTL, "daemon-reload")

    def _start(self) -> None:
        call(*_SYSTEMCTL, "start", UNIT)

    def _stop(self) -> None:
        call(*_SYSTEMCTL, "stop", UNIT)
