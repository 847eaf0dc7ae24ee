"""The user's config.toml: settings, opt-ins and pauses. Kept out of the database, so that it outlasts it."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from jevwatch import atomic, clock, home
from jevwatch.config.settings import SETTINGS, checked, flattened
from jevwatch.errors import JevwatchError


class OptIn(NamedTuple):
    since: str
    private: bool = False
    pauses: tuple[str, ...] = ()
    """The times of pausing and resuming, in turn: an odd number means that it is paused now."""

    def is_paused(self, ts: str | None = None) -> bool:
        return sum(ts is None or change <= ts for change in self.pauses) % 2 == 1


class Config(NamedTuple):
    settings: Mapping[str, Any]
    projects: Mapping[Path, OptIn]
    past_pauses: Mapping[Path, tuple[str, ...]]
    """Of projects that are not enabled now, so that no replay after the next `enable` takes a paused turn."""


def path() -> Path:
    return home.config_dir() / "config.toml"


def _text() -> str:
    try:
        return path().read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise JevwatchError(f"{path()} is not UTF-8. Save it as UTF-8.") from None


def load() -> Config:
    """Read anew on every call, so that a running daemon follows edits."""
    return _parsed(_text())


def is_set(key: str) -> bool:
    """Whether the file names the setting, even at its default."""
    load()
    return key in flattened(tomllib.loads(_text()))


@lru_cache(maxsize=1)
def _parsed(text: str) -> Config:
    try:
        table = {key.lower(): value for key, value in tomllib.loads(text).items()}
        projects = _opt_ins(table.pop("projects", {}))
        past_pauses = _past_pauses(table.pop("past_pauses", {}))
        chosen = {key: checked(key, value) for key, value in flattened(table).items()}
    except (tomllib.TOMLDecodeError, JevwatchError) as error:
        raise JevwatchError(f"{path()}: {error}") from None
    return Config({key: setting.default for key, setting in SETTINGS.items()} | chosen, projects, past_pauses)


def _opt_ins(table: Any) -> dict[Path, OptIn]:
    try:
        entries = {root: flattened(entry) for root, entry in table.items()}
        return {
            Path(root).expanduser(): OptIn(
                clock.when(str(entry["since"])),
                entry.get("private") is True,
                tuple(clock.when(str(change)) for change in entry.get("pauses", ())),
            )
            for root, entry in entries.items()
        }
    except (AttributeError, KeyError, TypeError):
        raise JevwatchError('each project needs a table [projects."FOLDER"] with `since`, a time.') from None


def _past_pauses(table: Any) -> dict[Path, tuple[str, ...]]:
    try:
        return {Path(root).expanduser(): tuple(clock.when(str(ts)) for ts in times) for root, times in table.items()}
    except (AttributeError, TypeError):
        raise JevwatchError("[past_pauses] needs a list of times for each folder.") from None


@contextmanager
def _editing() -> Iterator[Any]:
    """The document, with its comments and layout, written back only if the result is valid."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    home.private(home.config_dir())
    with atomic.locked(path()):
        try:
            document = tomlkit.parse(_text())
        except TOMLKitError as error:
            raise JevwatchError(f"{path()}: {error}") from None
        yield document
        text = tomlkit.dumps(document)
        _parsed(text)
        atomic.write(path(), text.encode(), 0o600)


def _as_spelled(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if key.lower() == name), name)


def set_value(key: str, value: object) -> None:
    value = checked(key, value)
    *tables, name = key.split(".")
    with _editing() as table:
        for inner in tables:
            table.setdefault(_as_spelled(table, inner), {})
            table = table[_as_spelled(table, inner)]
        table[_as_spelled(table, name)] = value


def _set_entry(document: Any, table: str, root: Path, value: object) -> None:
    name = _as_spelled(document, table)
    for key in [key for key in document.get(name, ()) if Path(key).expanduser() == root]:
        del document[name][key]
    if value:
        document.setdefault(name, {})
        document[name][str(root)] = value


def pauses_of(root: Path) -> tuple[str, ...]:
    config = load()
    return config.projects[root].pauses if root in config.projects else config.past_pauses.get(root, ())


def set_opt_in(root: Path, opt_in: OptIn | None) -> None:
    """Opting out keeps the project's pauses."""
    with _editing() as document:
        _set_entry(document, "past_pauses", root, None if opt_in else list(pauses_of(root)))
        _set_entry(document, "projects", root, opt_in and {k: v for k, v in opt_in._asdict().items() if v})


def set_past_pauses(root: Path, pauses: tuple[str, ...]) -> None:
    with _editing() as document:
        _set_entry(document, "past_pauses", root, list(pauses))
