"""The two scripts that clients run. They know where jevwatch is installed, so that no client's settings need to."""

import os
import shlex
import sys
from pathlib import Path

from jevwatch import atomic, home
from jevwatch.assist import relay
from jevwatch.memory import git

HOOK, MCP = "jevwatch-hook", "jevwatch-mcp"
# A bare repository can be committed inside another, and must not get to supply the scripts.
THROUGH_GIT = "$(git -c safe.bareRepository=explicit rev-parse --git-common-dir)/jevwatch"
"""Shell text that finds the scripts without naming this machine, once `link` has been called."""
_PLACES = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
_HEAD = "#!/bin/sh\n# Rewritten by `jevwatch enable` and whenever the daemon starts.\n"
_GONE = '{"systemMessage": "jevwatch was moved or uninstalled. Run `jevwatch enable`, or remove its hooks."}'


def folder() -> Path:
    return home.state_dir() / "bin"


def _hook_script() -> str:
    python, script, state = map(shlex.quote, (sys.executable, relay.__file__, str(home.state_dir())))
    return (
        f'{_HEAD}[ -x {python} ] && [ -f {script} ] && exec {python} -I -S {script} {state} "$1"\n'
        f"grep -q '\"SessionStart\"' && echo '{_GONE}'\n"
        "exit 0\n"
    )


def _mcp_script() -> str:
    """Codex starts a server with hardly any environment, so whatever moves our folders is written down here."""
    places = {name: os.environ.get(name) for name in _PLACES}
    places["JEVWATCH_HOME"] = os.environ.get("JEVWATCH_HOME") and str(home.state_dir())
    rows = (f"export {name}={shlex.quote(value)}\n" if value else f"unset {name}\n" for name, value in places.items())
    return f'{_HEAD}{"".join(rows)}exec {shlex.quote(sys.executable)} -P -m jevwatch mcp "$@"\n'


def write() -> None:
    home.private(home.state_dir())
    for name, script in ((HOOK, _hook_script()), (MCP, _mcp_script())):
        path = home.private(folder()) / name
        with atomic.locked(path):
            atomic.write(path, os.fsencode(script), 0o700)


def is_usable() -> bool:
    """Whether both scripts are there, and so is the installation that they start."""
    try:
        words = shlex.split(os.fsdecode((folder() / HOOK).read_bytes()), comments=True)
        python, _, _, script = words[words.index("exec") + 1 :][:4]
    except (OSError, ValueError):
        return False
    return all(path.exists() for path in (Path(python), Path(script), folder() / MCP))


def _link(root: Path) -> Path:
    return (git.common_dir(root) or root / ".git") / "jevwatch"


def is_linked(root: Path) -> bool:
    return _link(root).resolve() == folder().resolve()


def link(root: Path) -> None:
    unlink(root)
    _link(root).symlink_to(folder())


def unlink(root: Path) -> None:
    if _link(root).is_symlink():
        _link(root).unlink()
