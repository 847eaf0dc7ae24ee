"""A real Codex or Claude Code, run offline by drive_client.py with the scratch HOME mounted at /home/dev."""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import jevwatch
from jevwatch.engine.model import files
from tests.support import JEVWATCH, Project

NAMES = ("codex", "claude")
INSTALLED = os.environ.get("JEVWATCH_TEST_CLIENTS", "")  # Read on import: each test starts without JEVWATCH_*.
_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"


def until(condition, seconds=90):
    """A step that waits for a shell condition. `drive` fails if it never holds."""
    loop = shlex.quote(f"until {condition}; do sleep 0.1; done")
    return {"sh": f"timeout {seconds} bash -c {loop} || echo TIMED OUT {shlex.quote(condition)}"}


ENABLE = {"sh": "jevwatch enable"}
START_DAEMON = [
    {"sh": "rm -f ~/jevwatch/daemon.sock; jevwatch run >>~/daemon.log 2>&1 &"},
    until("test -S ~/jevwatch/daemon.sock"),
]
"""The daemon ends with the `drive` that started it."""


@functools.cache
def obstacle(name):
    """Why this client cannot run here, or None."""
    if not INSTALLED or not Path(INSTALLED, name, "node_modules/.bin", name).exists():
        return f"$JEVWATCH_TEST_CLIENTS/{name} holds no client"
    if missing := [tool for tool in ("unshare", "ip", "node", "tmux") if not shutil.which(tool, path=_PATH)]:
        return f"{missing[0]} is not installed"
    probe = ["unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc", "true"]
    if subprocess.run(probe, capture_output=True, env={"PATH": _PATH}).returncode:
        return "the clients run in namespaces, which need root"
    return None


@dataclass
class RealClient:
    name: str
    home: Path

    @property
    def project(self):
        """The files of /home/dev/shop. Run jevwatch in `sh` steps, not through this: the paths differ out here."""
        return Project(self.home / "shop")

    @property
    def requests(self):
        """What the model was sent during the last `drive`, as one JSON text a request."""
        return (self.home / "requests.jsonl").read_text().splitlines()

    def review_hooks(self):
        """The steps of Codex's one-time review, after `ENABLE`. Claude Code has none."""
        if self.name != "codex":
            return []
        return [
            {"tui": []},
            {"wait": "Hooks need review", "timeout": 90},
            {"sleep": 1},
            {"keys": ["Down", "Enter"]},
            until("grep -q trusted_hash ~/.codex/config.toml"),
            {"sh": "tmux -S /tmp/tmux.sock kill-server"},
            {"run": ["app-server", "daemon", "stop"]},
        ]

    def drive(self, *steps, **script):
        """Run the steps, and return what they printed. `script` takes the driver's other keys: model, files..."""
        script["env"] = {"JEVWATCH_HOME": "/home/dev/jevwatch"} | script.get("env", {})
        (self.home / "script.json").write_text(json.dumps(script | {"steps": steps}))
        (self.home / "requests.jsonl").write_text("")
        command = [
            *(sys.executable, Path(__file__).with_name("drive_client.py"), Path(INSTALLED, self.name).absolute()),
            *(self.home / "script.json", "--home", self.home),
            *(f"--keep={folder}" for folder in self._furnish()),
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, env={"PATH": _PATH})
        printed = done.stdout + done.stderr
        assert done.returncode == 0 and "TIMED OUT" not in printed, printed
        return printed

    def _furnish(self):
        """Put jevwatch, node and the model in the HOME, and return the folders that they need to stay in view."""
        node, model = Path(shutil.which("node", path=_PATH)).resolve(), files.backbone_dir().resolve()
        for link, target in (("bin/node", node), (f".cache/jevwatch/{files.backbone_dir().name}", model)):
            if not (self.home / link).is_symlink():
                (self.home / link).parent.mkdir(parents=True, exist_ok=True)
                (self.home / link).symlink_to(target)
        (self.home / "bin/jevwatch").write_text(f'#!/bin/sh\nexec {shlex.join(JEVWATCH)} "$@"\n')
        (self.home / "bin/jevwatch").chmod(0o755)
        python = Path(sys.prefix), Path(sys.base_prefix), Path(sys._base_executable).parent
        folders = (*python, Path(jevwatch.__file__).parent.parent, model, node.parent)
        return {*folders, *(folder.resolve() for folder in folders)}
