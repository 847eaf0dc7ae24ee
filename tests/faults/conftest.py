import gc
import os
import subprocess
from pathlib import Path

import pytest

from jevwatch.store import db as database
from tests.support import JEVWATCH

MEMORY_CAP = 3 << 30
"""Of address space, of which the model's runtime reserves far more than it uses."""


@pytest.fixture
def capped():
    """Run a command in a process of its own, with caps on memory and processor time, and optionally on file size."""

    def run(*arguments, stdin=b"", file_size="unlimited", cwd=None):
        memory = f"ulimit -v {MEMORY_CAP >> 10}; " if os.uname().sysname == "Linux" else ""
        shell = ["bash", "-c", f'{memory}ulimit -t 30; ulimit -f {file_size}; exec "$@"', "-"]
        done = subprocess.run([*shell, *JEVWATCH, *arguments], input=stdin, capture_output=True, timeout=120, cwd=cwd)
        assert done.returncode >= 0, "it hit a cap"
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        return done

    return run


@pytest.fixture
def state_file():
    """The database's file, with every connection of this process closed and so all of its pages in it."""

    def closed() -> Path:
        gc.collect()
        return database.path()

    return closed
