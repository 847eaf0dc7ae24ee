"""Help, the page made from it, and completion."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import generate_commands


def test_every_command_has_help_with_an_example_that_uses_real_options():
    commands = {context.command_path: context.command for context in generate_commands.contexts()}
    del commands["jevwatch"]
    for path, command in commands.items():
        assert command.help, path
        assert (command.epilog or "").startswith("Example"), path
        assert path in command.epilog, path
        family = [other for name, other in commands.items() if f"{name} ".startswith(f"{path} ")]
        options = {name for other in family for param in other.params for name in (*param.opts, *param.secondary_opts)}
        words = re.sub("[\"'].*", "", command.epilog[command.epilog.index(path) :].splitlines()[0]).split()
        assert {word for word in words if word.startswith("--") and word != "--"} <= options, path


def test_the_command_reference_is_current():
    assert generate_commands.PAGE.read_text() == generate_commands.page(), "Run `python docs/generate_commands.py`."


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_a_script(project, shell):
    assert f"{shell}_complete" in project.cli("completion", shell).stdout


@pytest.mark.parametrize(("typed", "offered"), [("doc", "doctor"), ("service install --pr", "--print")])
def test_bash_completes_commands_and_options(typed, offered):
    script = (
        f'eval "$(jevwatch completion bash)"; COMP_WORDS=(jevwatch {typed}); COMP_CWORD={len(typed.split())}; '
        '_jevwatch_completion jevwatch; echo "${COMPREPLY[@]}"'
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.stdout.split() == [offered]


def test_a_mistyped_command_gets_the_nearest_name(project):
    assert "Did you mean 'search'?" in project.cli("serach", status=2).stderr
