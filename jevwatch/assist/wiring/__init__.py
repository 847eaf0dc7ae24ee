"""Add our hooks and MCP server to the clients' settings, check them, and take them out again."""

from jevwatch.assist.wiring.changing import Report, reach_worktrees, unwire, wire
from jevwatch.assist.wiring.checking import Finding, check
from jevwatch.assist.wiring.codex_review import REVIEW_STEPS, is_reviewed
from jevwatch.assist.wiring.targets import DEFAULT_TOOLS, TOOLS

__all__ = [
    "DEFAULT_TOOLS",
    "REVIEW_STEPS",
    "TOOLS",
    "Finding",
    "Report",
    "check",
    "is_reviewed",
    "reach_worktrees",
    "unwire",
    "wire",
]
