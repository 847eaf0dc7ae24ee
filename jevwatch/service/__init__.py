"""Keep the daemon running as a user service, under systemd or launchd."""

import sys

from jevwatch.service.launchd import Launchd
from jevwatch.service.manager import Manager
from jevwatch.service.systemd import Systemd

MANAGERS: dict[str, type[Manager]] = {"systemd": Systemd, "launchd": Launchd}


def manager(name: str | None = None) -> Manager:
    """The one named, or this platform's. It need not be running."""
    return MANAGERS[name or ("launchd" if sys.platform == "darwin" else "systemd")]()
