"""The daemon's log: one line an event on stderr, with no chat text."""

import sys

import structlog


def configure() -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            # Values are shown by repr, so a path cannot send escape codes to the terminal.
            structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), repr_native_str=True),
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
