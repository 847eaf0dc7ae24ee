"""right, wrong and missed: each records a label, and the last two also put the file right."""

from jevwatch.correct import labelling
from jevwatch.correct.plan import Plan, has_rule, named
from jevwatch.correct.subject import Subject, find, verdict_of
from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.memory.line import Memory, fit_text
from jevwatch.notebook import Notebook
from jevwatch.store import decisions, events, inbox, lines
from jevwatch.store.decisions import Decision
from jevwatch.store.labels import NONE
from jevwatch.text import LONGEST_LINE, shortened

_TURNS_SEARCHED = 50
_SHARED_WORDS = 0.7


def _live_lines(subject: Subject) -> list[Memory]:
    """The line itself, or the live lines of the turn."""
    notebook = subject.notebook
    if subject.line:
        if not subject.memory or not subject.memory.live:
            raise JevwatchError(f"The line {subject.line.id} is not live here. See `jevwatch why {subject.line.id}`.")
        return [subject.memory]
    saved = {record.id for record in notebook.records().values() if subject.turn and record.turn == subject.turn.id}
    return [memory for memory in notebook.memories() if memory.live and memory.id in saved]


def _unsaved(subject: Subject) -> Decision:
    """The turn, provided that it was decided against and can still be read."""
    notebook, turn = subject.notebook, subject.turn
    if not turn or turn.state != "decided":
        raise JevwatchError("That turn has not been decided yet. See `jevwatch status`.")
    if any(item.turn == turn.id for item in inbox.waiting(notebook.db, notebook.project)):
        raise JevwatchError("That turn waits in the inbox. Accept or reject it with `jevwatch review`.")
    if turn.action == "save":
        raise JevwatchError("What that turn saved is not live here. `jevwatch restore` lists what can be brought back.")
    if not turn.verdict:
        raise JevwatchError("That turn's text was erased after `keep_days`. `jevwatch missed` adds a line.")
    return turn


def _label(subject: Subject, memory: Memory, kind: str, command: str) -> None:
    """In the words that were saved, which are the ones that the engine finds again."""
    notebook = subject.notebook
    record = notebook.records().get(memory.id)
    labelling.record(notebook, subject.turn, record.text if record else memory.text, kind, command)


def right(subject: Subject) -> str:
    notebook = subject.notebook
    if memories := _live_lines(subject):
        for memory in memories:
            _label(subject, memory, memory.kind, "right")
        return "\n".join(f"Labelled as rightly saved: {named(memory)}" for memory in memories)
    turn = _unsaved(subject)
    repeats = [r.fact for r in verdict.rulings if r.duplicate_of] if (verdict := verdict_of(turn)) else []
    # A repeat is rightly skipped, yet it is a lasting fact, and `fit` must not learn otherwise.
    for text, kind in [(fact.text, fact.kind) for fact in repeats] or [("", NONE)]:
        labelling.record(notebook, turn, text, kind, "right")
    return "Labelled as rightly not saved."


def wrong(subject: Subject, should_be: str | None = None) -> Plan:
    """`should_be` is a kind or `none`. Without it, the opposite of what was done."""
    memories = _live_lines(subject)
    if not memories:
        return _send_to_review(subject.notebook, _unsaved(subject), should_be)
    if not should_be or should_be == NONE:
        return _unsave(subject, memories)
    if len(memories) > 1:
        raise JevwatchError(f"That turn saved several lines. Name one: {', '.join(m.id for m in memories)}.")
    return _change_kind(subject, memories[0], should_be)


def forget(subject: Subject) -> Plan:
    """For a line that was rightly saved and no longer holds, so there is nothing to learn."""
    if not (memories := _live_lines(subject)):
        raise JevwatchError("That turn has no live line to forget.")

    def apply() -> str:
        return "\n".join(_forgotten(subject.notebook, memory) for memory in memories)

    action = "Stop enforcing this rule?" if has_rule(memories) else "Forget this?"
    return Plan("\n".join([*map(named, memories), action]), apply, has_rule(memories))


