"""Build the engine that the user's settings name."""

from collections.abc import Mapping
from typing import Any

from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.protocol import Cache, Engine


def engine_for(settings: Mapping[str, Any], cache: Cache | None) -> Engine:
    return LocalEngine(cache)
