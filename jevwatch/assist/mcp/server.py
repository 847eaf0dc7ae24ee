"""The tools as the protocol presents them, under jevmem's names."""

import json
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.text import LONGEST_LINE, well_formed

if TYPE_CHECKING:
    from jevwatch.assist.mcp.tools import Tools

# Clients show the model these words at once, and the tools' own descriptions only later.
INSTRUCTIONS = (
    "This project's memory: its decisions, rules, known bugs and dead ends. Call search_memory before you choose a "
    "library, a design or a fix that may have been settled or tried before. In Claude Code and Codex, what the user "
    "says is saved by itself. Elsewhere, or when asked to, call add_memory with a fact that will matter in later "
    "sessions. Do not edit the memory file."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)

Query = Annotated[str, Field(min_length=1, description="A question, a task or a few key words.")]
Text = Annotated[str, Field(min_length=3, max_length=LONGEST_LINE, description="One fact that makes sense alone.")]
Kind = Annotated[str, Field(pattern=f"^({'|'.join(KINDS)})$", json_schema_extra={"enum": list(KINDS)})]


def _answer(call: Callable[[], dict[str, Any] | str]) -> CallToolResult:
    try:
        result = call()
        is_error = isinstance(result, dict) and "refused" in result
    except JevwatchError as error:
        result, is_error = well_formed(str(error)), True
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=is_error)


def build(folder: Path) -> MCPServer:
    @cache
    def tools() -> "Tools":
        """Loaded at the first call: Codex sends its first request without a server that is slow to start."""
        from jevwatch.assist.mcp.tools import Tools

        return Tools(folder)

    server = MCPServer("jevwatch", instructions=INSTRUCTIONS, version=version("jevwatch"), log_level="WARNING")

    @server.tool(annotations=_READS)
    def search_memory(query: Query, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> CallToolResult:
        """Find the project's saved decisions, rules, bugs and dead ends, by meaning and by words, best first."""
        return _answer(lambda: tools().search(query, limit))

    @server.tool(annotations=_READS)
    def list_memory(include_superseded: bool = False) -> CallToolResult:
        """List the project's live lines, oldest first. Prefer search_memory: there may be hundreds."""
        return _answer(lambda: tools().listing(include_superseded))

    @server.tool(annotations=_WRITES)
    def add_memory(text: Text, kind: Kind) -> CallToolResult:
        """Save a lasting fact about the project in a file that the team shares. For a dead end, say why it failed."""
        return _answer(lambda: tools().add(text, kind))

    @server.tool(annotations=_WRITES)
    def audit_memory(apply: bool = False) -> CallToolResult:
        """Find lines that name a file, symbol or dependency that has left the repository. `apply` marks them."""
        return _answer(lambda: tools().audit(apply))

    return server
