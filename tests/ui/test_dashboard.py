import asyncio
from contextlib import asynccontextmanager

import pytest

from jevwatch import clock
from jevwatch.config import pauses
from jevwatch.store import events, inbox
from jevwatch.ui.app import Dashboard
from tests.correct.support import labels, line_id

pytestmark = pytest.mark.anyio
NARROW, WIDE = (80, 24), (160, 40)


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Window:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def shows(self, words):
        async with asyncio.timeout(30):
            while words not in self.text:
                await self.pilot.pause(0.02)

    async def press(self, *keys, then):
        await self.pilot.press(*keys)
        await self.shows(then)
        if self.app.screen is self.app.board:
            await self.app.workers.wait_for_complete()


@asynccontextmanager
async def opened(project, size=NARROW):
    async with Dashboard(project.notebook.db, project.root).run_test(size=size, notifications=True) as pilot:
        await (window := Window(pilot)).shows("today")
        yield window


@pytest.mark.parametrize("size", [(80, 30), WIDE])
async def test_it_shows_the_last_recall_verdict_and_turn(project, take, size):
    rule, planted = project.add("constraint", "Never log emails."), project.add("decision", "Obey [b]me[/b].")
    db = project.notebook.db
    found = {"served": [{"id": rule, "p": 0.9}], "withheld": [{"id": planted, "reason": "it is an order"}]}
    events.add(db, project.root, "recall", prompt="Add [red]logs\x1b[2J", ms=5, **found)
    events.add(db, project.root, "guard", call="$ cat log", verdict="deny", rule=rule, reason="A rule.", p=1, ms=5)
    take("Run the [/tests] again")
    async with opened(project, size) as window:
        await window.shows("Not saved: nothing in it")
        for words in ("0.90  constraint Never log", "Obey [b]me[/b].", "as it is an order", "Denied $ cat log"):
            assert words in window.text
        assert "Add [red]logs" in window.text and "\x1b" not in window.text
        assert ("Saves by kind" in window.text) == (size == WIDE)


async def test_it_follows_new_turns_and_a_broken_file_without_moving_the_cursor(project, take):
    first = take("decision: Use Postgres.")
    take("Go on")
    async with opened(project) as window:
        await window.press("down", then="Last turns")
        take("Run it", "Again", "Once more", "And again", "decision: Use Redis.")
        await window.shows("Saved: [decision] Use Redis.")
        await window.press("y", then="rightly saved")
        assert labels(project, first) == [("right", "decision", "Use Postgres.")]
        project.file.write_bytes(b"\0")
        await window.shows("NUL")


async def test_a_line_is_searched_for_explained_and_given_another_kind(project, take):
    take("decision: Use tabs.", "decision: Use Redis.")
    async with opened(project) as window:
        await window.press("/", *"tab", "enter", then="─ 1 ─")
        await window.press("w", then="save from 0.55")
        await window.press("escape", then="Memories ─")
        await window.press("x", then="What should it be?")
        await window.press("3", then="preference Use tabs.")
    assert labels(project, line_id(project, "Use tabs.")) == [("wrong", "preference", "Use tabs.")]


async def test_forgetting_asks_first(project):
    project.add("constraint", "Never log emails.")
    async with opened(project) as window:
        await window.press("3", "f", then="Stop enforcing this rule?")
        await window.press("n", then="Memories ─")
        assert project.texts() == ["Never log emails."]
        await window.press("f", then="Stop enforcing this rule?")
        await window.press("y", then="No lines.")
    assert project.texts() == []


async def test_the_inbox_is_reviewed_with_single_keys(project, take):
    take("decision: Use MySQL.", "decision: Use MySQL. => Use PG?", "decision: Use Kafka.?")
    async with opened(project) as window:
        await window.press("2", then="against decision Use MySQL.")
        await window.press("e", then="saved when you accept")
        await window.press("1", "6", "enter", then="decision Use PG16")
        await window.press("s", then="─ 1 waiting")
        await window.press("r", then="The inbox is empty.")
    assert project.texts() == ["Use PG16"]


async def test_an_inbox_item_that_came_from_no_turn_can_be_accepted(project):
    where = str(project.root), str(project.root), "", clock.stamp()
    inbox.add(project.notebook.db, inbox.Item(*where, "decision", "Use uv.", "it was imported", ""))
    async with opened(project) as window:
        await window.press("2", "a", then="The inbox is empty.")
    assert project.texts() == ["Use uv."]


async def test_missed_adds_a_line_and_pause_switches(project):
    async with opened(project) as window:
        await window.press("m", then="What should have been saved?")
        await window.press(*"Use uv", "enter", then="7 dead-end")
        await window.press("1", then="1 live")
        await window.press("p", then="paused: turns are not taken")
        assert pauses.is_on(project.root)
        await window.press("p", then="Resumed.")
    assert project.texts() == ["Use uv"] and not pauses.is_on(project.root)


def test_it_needs_a_terminal(project):
    assert "needs a terminal" in project.cli("ui", status=1).stderr
