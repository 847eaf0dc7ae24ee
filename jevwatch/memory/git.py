"""What git knows about a folder. The common questions are answered from .git itself, since a process costs more."""

import os
from contextlib import suppress
from pathlib import Path

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or am",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}


def _pointer(file: Path) -> Path:
    return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def git_dir(root: Path) -> Path | None:
    entry = root / ".git"
    if os.path.isfile(entry):
        return _pointer(entry)
    return entry if os.path.isdir(entry) else None


def common_dir(root: Path) -> Path | None:
    """The git folder that all of the repository's worktrees share."""
    own = git_dir(root)
    return _pointer(own / "commondir") if own and os.path.isfile(own / "commondir") else own


def main_checkout(root: Path) -> Path:
    """For a worktree of a bare repository, that repository."""
    common = common_dir(root)
    if common is None or common == git_dir(root):
        return root
    return common.parent if common.name == ".git" else common


def linked_worktrees(main: Path) -> list[Path]:
    """Those that git still lists, whether or not their folders remain."""
    found = []
    for pointer in ((common_dir(main) or main) / "worktrees").glob("*/gitdir"):
        with suppress(OSError):
            found.append(_pointer(pointer).parent)
    return found


def operation_in_progress(root: Path) -> str | None:
    own = git_dir(root)
    return next((name for entry, name in _OPERATIONS.items() if own and os.path.exists(own / entry)), None)


def run(root: Path, *arguments: str, timeout: float = 10, fine: tuple[int, ...] = (0,)) -> bytes | None:
    """A read-only git command's output, or None if it fails: if its exit status is not among the `fine` ones."""
    import subprocess

    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout)
        return done.stdout if done.returncode in fine else None
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
