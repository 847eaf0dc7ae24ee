"""Build the engine that the user's settings name. Nothing else turns a remote one on."""

from collections.abc import Callable, Mapping
from typing import Any

from jevwatch.engine.correction import Corrected
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.protocol import Cache, Engine, Meter
from jevwatch.engine.remote import plan
from jevwatch.engine.remote.jev import JevJudge
from jevwatch.engine.remote.llm import LlmJudge
from jevwatch.engine.remote.metered import Metered
from jevwatch.engine.remote.second_opinion import SecondOpinion
from jevwatch.engine.remote.writer import Rewritten


def engine_for(
    settings: Mapping[str, Any], cache: Cache | None, meter: Meter, correction: Callable[[], bytes | None] | None = None
) -> Engine:
    local = LocalEngine(cache)
    engine: Engine = Corrected(local, correction) if correction else local
    for job, name, service in plan.services(settings):
        paid = Metered(service, settings, cache, meter)
        if job == "writer":
            engine = Rewritten(engine, paid, local, settings["thresholds.review"])
        else:
            judge = JevJudge(paid, local) if name == "jev" else LlmJudge(paid, local, plan.TURNS_A_CALL[name])
            engine = SecondOpinion(name, judge, local)
    return engine
