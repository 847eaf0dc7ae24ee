"""The unit that the rest of jevwatch works on."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Turn:
    """One message from a human, with the agent's final reply to it."""

    tool: str
    session: str
    id: str
    """Globally unique. The same after a reread or a move, and in copies made by fork or resume."""
    ts: str
    """When it was sent, as `2026-11-02T09:14:07.120Z`, so that text order is time order."""
    cwd: str
    user: str
    assistant: str
    previous: str = ""
    """The last reply before this message, in the same log."""
    context: str = ""
    """The agent's questions and the answers picked, as `question -> answer` lines."""
