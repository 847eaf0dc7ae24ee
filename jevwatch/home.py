"""Where this user's config and state live."""

import os
from pathlib import Path

LEAST_FREE = 1 << 20


def _folder(kind: str) -> Path:
    if moved := os.environ.get("JEVWATCH_HOME"):
        return Path(moved).expanduser().absolute()
    import platformdirs

    return platformdirs.user_config_path("jevwatch") if kind == "config" else platformdirs.user_state_path("jevwatch")


def config_dir() -> Path:
    return _folder("config")


def state_dir() -> Path:
    return _folder("state")


def log_file() -> Path:
    """Where the daemon's stderr goes when there is no journal."""
    return state_dir() / "daemon.log"


def lack_of_room() -> str:
    """That the state's disk is full, or empty. SQLite may call this an I/O error."""
    disk = os.statvfs(state_dir())
    is_full = disk.f_blocks and disk.f_bavail * disk.f_frsize < LEAST_FREE
    return f"The disk that holds {state_dir()} is full. Turns wait in the logs." if is_full else ""


def private(folder: Path) -> Path:
    """The folder, made if need be, and closed to other users."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    return folder
