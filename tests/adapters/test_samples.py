"""Logs that the real clients wrote."""

import json
import random
import shutil
from pathlib import Path

import pytest

from jevwatch.ingest import scan
from jevwatch_adapters import Turn, installed_adapters
from tests.ingest.support import FIXTURES, REPOSITORY, World, append

# The full set of samples is large, so it lives beside the repository and is used where present.
HOMES = [path.parent for root in (FIXTURES, REPOSITORY.parent / "shared/logs") for path in root.glob("*/expected.json")]
each_home = pytest.mark.parametrize("home", sorted(HOMES), ids=lambda home: f"{home.parents[1].name}/{home.name}")


def expected(home: Path) -> list[tuple[str, ...]]:
    turns = json.loads((home / "expected.json").read_bytes())
    return [(turn["tool"], turn["cwd"], turn["user"], turn["assistant"]) for turn in turns]


def facts(turns: list[Turn]) -> list[tuple[str, ...]]:
    return [(turn.tool, turn.cwd, turn.user, turn.assistant) for turn in turns]


@each_home
def test_scan(home: Path, world: World) -> None:
    """A scan gives exactly the expected turns, in order, whether the home is named or is the user's."""
    shutil.copytree(home, world.home, copy_function=shutil.copyfile)
    assert facts(world.scan(home)) == facts(world.scan()) == expected(home)
    assert world.scan_problems == []


@each_home
def test_tailer_in_pieces(home: Path, world: World) -> None:
    """Written in pieces, with restarts and idle spells between, logs give the turns that a scan gives."""
    chance = random.Random(home.name)
    whole = world.scan(home)
    first_seen = {turn.session: turn.ts for turn in reversed(whole)}
    logs = [log.path for log in scan.find_logs([home])]
    for path in sorted(logs, key=lambda path: next((ts for key, ts in first_seen.items() if key in path.name), "9")):
        data = path.read_bytes()
        cuts = [] if path.suffix == ".zst" else sorted(chance.sample(range(len(data)), 25))
        for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
            append(world.home / path.relative_to(home), data[start:end])
            if chance.random() < 0.5:
                world.restart()
            world.run(after=chance.choice([0, 3, 30]))
        world.settle()
    assert sorted(world.ledger.turns, key=lambda turn: turn.id) == sorted(whole, key=lambda turn: turn.id)
    assert world.ledger.problems == []
    stored = b"".join(world.ledger.stored.values()).decode()
    assert not [text for turn in whole for text in (turn.user, turn.assistant) if text and text[:12] in stored]


@each_home
def test_skipping_changes_nothing(home: Path, world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """The lines that adapters pass over unparsed have no bearing on the turns."""
    quick = world.scan(home)
    for adapter in installed_adapters():
        monkeypatch.setattr(type(adapter.parser({})), "ignores", lambda *_: False)
    assert world.scan(home) == quick


def test_ids_survive_migration(world: World) -> None:
    """Codex's rewrite of a rollout into its newest format keeps the turns' ids."""
    before, after = (world.scan(FIXTURES / f"codex-0.177.4-{name}") for name in ("upgraded-resume", "migrated"))
    assert [turn.id for turn in before[:2]] == [turn.id for turn in after[:2]]


@pytest.mark.parametrize("name", ["claude-2.1.358-dialogs-cd-crash", "codex-0.177.4-question-side-chat"])
def test_answers_are_context(name: str, world: World) -> None:
    """A picked option stays on the turn that led to the question."""
    assert [turn.context for turn in world.scan(FIXTURES / name) if turn.context] == ["Which queue? -> SQS"]


def test_fork_keeps_the_time_sent(world: World) -> None:
    """Turns copied into a Codex fork do not look newly sent, even when the original is gone."""
    fork = max(log.path for log in scan.find_logs([FIXTURES / "codex-0.116.0-fork-rewind"]))
    assert world.scan(fork)[0].ts.startswith("2027-01-02T15:12:48")
