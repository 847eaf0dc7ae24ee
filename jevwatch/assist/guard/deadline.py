"""The time that one check may take."""

import time


class TooLongError(Exception):
    """The call cannot be checked to its end in the time that a hook has."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def check(self) -> None:
        if not self.left:
            raise TooLongError
