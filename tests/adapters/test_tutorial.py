"""The example in docs/adding-an-adapter.md, as written."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pytest

from jevwatch_adapters import Turn, installed_adapters
from tests.ingest.support import REPOSITORY, World

PAGE = (REPOSITORY / "docs/adding-an-adapter.md").read_text()
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture
def plugin(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Install the example, beside a plugin that fails to load."""
    ((group, entries),) = tomllib.loads(BLOCKS["toml"])["project"]["entry-points"].items()
    metadata = tmp_path / "site/parrot-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: parrot\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[{group}]\nparrot = {entries['parrot']}\nbroken = not_there:Adapter\n")
    (tmp_path / "site/jevwatch_parrot.py").write_text(BLOCKS["python"])
    monkeypatch.syspath_prepend(tmp_path / "site")
    installed_adapters.cache_clear()
    yield
    installed_adapters.cache_clear()


@pytest.mark.usefixtures("plugin")
def test_third_client(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """One file and an entry point make a client known to the scan and the tailer."""
    monkeypatch.setenv("HOME", str(world.home))
    world.restart()
    turns = world.read(BLOCKS["jsonl"].encode(), world.home / ".parrot/chats/c.jsonl")
    asked, replied = "Money is always integer cents.", "Prices are in cents now."
    assert turns == [Turn("parrot", "c", "parrot:7f3a", "2026-11-02T09:14:07.000Z", "/home/dev/shop", asked, replied)]
    assert world.scan(world.home / ".parrot") == turns
