"""Put a whole file through the gate, as the machine of a teammate who typed none of it would."""

import math
from typing import NamedTuple

from jevwatch.assist import gate
from jevwatch.assist.shelf import safe_id
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub


class Suspect(NamedTuple):
    id: str
    kind: str
    text: str
    reason: str


def audit(notebook: Notebook, *, honour_trust: bool) -> tuple[int, list[Suspect]]:
    """How many live lines there are, and those that the gate would withhold."""
    live = [memory for memory in notebook.document().memories if memory.live]
    if live:
        files.ensure(user.load().settings["model_dir"])
    trusted = {(r.id, r.text) for r in notebook.records().values() if honour_trust and r.origin == "trust"}
    if notebook.checkout.opt_in:  # Nothing is sent about a project that is not enabled.
        gate.consult((memory.text for memory in live if (memory.id, memory.text) not in trusted), math.inf)
    return len(live), [
        Suspect(safe_id(memory.id), memory.kind, scrub(memory.text), reason)
        for memory in live
        if (reason := gate.objection(memory.text, is_vouched_for=(memory.id, memory.text) in trusted))
    ]
