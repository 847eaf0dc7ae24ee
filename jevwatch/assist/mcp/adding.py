"""A line that an agent offers goes through the same judges and policy as one found in a turn."""

from jevwatch import clock
from jevwatch.assist import echo
from jevwatch.config import repository, user
from jevwatch.engine import policy
from jevwatch.engine.local import language
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.policy import Ruling
from jevwatch.engine.protocol import Fact, Judgement, Known
from jevwatch.errors import JevwatchError
from jevwatch.memory.line import Memory, fit_text
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.store import inbox
from jevwatch.store.lines import BY_AGENT
from jevwatch.text import well_formed


def _known(notebook: Notebook) -> list[Known]:
    """The live lines, and those that the user forgot, which an agent may not bring back."""
    records = notebook.records().values()
    own = {(record.id, record.text) for record in records if record.origin in BY_AGENT}
    live = [Known(m.id, m.kind, m.text, (m.id, m.text) not in own) for m in notebook.memories() if m.live]
    return live + [Known(record.id, record.kind, record.text) for record in records if record.forgotten]


def _fact(kind: str, text: str) -> Fact:
    traits = line_traits(text)
    return Fact(
        kind,
        text,
        1 - traits.kinds["none"],
        "agent",
        personal=traits.personal,
        fragment=traits.fragment,
        planted=traits.planted,
        is_foreign=language.is_foreign(text),
    )


def offer(notebook: Notebook, engine: LocalEngine, kind: str, text: str) -> tuple[Ruling, Memory | None]:
    """What was ruled, and the line if it was saved."""
    checkout = notebook.checkout
    if checkout.opt_in and checkout.opt_in.is_paused():
        raise JevwatchError("The user has paused saving in this project.")
    if not (text := fit_text(scrub(fit_text(scrub(well_formed(text)))))):
        raise JevwatchError("The line is empty.")
    notebook.check_writable()
    known, settings = _known(notebook), repository.tightened(user.load().settings, checkout.keeper)
    fact = engine.compared(_fact(kind, text), known)
    (ruling,) = echo.screened(policy.decide(Judgement(fact.p, [fact], "local"), known, settings), notebook.db).rulings
    if ruling.action == "save":
        return ruling, notebook.add_typed(kind, text, "agent", replaces=ruling.replaces)
    if ruling.action == "review":
        where = str(checkout.project), str(checkout.root), "", clock.stamp()
        inbox.add(notebook.db, inbox.Item(*where, kind, text, ruling.reason, ruling.replaces or ""))
    return ruling, None
