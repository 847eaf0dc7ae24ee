"""The daemon's log: one line an event on stderr, with no chat text."""

import os
import shutil
import sys
from contextlib import suppress

import structlog
from structlog.typing import EventDict

from jevwatch import home

LARGEST_LOG = 1 << 20


def _bound_file(_logger: object, _level: str, event: EventDict) -> EventDict:
    """Copied and cut rather than renamed: whoever started us holds the file open, for appending."""
    path = home.log_file()
    with suppress(OSError):
        if path.stat().st_size > LARGEST_LOG:
            shutil.copyfile(path, f"{path}.1")
            os.truncate(path, 0)
    return event


def configure() -> None:
    structlog.configure(
        processors=[
            _bound_file,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            # Values are shown by repr, so a path cannot send escape codes to the terminal.
            structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), repr_native_str=True),
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
