"""Ask the running daemon who it is."""

import contextlib
import json
import os
import socket
from importlib.metadata import version
from typing import NamedTuple

from jevwatch import home
from jevwatch.assist.relay import DEADLINE
from jevwatch_adapters import installed_adapters

CLIENT = "ping"
"""Sent in place of a client's name."""


class Identity(NamedTuple):
    version: str
    pid: int
    log_roots: list[str]


def own() -> Identity:
    roots = [os.path.realpath(root) for adapter in installed_adapters() for root in adapter.roots()]
    return Identity(version("jevwatch"), os.getpid(), roots)


def reply() -> bytes:
    """The daemon makes this as it starts: after an upgrade, the version on disk is no longer its own."""
    return json.dumps(own()._asdict()).encode() + b"\n"


def ask() -> Identity | None:
    """None without an answer in the time that a hook would wait. Changes the working directory for a moment."""
    with contextlib.suppress(OSError, ValueError, KeyError), socket.socket(socket.AF_UNIX) as link:
        link.settimeout(DEADLINE)
        with contextlib.chdir(home.state_dir()):  # The full path may be too long for a socket.
            link.connect("daemon.sock")
        link.sendall(f"{CLIENT}\n{{}}".encode())
        link.shutdown(socket.SHUT_WR)
        with link.makefile("rb") as incoming:
            answer = json.loads(incoming.readline())
        return Identity(*(answer[field] for field in Identity._fields))
    return None
