"""Errors whose message is written for the user."""


class JevwatchError(Exception):
    """Something the user can understand and put right. Shown without a traceback."""


class NotNowError(JevwatchError):
    """The work must wait, through no fault of the turn. Checking again is cheap, so it is done every few seconds."""


class EngineDownError(NotNowError):
    """The chosen engine cannot answer. The whole queue waits, backing off, for as long as it takes."""

    def __init__(self, message: str, *, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after
