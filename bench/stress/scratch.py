"""A scratch HOME for a run, so that it cannot reach the user's own logs or state."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jevwatch.engine.model import files
from tests.support import Project

_OWN = ("XDG_", "GIT_", "JEVWATCH_", "CODEX_", "CLAUDE_", "TYPESAFE_", "OPENAI_", "ANTHROPIC_")


@contextmanager
def enabled_project() -> Iterator[Project]:
    """Changes this process's environment for good. Only the downloaded base model is shared."""
    files.ensure()
    cache = files.backbone_dir().parent.parent
    with tempfile.TemporaryDirectory(prefix="jevwatch-stress-") as folder:
        for name in [name for name in os.environ if name.startswith(_OWN)]:
            del os.environ[name]
        os.environ.update(HOME=folder, JEVWATCH_HOME=f"{folder}/jevwatch", XDG_CACHE_HOME=str(cache))
        Path(folder, ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
        project = Project.create(Path(folder, "shop"))
        project.cli("enable", "--no-hooks")
        yield project
