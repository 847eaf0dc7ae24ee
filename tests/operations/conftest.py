"""Recording stand-ins for the service managers, first on PATH in every test here."""

import os

import pytest

_RECORD = '#!/bin/sh\nhere=$(dirname "$0")\necho "$(basename "$0") $*" >>"$here/calls"\n'
_REFUSE = '[ -e "$here/refused" ] && echo "$*" | grep -qf "$here/refused" && { echo "It was refused." >&2; exit 1; }\n'
_SCRIPTS = {
    "systemctl": """case "$2" in
        start|restart) touch "$here/active" ;;
        stop|disable) rm -f "$here/active" ;;
        is-active) [ -e "$here/active" ] ;;
    esac""",
    "launchctl": """case "$1 $2" in
        bootstrap*) [ ! -e "$here/active" ] && touch "$here/active" ;;
        bootout*) rm "$here/active" ;;
        print*daemon) [ -e "$here/active" ] && echo "state = running" ;;
    esac""",
    "journalctl": "echo A line of the journal.",
}


class Managers:
    def __init__(self, folder):
        self.folder = folder
        for name, script in _SCRIPTS.items():
            (folder / name).write_text(f"{_RECORD}{_REFUSE}{script}\n")
            (folder / name).chmod(0o755)

    def changes(self):
        """The calls since the last look, without the queries."""
        record = self.folder / "calls"
        calls = record.read_text().splitlines() if record.exists() else []
        record.unlink(missing_ok=True)
        return [call for call in calls if not {"show", "is-active", "print"} & set(call.split())]

    def refuse(self, pattern="."):
        (self.folder / "refused").write_text(f"{pattern}\n")

    def crash(self):
        (self.folder / "active").unlink()


@pytest.fixture(autouse=True)
def managers(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("managers")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return Managers(folder)
