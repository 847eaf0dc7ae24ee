"""What each of the dashboard's lists says."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from jevwatch import clock
from jevwatch.correct.review import Draft
from jevwatch.memory.line import Memory
from jevwatch.text import one_line, printable, shortened
from jevwatch.ui.snapshot import Snapshot

MOST_LISTED = 200
MUTED, GOOD, DOUBT, BAD = "$foreground 70%", "$text-success", "$text-warning", "$text-error"
KIND_COLOURS = {
    "decision": "#7aa2f7",
    "constraint": "#f7768e",
    "preference": "#bb9af7",
    "bug": "#ff9e64",
    "architecture": "#7dcfff",
    "todo": "#9ece6a",
    "dead-end": "#e0af68",
}
_ACTION_COLOURS = {"save": GOOD, "review": DOUBT, "failed": BAD}
_GUARD = {
    "ask": ("Asked you", DOUBT),
    "deny": ("Denied", BAD),
    "warn": ("Warned", DOUBT),
    "allowed": ("Let through by you", GOOD),
    "pass": ("Passed", GOOD),
}
_LONGEST = 400

Piece = str | tuple[str, str]


class Row(NamedTuple):
    margin: Content
    """A time, a score or an id, to the left of the text."""
    text: Content
    reference: str = ""
    """The line or turn that the keys act on."""
    draft: Draft | None = None

    @property
    def key(self) -> object:
        return self.draft.item.seq if self.draft else self.reference


def styled(*pieces: Piece) -> Content:
    """The one way for users' text onto the screen: never as markup, never as a control code."""
    return Content.assemble(*(printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in pieces))


def _line(kind: str, text: str) -> list[Piece]:
    return [(kind, KIND_COLOURS.get(kind, MUTED)), f" {shortened(text, _LONGEST)}"]


def _known(snapshot: Snapshot, line_id: str) -> list[Piece]:
    memory = next((memory for memory in (*snapshot.personal, *snapshot.memories) if memory.id == line_id), None)
    return _line(memory.kind, memory.text) if memory else [f"{line_id}, which is not in this checkout's file"]


def _time(ts: str) -> Content:
    """The hour, or for an earlier day the month and day."""
    day, hour = clock.local(ts).split()
    return styled((hour if clock.local(clock.stamp()).startswith(day) else day[5:], MUTED))


def recalled(snapshot: Snapshot) -> Iterator[Row]:
    if not (event := snapshot.recall):
        return
    detail = event.detail
    prompt = shortened(detail["prompt"], 120) or "(a prompt typed while paused)"
    nothing = "" if detail["served"] or detail["withheld"] else "\nNo line was close enough to it."
    yield Row(_time(event.ts), styled((prompt, "italic"), (nothing, MUTED)))
    for line in detail["served"]:
        yield Row(styled((f"{line['p']:.2f}", GOOD)), styled(*_known(snapshot, line["id"])), line["id"])
    for line in detail["withheld"]:
        reason = f"\nHeld back, as {line['reason']}.", DOUBT
        yield Row(styled(("held", DOUBT)), styled(*_known(snapshot, line["id"]), reason), line["id"])


def guarded(snapshot: Snapshot) -> Iterator[Row]:
    if event := snapshot.guard:
        detail = event.detail
        verdict = _GUARD.get(detail["verdict"], (detail["verdict"], MUTED))
        call = shortened(one_line(detail["call"]), 120) or "(a call made while paused)"
        reason = detail["reason"] and f"\n{shortened(one_line(detail['reason']), _LONGEST)}"
        yield Row(_time(event.ts), styled(verdict, f" {call}", (reason, MUTED)), detail["rule"] or "")


def turns(snapshot: Snapshot) -> Iterator[Row]:
    for turn in snapshot.turns:
        outcome = "".join(f"\n{sentence}" for sentence in turn.outcome), _ACTION_COLOURS.get(turn.action, MUTED)
        yield Row(_time(turn.ts), styled((f"{turn.tool} ", "bold"), shortened(turn.user, 100), outcome), turn.id)


def inbox(drafts: Sequence[Draft]) -> Iterator[Row]:
    for draft in drafts[:MOST_LISTED]:
        old = [("\nagainst ", DOUBT), *_line(draft.against.kind, draft.against.text)] if draft.against else []
        reason = f"\nHeld, as {draft.item.reason}.", MUTED
        yield Row(_time(draft.item.ts), styled(*_line(draft.kind, draft.text), *old, reason), draft.item.turn, draft)


def matching(memories: Sequence[Memory], query: str) -> list[Memory]:
    """The live lines that hold every word of the query, in their id, kind or text. Newest first."""
    words = query.casefold().split()
    return [m for m in reversed(memories) if m.live and all(w in f"{m.id} {m.kind} {m.text}".casefold() for w in words)]


def memories(found: Sequence[Memory], personal: Sequence[Memory]) -> Iterator[Row]:
    for memory in found[:MOST_LISTED]:
        notes = " (personal)" * (memory in personal) + " (always on)" * memory.always + " (stale?)" * bool(memory.stale)
        text = styled(*_line(memory.kind, memory.text), (notes, MUTED))
        yield Row(styled((shortened(memory.id, 8), MUTED)), text, memory.id)