def _forgotten(notebook: Notebook, memory: Memory) -> str:
    notebook.forget(memory.id)
    replaced = [old.id for old in notebook.memories() if old.by == memory.id]
    hints = [f"It had replaced {old}, which `jevwatch restore {old}` brings back." for old in replaced]
    return "\n".join([f"Forgot {named(memory)}", *hints])


def _unsave(subject: Subject, memories: list[Memory]) -> Plan:
    forgetting = forget(subject)

    def apply() -> str:
        subject.notebook.check_writable()
        for memory in memories:
            _label(subject, memory, NONE, "wrong")
        return forgetting.apply()

    return forgetting._replace(apply=apply)


def _change_kind(subject: Subject, memory: Memory, kind: str) -> Plan:
    notebook = subject.notebook
    if kind == memory.kind:
        raise JevwatchError(f"The line is [{kind}] already. `jevwatch right {memory.id}` records that.")

    def apply() -> str:
        happened = f"changed from {memory.kind} to {kind}"
        changed = notebook.mark(memory.id, lambda line: line._replace(kind=kind) if line.live else line, happened)
        if record := notebook.records().get(memory.id):
            lines.put(notebook.db, record._replace(kind=kind))
        _label(subject, memory, kind, "wrong")
        return named(changed)

    ending = ", which the guard does not enforce" if has_rule([memory]) else ""
    return Plan(f"{named(memory)}\nMake it [{kind}]{ending}?", apply, has_rule([memory]))


def _send_to_review(notebook: Notebook, turn: Decision, kind: str | None) -> Plan:
    """Not straight to the file: the user has yet to see the words, and they may be the agent's."""
    if kind == NONE:
        raise JevwatchError("That turn saved nothing. `jevwatch right` records that this was right.")
    best = next(iter(verdict.rulings), None) if (verdict := verdict_of(turn)) else None
    text = best.fact.text if best else shortened(fit_text(turn.user or turn.assistant), LONGEST_LINE)
    kind = kind or (best.fact.kind if best else KINDS[0])
    against = (best and (best.duplicate_of or best.replaces)) or ""
    reason = "you said that it was wrongly skipped" + (f" ({best.reason})" if best else "")
    where = str(notebook.project), turn.root, turn.id, turn.ts

    def apply() -> str:
        inbox.reopen(notebook.db, inbox.Item(*where, kind, text, reason, against))
        labelling.record(notebook, turn, text, kind, "wrong")
        return f"Put in the inbox, for `jevwatch review`: [{kind}] {fit_text(text)}"

    return Plan(f"[{kind}] {fit_text(text)}\nPut this in the inbox?", apply)


def missed(notebook: Notebook, text: str, kind: str | None = None, reference: str | None = None) -> str:
    """Add the line, and label the turn that should have given it."""
    turn = find(notebook, reference).turn if reference else _turn_that_says(notebook, text)
    if reference and not turn:
        raise JevwatchError(f"The line {reference} came from no turn.")
    before = {memory.id for memory in notebook.memories()}
    memory = notebook.add_typed(kind or _likeliest_kind(text), text, turn=turn.id if turn else "")
    if memory.id in before:
        return f"It is there already: {named(memory)}"
    events.add(notebook.db, notebook.project, events.LINE, memory.id, happened="reported as missed")
    labelling.record(notebook, turn, memory.text, memory.kind, "missed")
    source = f"\nLabelled as missed in turn {decisions.short_id(notebook.db, turn.id)}." if turn else ""
    return named(memory) + source


def _turn_that_says(notebook: Notebook, text: str) -> Decision | None:
    from jevwatch.engine.index import terms

    words = set(terms(text))

    def shared(turn: Decision) -> int:
        return len(words.intersection(terms.__wrapped__(f"{turn.user} {turn.assistant}")))

    best = max(decisions.latest(notebook.db, notebook.project, _TURNS_SEARCHED), key=shared, default=None)
    return best if best and shared(best) >= max(2, _SHARED_WORDS * len(words)) else None


def _likeliest_kind(text: str) -> str:
    from jevwatch.engine.model import files, judges

    if not files.is_ready():
        raise JevwatchError("The model is not downloaded yet, so it cannot tell the kind. Name the kind.")
    return max(KINDS, key=judges.line_traits(text[:LONGEST_LINE]).kinds.__getitem__)
