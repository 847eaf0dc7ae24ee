"""What a record can mean, in terms that are the same for every client."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(slots=True, kw_only=True)
class Prompt:
    """A human sent a message, which starts a turn."""

    id: str
    """Unique among all of this client's turns, and equal in every copy of this one."""
    ts: str
    """ISO 8601. If it is not, the turn takes the time of the one before."""
    session: str
    cwd: str
    text: str


@dataclass(slots=True)
class Reply:
    """The agent said something, which is its reply unless more follows."""

    text: str


@dataclass(slots=True)
class Answer:
    """The human picked an answer to the agent's question."""

    question: str
    answer: str


@dataclass(slots=True)
class Identity:
    """The turn's lasting id, for a client that reveals it only after the prompt."""

    id: str


class Signal(Enum):
    """Events that carry no text."""

    TOOL_CALL = auto()
    """What the agent said so far was commentary."""
    END = auto()
    """The turn looks finished, and can be handed over."""
    ASIDE = auto()
    """Work that no human's message asked for begins. Its replies belong to no turn."""
    GAP = auto()
    """Something may have prompted the agent. A turn that had ended takes no more replies."""
    RESUME = auto()
    """The agent was told to go on with the turn, even after a gap."""
    MALFORMED = auto()
    """The record should have held a message, but its fields are of the wrong type."""


Event = Prompt | Reply | Answer | Identity | Signal
