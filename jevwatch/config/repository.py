"""What a repository's own files may say. They arrive by git, so they can only tighten, and name the memory file."""

import json
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jevwatch.config.settings import GUARD_MODES, SETTINGS, checked, flattened
from jevwatch.errors import JevwatchError, NotNowError

DEFAULT_FILE = "JEVMEM.md"
_LARGEST = 1 << 20
# Files that agents load as instructions: a line saved there would skip the gate.
_INSTRUCTIONS = {"agent", "agents", "claude", "codex", "conventions", "copilot-instructions", "gemini", "qwen", "skill"}


def _read(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        if path.stat().st_size > _LARGEST:
            raise ValueError("it is over 1 MiB")
        table = parse(path.read_bytes().decode("utf-8-sig"))
        return flattened(table) if isinstance(table, dict) else {}
    except (ValueError, RecursionError) as error:
        raise NotNowError(f"{path} cannot be read: {error}") from None


def tightened(settings: Mapping[str, Any], root: Path) -> Mapping[str, Any]:
    """The user's settings, with each of the repository's that is stricter."""
    path, result = root / "jevwatch.toml", dict(settings)
    try:
        for key, value in _read(path, tomllib.loads).items():
            if key == "guard.mode":
                result[key] = max(settings[key], checked(key, value), key=GUARD_MODES.index)
            elif key.startswith("thresholds.") and key in SETTINGS:
                result[key] = max(settings[key], checked(key, value))
    except NotNowError:
        raise
    except JevwatchError as error:
        raise NotNowError(f"{path}: {error}") from None
    return result


def enables_jevmem(root: Path) -> bool:
    path = root / "jevmem.config.json"
    return path.is_file() and _read(path, json.loads).get("enabled") is not False


def memory_file(root: Path) -> Path:
    """The checkout's memory file, with links resolved. A name that is not allowed is refused, not replaced."""
    name = (
        _read(root / "jevwatch.toml", tomllib.loads).get("memory_file")
        or _read(root / "jevmem.config.json", json.loads).get("memoryfile")
        or DEFAULT_FILE
    )
    try:
        path = (root / str(name)).resolve()
        inside = path.relative_to(root)
    except (ValueError, RuntimeError, OSError):
        inside = Path()
    if (
        inside.suffix.lower() != ".md"
        or any(folder.startswith(".") for folder in inside.parts[:-1])
        or inside.name.lower().partition(".")[0] in _INSTRUCTIONS
        or not str(inside).isprintable()
    ):
        raise NotNowError(
            f"{name!r} cannot be the memory file of {root}. With links followed, it must be a .md file inside the "
            "project, outside dot-folders, and not one that agents load as instructions."
        )
    return path
