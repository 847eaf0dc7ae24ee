"""The one search that passes over every byte of tool output."""

import sys
from collections.abc import Callable
from functools import cache

_COPIED_FROM, _COPIED_UP_TO = 1024, 1 << 20 if sys.platform == "linux" else 0


def holds(chunk: bytes, mark: bytes, start: int, end: int) -> bool:
    """Whether `mark` is in `chunk[start:end]`."""
    if not _COPIED_FROM <= end - start <= _COPIED_UP_TO or chunk.find(0, start, end) >= 0:
        return chunk.rfind(mark, start, end) >= 0  # On short marks, backwards is the faster way.
    return _strstr()(chunk[start:end], mark) is not None


@cache
def _strstr() -> Callable[[bytes, bytes], int | None]:
    """glibc's uses vector instructions, and is up to five times faster than Python's. It stops at a NUL."""
    import ctypes

    function = ctypes.PyDLL(None).strstr
    function.restype = ctypes.c_void_p
    return function
