from pathlib import Path

import pytest

from jevwatch.ingest import follower
from tests.ingest.support import World


@pytest.fixture
def world(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> World:
    return World(tmp_path / "world", monkeypatch)


@pytest.fixture
def opened(monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The paths that the tailer opens."""
    paths: list[str] = []
    open_log = follower.open_log
    monkeypatch.setattr(follower, "open_log", lambda path: paths.append(path) or open_log(path))
    return paths
