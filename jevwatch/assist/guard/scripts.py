"""Find the shell text behind a command: its `-c` string, script, make target or package script."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from jevwatch.assist.guard.command import Command, has_flag, operands, value_of

SHELLS = frozenset("bash dash ksh sh zsh".split())
INTERPRETER = re.compile(r"python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php")
_BOILERPLATE = re.compile(r"/(?:gradlew|mvnw|configure|activate|nvm\.sh)$|/(?:node_modules|\.?venv)/")
_SPAWN = re.compile(r"\b(?:system|subprocess\.\w+|check_call|exec(?:File)?Sync|spawn(?:Sync)?|execa)\(([^)]{1,500})")
_STRING = re.compile(r"""(\w+\s*[=:]\s*)?(["'`])(.*?)\2""")
_TARGET = re.compile(r"^@?([\w./%][^:=\n#]*)::?(?!=)([^\n#]*).*\n((?:[ \t].*\n|#.*\n|\n)*)", re.MULTILINE)
_MAKE_VARIABLE = re.compile(r"^(?:export +)?(\w+) *[:?]?= *(.*)", re.MULTILINE)
_MAKE_REFERENCE = re.compile(r"\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}")
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd")
_RECIPE_FILES = {"make": ("GNUmakefile", "Makefile", "makefile"), "just": ("justfile", "Justfile", ".justfile")}

Read = Callable[[Path], str]


class Script(NamedTuple):
    source: str
    cwd: Path
    name: str = ""
    """Empty when the text is part of the call itself."""
    arguments: tuple[str, ...] = ()


def behind(command: Command, read: Read) -> Iterator[Script]:
    program, arguments = command.program, command.arguments
    if program == "eval":
        yield Script(" ".join(arguments), command.cwd)
    elif program == "find":
        for found in re.finditer(r"-exec(?:dir)? (.+?)(?: ';'| \+|$)", shlex.join(arguments)):
            yield Script(found[1], command.cwd)
    elif program in _RECIPE_FILES:
        yield from _recipes(command, read)
    elif program in ("npm", "pnpm", "yarn", "bun", "composer"):
        yield from _package_scripts(command, read)
    elif program in SHELLS or program in ("source", "."):
        yield from _of_shell(command, read)
    elif INTERPRETER.fullmatch(program):
        if code := inline_code(command):
            yield Script(_spawned(code), command.cwd)
        else:
            yield from _file(command, operands(arguments), read)
    elif command.words and "/" in command.words[0]:
        yield from _file(command, command.words, read)


def inline_code(command: Command) -> str:
    if not INTERPRETER.fullmatch(command.program):
        return ""
    return value_of(command.arguments, "-c", "-e", "-r", "--eval") or command.stdin or ""


def _of_shell(command: Command, read: Read) -> Iterator[Script]:
    names = operands(command.arguments, ["-o"])
    options = command.arguments[: command.arguments.index(names[0])] if names else command.arguments
    if has_flag(options, "n"):
        return
    if names and has_flag(options, "c"):
        yield Script(names[0], command.cwd, arguments=tuple(names[2:]))
    elif names and not has_flag(options, "s"):
        yield from _file(command, command.arguments[len(options) :], read)
    elif command.stdin:
        yield Script(command.stdin, command.cwd)
    elif command.fed_by and command.fed_by.program == "cat":
        yield from _file(command, command.fed_by.arguments, read)


def _file(command: Command, words: list[str], read: Read) -> Iterator[Script]:
    if not words or _BOILERPLATE.search(str(path := command.path(words[0]))):
        return
    text = read(path)
    if not text or "\0" in text:
        return
    is_shell = command.program in SHELLS or path.suffix in (".sh", ".bash") or re.match(r"#!.*sh\b", text)
    is_code = INTERPRETER.fullmatch(command.program) or text.startswith("#!")
    yield Script(text if is_shell or not is_code else _spawned(text), command.cwd, words[0], tuple(words[1:]))


def _spawned(code: str) -> str:
    """The commands that a program in another language starts, as far as they are written out."""
    calls = (_STRING.findall(call) for call in _SPAWN.findall(code)[:200])
    return "\n".join(" ".join(text for keyword, _, text in strings if not keyword) for strings in calls)


def _recipes(command: Command, read: Read) -> Iterator[Script]:
    arguments = command.arguments
    folder = command.path(value_of(arguments, *_FOLDER_OPTIONS) or ".")
    names = [name] if (name := value_of(arguments, "-f", "--file")) else _RECIPE_FILES[command.program]
    text = next(filter(None, (read(folder / name) for name in names)), "").replace("\\\n", " ") + "\n"
    words = operands(arguments, ["-f", "--file", *_FOLDER_OPTIONS])
    variables = {"MAKE": "make"} | dict(_MAKE_VARIABLE.findall(text + "\n".join(words)))
    targets = {name: (needs, recipe) for heads, needs, recipe in _TARGET.findall(text) for name in heads.split()}
    wanted = [word for word in words if "=" not in word] or [name for name in targets if name[0] != "."][:1]
    for target in wanted:  # It grows by each target's prerequisites.
        needs, recipe = targets.pop(target, ("", ""))
        needs, _, inline = needs.partition(";")
        wanted += needs.split()
        source = re.sub(r"(?m)^[ \t]*[@+-]*", "", f"{inline}\n{recipe}")
        for _ in range(2):  # A variable's value may name another.
            source = _MAKE_REFERENCE.sub(lambda found: variables.get(found[1] or found[2], "")[:200], source)
        for line in filter(str.strip, source.replace("$$", "$").splitlines()):
            yield Script(line, folder, f"{command.program} {target}")


def _package_scripts(command: Command, read: Read) -> Iterator[Script]:
    start = command.path(value_of(command.arguments, *_FOLDER_OPTIONS) or ".")
    manifest = "composer.json" if command.program == "composer" else "package.json"
    words = operands(command.arguments, [*_FOLDER_OPTIONS, "--filter", "-w", "--workspace"])
    name, *_ = (words[1:] if words[:1] in (["run"], ["run-script"]) else words) or [""]
    folder, text = next(((f, text) for f in (start, *start.parents) if (text := read(f / manifest))), (start, "{}"))
    try:
        scripts = dict(json.loads(text)["scripts"])
    except (ValueError, KeyError, TypeError):
        return
    passed = command.arguments[command.arguments.index(name) + 1 :] if name else []
    for step in (f"pre{name}", name, f"post{name}") if name in scripts else ():
        if source := scripts.get(step):
            source = "\n".join(map(str, source)) if isinstance(source, list) else str(source)
            extra = shlex.join(word for word in passed if word != "--" and step == name)
            yield Script(f"{source} {extra}", folder, f"the script {step} in {manifest}")
