"""What every service manager does alike."""

import shlex
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from xml.parsers.expat import ExpatError

from jevwatch import atomic, home
from jevwatch.errors import JevwatchError
from jevwatch.service import launch

_PATIENCE = 45  # Longer than either manager waits for the daemon to stop.


class Manager(ABC):
    name: str
    path: Path
    """Where the unit is installed."""

    @abstractmethod
    def unit(self) -> str:
        """The shipped unit, filled in for this installation."""

    @abstractmethod
    def installed_environment(self) -> dict[str, str]: ...

    @abstractmethod
    def is_available(self) -> bool: ...

    @abstractmethod
    def is_active(self) -> bool: ...

    @abstractmethod
    def log_command(self, lines: int, follow: bool) -> list[str]: ...

    @abstractmethod
    def _load(self) -> None:
        """Start the unit as it is now written, and at every login."""

    @abstractmethod
    def _unload(self) -> None:
        """Stop the unit and delete it."""

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _stop(self) -> None: ...

    def is_installed(self) -> bool:
        return self.path.exists()

    def serves_this_home(self) -> bool:
        try:
            return self.is_installed() and launch.is_this_home(self.installed_environment())
        except (ValueError, ExpatError) as error:
            raise JevwatchError(f"{self.path} cannot be read ({error}). Run `jevwatch service install`.") from None

    def install(self) -> None:
        """Safe to repeat. It restarts the daemon, which is how an upgrade takes effect."""
        self._need_manager()
        home.private(home.state_dir())
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic.locked(self.path):
            atomic.write(self.path, self.unit().encode(), 0o644)
        self._load()

    def uninstall(self) -> bool:
        """Whether there was a unit."""
        was_installed = self.is_installed()
        if was_installed:
            self._unload()
        return was_installed

    def start(self) -> None:
        self.need_unit()
        self._start()

    def stop(self) -> None:
        self.need_unit()
        self._stop()

    def need_unit(self) -> None:
        self._need_manager()
        if not self.is_installed():
            raise JevwatchError("The service is not installed. Run `jevwatch service install`.")

    def _need_manager(self) -> None:
        if not self.is_available():
            raise JevwatchError(f"No {self.name} is running for this user. {by_hand()}")

    def _shipped(self) -> str:
        """A wheel has the units inside this package; a source tree has them at its top."""
        package = Path(__file__).parent
        top = package / "units" if (package / "units").is_dir() else package.parent.parent
        return (top / self.name / self.path.name).read_text(encoding="utf-8")


def by_hand() -> str:
    log = shlex.quote(str(home.log_file()))
    return (
        "Keep `jevwatch run` going in a terminal or under your own supervisor, or put this in your login script: "
        f"nohup jevwatch run >>{log} 2>&1 &"
    )


def call(*command: str) -> str:
    """What a manager's command prints. A failure is raised in the manager's own words."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise JevwatchError(f"`{shlex.join(command)}` failed: {error}") from None
    if done.returncode:
        raise JevwatchError(f"`{shlex.join(command)}` failed: {done.stderr.strip() or f'status {done.returncode}'}")
    return done.stdout


def ask(*command: str) -> str | None:
    """What a query prints, or None for a no."""
    try:
        return call(*command)
    except JevwatchError:
        return None
