"""The names under which losses are reported."""

from enum import StrEnum


class Problem(StrEnum):
    DAMAGED = "damaged record"
    TOO_LONG = "line too long"
    UNREADABLE = "unreadable"
    NO_TURNS = "growing log without turns"
    NOT_STORED = "not stored"
    NO_NOTICES = "no change notices"


def reason(error: BaseException) -> str:
    """Why something failed, without the exception's own message, which could quote a chat."""
    return (error.strerror if isinstance(error, OSError) else None) or type(error).__name__
