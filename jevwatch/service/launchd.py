"""A launchd agent. It logs to a file, which the daemon keeps short."""

import os
import plistlib
import time
from pathlib import Path

from jevwatch import home
from jevwatch.service import launch
from jevwatch.service.manager import Manager, ask, call

LABEL = "dev.jevwatch.daemon"
_STOP_SECONDS = 25  # launchd kills a job 20 seconds after asking it to end.


class Launchd(Manager):
    name = "launchd"

    def __init__(self) -> None:
        self.path = Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"
        self._job = f"{self._domain}/{LABEL}"

    def unit(self) -> str:
        filled = {
            "ProgramArguments": launch.command(),
            "EnvironmentVariables": launch.environment(),
            "StandardErrorPath": str(home.log_file()),
        }
        return plistlib.dumps(plistlib.loads(self._shipped().encode()) | filled, sort_keys=False).decode()

    def installed_environment(self) -> dict[str, str]:
        return dict(plistlib.loads(self.path.read_bytes()).get("EnvironmentVariables", {}))

    def is_available(self) -> bool:
        return ask("launchctl", "print", self._domain) is not None

    def is_active(self) -> bool:
        return "state = running" in (self._description() or "")

    def log_command(self, lines: int, follow: bool) -> list[str]:
        return ["tail", "-n", str(lines), *["-F"] * follow, str(home.log_file())]

    def _description(self) -> str | None:
        """None unless the job is loaded."""
        return ask("launchctl", "print", self._job)

    def _load(self) -> None:
        self._stop()
        call("launchctl", "enable", self._job)
        self._bootstrap()

    def _unload(self) -> None:
        self._stop()
        self.path.unlink()

    def _bootstrap(self) -> None:
        call("launchctl", "bootstrap", self._domain, str(self.path))

    def _start(self) -> None:
        if self._description() is None:
            self._bootstrap()
        else:
            call("launchctl", "kickstart", self._job)

    def _stop(self) -> None:
        """`bootout` may return before the job is gone, and until then `bootstrap` fails."""
        if not self._description():
            return
        call("launchctl", "bootout", self._job)
        deadline = time.monotonic() + _STOP_SECONDS
        while self._description() and time.monotonic() < deadline:
            time.sleep(0.1)
