"""Short forms of the long kill run. Each forks, so each gets a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "options", ["--kills 15 --turns 300 --logs 6 --seed 1", "--each-step turn", "--each-step rebuild"]
)
def test_kill_9_neither_loses_nor_repeats_a_turn(options):
    command = [sys.executable, "-m", "bench.stress.kills", *options.split()]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[0]) >= 15
