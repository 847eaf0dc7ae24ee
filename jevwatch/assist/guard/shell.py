"""Turn shell text into the simple commands that it would run. Every branch counts as taken, and nothing is run."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from jevwatch.assist.guard.command import Command, operands, resolved
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.assist.guard.wrappers import unwrapped

_BASH = Language(tree_sitter_bash.language())
_CHUNK = 4096
_LONGEST_VALUE = 4096
"""Of a variable: `A=$A$A`, repeated, would otherwise fill the memory."""
_FOLDERS = ("HOME", "JEVWATCH_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
"""The only variables taken from our own environment, where others may hold secrets."""
_VARIABLE = re.compile(r"\$\{?(\w+|[@*])(?::?[-=]([^}]*))?\}?")
_BRACES = re.compile(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)")


def commands(source: str, cwd: Path, deadline: Deadline, variables: Mapping[str, str] | None = None) -> list[Command]:
    data = source.encode(errors="replace")
    # The parser cannot be interrupted, but it stops when its input ends.
    tree = Parser(_BASH).parse(lambda start, _: data[start : start + _CHUNK] if deadline.left else b"")
    deadline.check()
    known = {name: os.environ[name] for name in _FOLDERS if name in os.environ} | dict(variables or {})
    walk = _Walk(data, cwd, deadline, known)
    walk.visit(tree.root_node)
    return walk.found


class _Walk:
    def __init__(self, data: bytes, cwd: Path, deadline: Deadline, variables: dict[str, str]) -> None:
        self._data, self._cwd, self._deadline, self._variables = data, cwd, deadline, variables
        self.found: list[Command] = []

    def visit(self, start: Node) -> None:
        waiting = [start]  # Not by recursion: a chain of `&&` is as deep as it is long.
        while waiting:
            self._deadline.check()
            node = waiting.pop()
            if handle := _HANDLERS.get(node.type):
                handle(self, node)
            else:
                waiting += reversed(node.named_children)

    def _source(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def _last_of(self, node: Node) -> Command | None:
        before = len(self.found)
        self.visit(node)
        return self.found[-1] if len(self.found) > before else None

    def simple(self, node: Node) -> None:
        command, redirects = Command([], self._cwd), []
        for child in node.named_children:
            if child.type == "variable_assignment":
                command.lead.append(self._value(child))
            elif child.type.endswith("_redirect"):
                redirects.append(child)
            else:
                command.words += self._words(child)
        self.found.append(command := unwrapped(command))
        for redirect in redirects:
            self._redirect(command, redirect)
        if command.program in ("cd", "pushd") and "$" not in (folder := next(iter(operands(command.arguments)), "~")):
            self._cwd = resolved(self._cwd, folder)

    def assignment(self, node: Node) -> str:
        name, _, value = (text := self._value(node)).partition("=")
        self._variables[name] = value[:_LONGEST_VALUE]
        return text

    def declaration(self, node: Node) -> None:
        words = [self.assignment(child) for child in node.named_children if child.type == "variable_assignment"]
        if words and node.children[0].type == "export":
            self.found.append(Command(["export", *words], self._cwd))

    def loop(self, node: Node) -> None:
        values = [word for value in node.children_by_field_name("value") for word in self._words(value)]
        for name in node.children_by_field_name("variable"):
            self._variables[self._source(name)] = " ".join(values)[:_LONGEST_VALUE]
        for body in node.children_by_field_name("body"):
            self.visit(body)

    def subshell(self, node: Node) -> None:
        cwd = self._cwd
        for child in node.named_children:
            self.visit(child)
        self._cwd = cwd

    def pipeline(self, node: Node, feeder: Command | None = None) -> None:
        for child in node.named_children:
            if child.type == "pipeline":
                self.pipeline(child, feeder)
                continue
            command = self._last_of(child)
            if command and feeder:
                command.fed_by = feeder
                if command.stdin is None and not feeder.outputs:
                    command.stdin = feeder.printed
                if command.stdin and self._source(child).startswith("xargs"):
                    command.words += command.stdin.split()
                    command.stdin = command.fed_by = None
            feeder = command

    def redirected(self, node: Node) -> None:
        body, before = node.child_by_field_name("body"), len(self.found)
        if not (body and self._last_of(body)):
            self.found.append(Command([], self._cwd))
        *earlier, last = self.found[before:]
        for redirect in node.named_children:
            if redirect != body:
                self._redirect(last, redirect)
        if body and body.type in ("compound_statement", "subshell"):
            for command in earlier:
                command.outputs += last.outputs

    def unparsed(self, node: Node) -> None:
        """The grammar does not know all of bash, so what it gave up on is tried again line by line."""
        lines = self._source(node).splitlines()
        if len(lines) < 2:
            self.subshell(node)
            return
        for line in lines:
            self.found += commands(line, self._cwd, self._deadline, self._variables)

    def _redirect(self, command: Command, node: Node) -> None:
        if node.type == "heredoc_redirect":
            self._heredoc(command, node)
        elif node.type == "herestring_redirect":
            command.stdin = self._value(node.named_children[-1])
        elif targets := [self._value(target) for target in node.children_by_field_name("destination")]:
            target, *arguments = targets  # The grammar takes arguments that follow a redirect for more targets.
            command.words += arguments
            operator = next((child.type for child in node.children if not child.is_named), "")
            if operator == "<":
                command.fed_by = Command(["cat", target], command.cwd)
            elif ">" in operator and not target.isdigit() and not target.startswith("/dev/"):
                command.outputs.append((target, ">>" in operator))

    def _heredoc(self, command: Command, node: Node) -> None:
        """The rest of its first line hangs under this node too."""
        command.stdin = "".join(self._source(child) for child in node.children if child.type == "heredoc_body")
        start = self._data.find(b"<<", node.start_byte)
        if self._data.endswith(b" - ", 0, start) and command.words[-1:] != ["-"]:
            command.words.append("-")  # The grammar drops it.
        for child in node.named_children:
            if child.type.endswith("_redirect"):
                self._redirect(command, child)
            elif child.type == "pipeline":
                self.pipeline(child, command)
            elif child in node.children_by_field_name("argument"):
                command.words += self._words(child)
            else:
                self.visit(child)

    def _words(self, node: Node) -> list[str]:
        self._deadline.check()
        value, source = self._value(node), self._source(node)
        if source == '"$@"' or (source[:1] in ("$", "`") and source[:2] != "$'" and value != source):
            return value.split()
        if (
            "{" in value
            and len(source) + len(value) < 1000
            and _BRACES.fullmatch(source)
            and (braces := _BRACES.fullmatch(value))
        ):
            return [braces[1] + choice + braces[3] for choice in braces[2].split(",")]
        return [value]

    def _value(self, node: Node) -> str:
        """With quotes removed and known variables filled in. What cannot be known stays as it was typed."""
        kind, source = node.type, self._source(node)
        if kind == "word":
            return re.sub(r"\\(.)", r"\1", source)
        if kind == "raw_string":
            return source[1:-1]
        if kind == "ansi_c_string":
            return source[2:-1].replace("\\n", "\n")
        if kind in ("string", "concatenation", "command_name", "variable_assignment"):
            return self._joined(node)
        if kind in ("simple_expansion", "expansion") and (variable := _VARIABLE.fullmatch(source)):
            known = str(self._cwd) if variable[1] == "PWD" else self._variables.get(variable[1], variable[2])
            if known is not None and "$(" not in source:
                return known
        last = self._last_of(node) if node.named_children else None
        if kind == "command_substitution" and last and last.printed is not None:
            return last.printed.rstrip("\n")
        return source

    def _joined(self, node: Node) -> str:
        is_quoted = node.type == "string"
        parts, place = [], node.start_byte + is_quoted
        for child in node.named_children:
            if child.type != "string_content":
                parts += [self._between(place, child.start_byte), self._value(child)]
                place = child.end_byte
        return "".join([*parts, self._between(place, node.end_byte - is_quoted)])

    def _between(self, start: int, end: int) -> str:
        return re.sub(r'\\(["$`\\])', r"\1", self._data[start:end].decode(errors="replace"))


_HANDLERS = {
    "command": _Walk.simple,
    "variable_assignment": _Walk.assignment,
    "declaration_command": _Walk.declaration,
    "for_statement": _Walk.loop,
    "subshell": _Walk.subshell,
    "command_substitution": _Walk.subshell,
    "pipeline": _Walk.pipeline,
    "redirected_statement": _Walk.redirected,
    "ERROR": _Walk.unparsed,
}
