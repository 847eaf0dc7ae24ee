"""Which file of which client takes which entries."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jevwatch.assist.wiring.entries import MATCHERS, SERVER, Approval, Entry, Hook, Server
from jevwatch.memory import git
from jevwatch.memory.project import Checkout
from jevwatch.text import digest

TOOLS = {"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor", "claude-desktop": "Claude Desktop"}
DEFAULT_TOOLS = ("claude", "codex")
HOOKS, MCP = "hooks", "MCP server"


class Target(NamedTuple):
    tool: str
    part: str
    path: Path
    root: Path | None
    """The worktree that the file must stay inside; None for a file of the user's own."""
    entries: tuple[Entry, ...]


def _in_worktree(root: Path) -> list[Target]:
    claude, codex = (tuple(Hook(event, client) for event in MATCHERS) for client in ("claude", "codex"))
    return [
        Target("claude", MCP, root / ".mcp.json", root, (Server("mcpServers"),)),
        Target("claude", HOOKS, root / ".claude/settings.local.json", root, (*claude, Approval())),
        Target("codex", MCP, root / ".codex/config.toml", root, (Server("mcp_servers"),)),
        Target("codex", HOOKS, root / ".codex/hooks.json", root, codex),
        Target("cursor", MCP, root / ".cursor/mcp.json", root, (Server("mcpServers", root=root),)),
    ]


def _desktop(project: Path) -> Target:
    """One file serves all projects, so each has a server of its own."""
    import platformdirs

    name = f"{SERVER}-{re.sub(r'[^A-Za-z0-9]+', '-', project.name)[:20]}-{digest(str(project))[:4]}"
    path = platformdirs.user_config_path("Claude") / "claude_desktop_config.json"
    return Target("claude-desktop", MCP, path, None, (Server("mcpServers", name, project),))


def hooks_root(checkout: Checkout) -> Path:
    """Both clients take a worktree's hooks from the main checkout. A bare repository has none."""
    return checkout.project if git.git_dir(checkout.project) else checkout.root


def in_use(checkout: Checkout, tools: Iterable[str]) -> list[Target]:
    """The files that serve sessions in this worktree and in the main checkout."""
    main = hooks_root(checkout)
    own = [target for target in _in_worktree(checkout.root) if target.part == MCP and checkout.root != main]
    return [target for target in (*_in_worktree(main), *own, _desktop(checkout.project)) if target.tool in tools]


def copies(project: Path) -> list[tuple[Target, Target]]:
    """Each MCP file of the main checkout, with its place in each linked worktree that git has finished making."""
    roots = [root for root in git.linked_worktrees(project) if ((git.git_dir(root) or root) / "index").exists()]
    pairs = (pair for root in roots for pair in zip(_in_worktree(project), _in_worktree(root), strict=True))
    return [pair for pair in pairs if pair[0].part == MCP]


def everywhere(project: Path) -> list[Target]:
    roots = project, *git.linked_worktrees(project)
    return [*(target for root in roots for target in _in_worktree(root)), _desktop(project)]
