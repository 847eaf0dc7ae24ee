"""The status line, the tiles and the charts."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Sparkline, Static

from jevwatch.ui.rows import BAD, DOUBT, GOOD, KIND_COLOURS, MUTED, Piece, styled
from jevwatch.ui.snapshot import DAYS, Snapshot

_BAR = 14
_OUTCOMES = {"save": "saved", "review": "to review", "skip": "skipped"}
_COLOURS = KIND_COLOURS | {"saved": GOOD, "to review": DOUBT}


def status(snapshot: Snapshot) -> Content:
    state = ("watching", GOOD) if snapshot.is_running else ("the daemon is not running", BAD)
    pause = ("  paused: turns are not taken", f"bold {DOUBT}") if snapshot.is_paused else ""
    troubles = [(f"\n{trouble}", BAD) for trouble in snapshot.troubles[:3]]
    return styled(("jevwatch ", "bold"), snapshot.project.name, "  ", state, pause, *troubles)


def _ms(ms: float | None) -> str:
    return "-" if ms is None else f"{ms:.0f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def _tiles(snapshot: Snapshot) -> dict[str, tuple[Piece, str]]:
    stats, queue, spend = snapshot.stats, snapshot.queue, snapshot.spend
    is_free = snapshot.settings["engine"] == "local" and not spend.calls
    return {
        "turns": (f"{snapshot.turns_by_day[-1]} today", f"{stats.turns['seen']} in {DAYS} d"),
        "lines": (f"{sum(m.live for m in snapshot.memories)} live", f"{len(snapshot.inbox)} to review"),
        "latency": (f"{_ms(stats.decide_ms.median)} turn", f"{_ms(stats.recall_ms.median)} recall"),
        "queue": ((f"{queue['pending']} waiting", BAD if queue["failed"] else ""), f"{queue['failed']} failed"),
        "spend": (f"${spend.usd:.2f} today", "local engine" if is_free else f"of ${snapshot.settings['cap.usd']:.2f}"),
    }


class Tiles(Horizontal):
    def compose(self) -> ComposeResult:
        for name in ("turns", "lines", "latency", "queue", "spend"):
            tile = Static(id=f"tile-{name}")
            tile.border_title = name.capitalize()
            yield tile

    def show(self, snapshot: Snapshot) -> None:
        for name, (figure, note) in _tiles(snapshot).items():
            self.query_one(f"#tile-{name}", Static).update(
                styled(figure).stylize("bold") + styled((f"\n{note}", MUTED))
            )


def _bars(counts: Mapping[str, int]) -> Content:
    most = max(counts.values(), default=0)
    bars = [
        styled(f"{name:<13}", ("■" * -(-_BAR * count // most), _COLOURS.get(name, MUTED)), f" {count}")
        for name, count in counts.items()
        if count
    ]
    return Content("\n").join(bars) if bars else styled(("None yet.", MUTED))


class Charts(VerticalScroll):
    def compose(self) -> ComposeResult:
        charts = {
            f"Turns a day, last {DAYS} days": Sparkline(id="days"),
            "Time to decide, last turns": Sparkline(id="times"),
            f"Saves by kind, {DAYS} days": Static(id="kinds"),
            f"Turns by outcome, {DAYS} days": Static(id="outcomes"),
        }
        for title, chart in charts.items():
            chart.border_title = title
            yield chart

    def show(self, snapshot: Snapshot) -> None:
        days, times = self.query_one("#days", Sparkline), self.query_one("#times", Sparkline)
        days.data, times.data = snapshot.turns_by_day, snapshot.decide_ms
        days.border_subtitle = f"{min(snapshot.turns_by_day)} to {max(snapshot.turns_by_day)}"
        times.border_subtitle = f"{_ms(min(times.data))} to {_ms(max(times.data))}" if times.data else ""
        self.query_one("#kinds", Static).update(_bars(snapshot.stats.kinds))
        outcomes = {word: snapshot.stats.actions[action] for action, word in _OUTCOMES.items()}
        self.query_one("#outcomes", Static).update(_bars(outcomes))
