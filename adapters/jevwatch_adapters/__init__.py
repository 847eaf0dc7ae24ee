"""What coding agents' logs mean: one adapter for each client, and the turns built from them."""

from jevwatch_adapters import events
from jevwatch_adapters.conversation import Conversation
from jevwatch_adapters.protocol import Adapter, Parser, Record, State, installed_adapters
from jevwatch_adapters.turn import Turn

__all__ = ["Adapter", "Conversation", "Parser", "Record", "State", "Turn", "events", "installed_adapters"]
