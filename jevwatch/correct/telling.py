"""Put the report of `why` into words, as rows of a heading and its text."""

from collections.abc import Iterator

from jevwatch import clock
from jevwatch.correct.why import Report
from jevwatch.store.labels import NONE
from jevwatch.text import one_line, shortened

Rows = Iterator[tuple[str, str]]
_EXCERPT = 500
_ORIGINS = {
    "user": "your own words in a turn",
    "previous": "a proposal of the agent's that you agreed to",
    "reply": "the agent's reply",
    "add": "added by hand, with a command",
    "review": "accepted by you in review",
    "trust": "trusted by you",
    "import": "imported",
    "agent": "added by an agent, over MCP",
    "file": "the file: it came by git, or was typed there",
}
_STATES = {
    "superseded": "superseded by {by}",
    "forgotten": "forgotten; `jevwatch restore {id}` brings it back",
    "vanished": "it left the file before it was committed; `jevwatch restore {id}` brings it back",
    "absent": "not in this checkout's file: it is on another branch, or was deleted by hand",
}
_SOURCES = {"user": "your message", "previous": "the agent's proposal", "reply": "the reply"}
_TRAITS = {"p": "lasting", "always": "always-on", "personal": "personal", "fragment": "fragment", "planted": "planted"}


def _said_at(ts: str) -> str:
    """A time typed into the file by hand may be anything, and is shown as it is."""
    try:
        return clock.local(ts)
    except (ValueError, OverflowError):
        return ts


def rows(report: Report, *, in_full: bool = False) -> Rows:
    if report["line"]:
        yield from _line(report["line"])
    if turn := report["turn"]:
        yield from _turn(turn, in_full)
        if turn["verdict"]:
            yield from _verdict(turn["verdict"], turn["ms"])
    for label in report["labels"]:
        should = "should not be saved" if label["kind"] == NONE else f"should be saved as [{label['kind']}]"
        about = f'"{shortened(label["text"], 60)}"' if label["text"] else "the turn"
        yield "Label", f"{clock.local(label['ts'])}  {label['command']}: {about} {should}"


def _line(line: Report) -> Rows:
    yield "Line", f"{line['id']}  [{line['kind']}] {line['text']}"
    marks = [_STATES.get(line["state"], "live").format_map(line), line["always"] and line["live"] and "always on"]
    yield (
        "State",
        ", ".join(filter(None, [*marks, line["personal"] and "personal", line["stale"] and "may be out of date"])),
    )
    if line["withheld"]:
        yield "Withheld", f"Agents are not given it: {line['withheld']}."
    yield "From", ", ".join(filter(None, [_ORIGINS.get(line["origin"]), _said_at(line["ts"])]))
    if line["saved_as"]:
        yield "Edited", f"It was saved as: {line['saved_as']}"
    for number, event in enumerate(line["history"]):
        links = [f"{word} {event[key]}" for key, word in (("replaces", "in place of"), ("by", "by")) if event.get(key)]
        yield "" if number else "History", " ".join([f"{clock.local(event['ts'])} ", event["happened"], *links])


def _turn(turn: Report, in_full: bool) -> Rows:
    yield "Turn", f"{turn['short_id']}  {turn['tool']}, {clock.local(turn['ts'])}"
    used = {ruling["fact"]["source"] for ruling in turn["verdict"]["rulings"]} if turn["verdict"] else set()
    for heading, key in (("Before", "previous"), ("Picked", "context"), ("You", "user"), ("Agent", "assistant")):
        if turn[key] and (key != "previous" or in_full or key in used):
            yield heading, turn[key] if in_full else shortened(one_line(turn[key]), _EXCERPT)
    for number, sentence in enumerate(turn["outcome"]):
        yield "" if number else "Outcome", sentence
    if turn["lines"]:
        yield "Lines", ", ".join(turn["lines"])


def _verdict(verdict: Report, ms: float | None) -> Rows:
    engine = f"{verdict['engine']} engine" + (f", {ms:.0f} ms" if ms else "")
    yield "Score", f"{verdict['p']:.2f} that it holds a lasting fact ({engine}). {verdict['note']}".strip()
    yield "Limits", ", ".join(f"{name} from {least:.2f}" for name, least in verdict["thresholds"].items())
    for ruling in verdict["rulings"]:
        fact = ruling["fact"]
        scores = [f"{word} {fact[key]:.2f}" for key, word in _TRAITS.items()]
        scores += [f"{key} {fact[key][0]} {fact[key][1]:.2f}" for key in ("reverses", "restates") if fact[key]]
        yield "Found", f"[{fact['kind']}] {one_line(fact['text'])}"
        yield "", f"in {_SOURCES[fact['source']]}; {ruling['action']}, as {ruling['reason']}"
        yield "", ", ".join(scores)
