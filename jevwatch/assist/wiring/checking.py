"""What is wired, and what is wrong with it. Changes nothing."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jevwatch.assist.wiring import launchers, targets
from jevwatch.assist.wiring.codex_review import REVIEW_STEPS, is_reviewed
from jevwatch.assist.wiring.entries import Approval
from jevwatch.assist.wiring.settings_file import opened
from jevwatch.assist.wiring.targets import DEFAULT_TOOLS, HOOKS, Target
from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout


class Finding(NamedTuple):
    tool: str
    """A key of TOOLS."""
    part: str
    """`hooks` or `MCP server`."""
    path: Path
    is_wired: bool
    """Whether the file has an entry for jevwatch at all."""
    problem: str
    """What is wrong and what to do about it, or empty."""


def check(checkout: Checkout, tools: Iterable[str] = DEFAULT_TOOLS) -> list[Finding]:
    """One finding for each settings file of those tools."""
    return [
        Finding(target.tool, target.part, target.path, *_state(checkout, target))
        for target in targets.in_use(checkout, tuple(tools))
    ]


def _state(checkout: Checkout, target: Target) -> tuple[bool, str]:
    remedy = f"Run `jevwatch enable{'' if target.tool in DEFAULT_TOOLS else f' --tool {target.tool}'}`."
    entries = [entry for entry in target.entries if not isinstance(entry, Approval)]
    try:
        with opened(target) as file:
            data, is_shared = file.data, file.is_shared
            is_ours = any(entry.find(data) for entry in entries)
            is_current = not any(entry.change(data, is_shared) for entry in entries)
    except JevwatchError as error:
        return False, str(error)
    if not is_ours:
        return (True, "") if is_current else (False, f"{target.path} has no {target.part} of ours. {remedy}")
    if not is_current:
        return True, f"Our entries in {target.path} are out of date. {remedy}"
    if not launchers.is_usable() or (is_shared and not launchers.is_linked(checkout.project)):
        return True, f"Our entries in {target.path} lead to no installed jevwatch. {remedy}"
    return True, REVIEW_STEPS if (target.tool, target.part) == ("codex", HOOKS) and not is_reviewed(checkout) else ""
