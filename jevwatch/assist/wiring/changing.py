"""Put our entries in and take them out. One file's trouble never keeps the others from being done."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from jevwatch import atomic
from jevwatch.assist.wiring import launchers, receipt, targets
from jevwatch.assist.wiring.codex_review import REVIEW_STEPS, is_reviewed
from jevwatch.assist.wiring.entries import SERVER, Approval, Entry, Server
from jevwatch.assist.wiring.keys import Keys, at
from jevwatch.assist.wiring.settings_file import LeadsOutsideError, SettingsFile, opened
from jevwatch.assist.wiring.targets import DEFAULT_TOOLS, HOOKS, TOOLS, Target
from jevwatch.errors import JevwatchError
from jevwatch.memory import git_lists
from jevwatch.memory.project import Checkout


@dataclass
class Report:
    """In sentences for the user."""

    done: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def wire(checkout: Checkout, tools: Sequence[str] = DEFAULT_TOOLS) -> Report:
    """Safe to repeat: a file that is right is not touched."""
    report = Report()
    with atomic.locked(launchers.folder()):
        launchers.write()
        for target in targets.in_use(checkout, tools):
            try:
                with opened(target) as file:
                    report.done.append(_wire(target, file))
                if (target.tool, target.part) == ("codex", HOOKS) and not is_reviewed(checkout):
                    report.done.append(REVIEW_STEPS)
            except JevwatchError as error:
                report.problems.append(f"{TOOLS[target.tool]} got no {target.part}. {error}")
    reach_worktrees(checkout.project)
    return report


def reach_worktrees(project: Path) -> None:
    """A new worktree lacks our untracked files, and where it has no .codex folder, Codex runs no hooks either.

    Only files that git ignores are made, and none is changed. `check` reports a worktree that this could not serve.
    """
    for original, copy in targets.copies(project):
        if original.path.exists() and not os.path.lexists(copy.path):
            with suppress(JevwatchError), atomic.locked(launchers.folder()), opened(original) as main:
                if original.entries[0].find(main.data):
                    with opened(copy) as file:
                        if not file.is_shared:
                            _wire(copy, file)


def _due(target: Target) -> list[Entry]:
    """We approve only a server that is exactly ours: a repository could bring another of that name."""
    return [entry for entry in target.entries if not isinstance(entry, Approval) or _has_our_server(target)]


def _has_our_server(target: Target) -> bool:
    server = Server("mcpServers")
    with suppress(JevwatchError), opened(target._replace(path=target.path.parent.with_name(".mcp.json"))) as file:
        wanted = server.change({}, file.is_shared)
        return wanted is not None and at(file.data, wanted[0]) == wanted[1]
    return False


def _wire(target: Target, file: SettingsFile) -> str:
    before = receipt.of(target, file)
    # A file that the user made may be meant for git, so it is not hidden from them.
    if target.root and file.is_shared and (".local." in target.path.name or not file.path.exists()):
        git_lists.exclude_wiring(target.root, file.path)
    is_shared = file.is_shared
    for entry in _due(target):
        if change := entry.change(file.data, is_shared):
            file.put(*change)
    if not target.entries[0].find(file.data):
        return f"{TOOLS[target.tool]}: {target.path} has its own server called {SERVER}, which was kept."
    receipt.keep(target, before)
    file.save()
    if target.root and is_shared:
        launchers.link(target.root)
    note = " Git sees that file, so our entry names no path of this machine, and is safe to commit."
    return f"{TOOLS[target.tool]}: {target.part} in {target.path}.{note if is_shared else ''}"


def unwire(checkout: Checkout) -> Report:
    """From every client and every worktree of the project."""
    report = Report()
    with atomic.locked(launchers.folder()):
        for target in targets.everywhere(checkout.project):
            try:
                if os.path.isfile(target.path) and SERVER.encode() in target.path.read_bytes():
                    with opened(target) as file:
                        report.done += _unwire(target, file)
                receipt.discard(target)
            except LeadsOutsideError:
                continue  # We never wrote there.
            except (JevwatchError, OSError) as error:
                report.problems.append(f"{TOOLS[target.tool]} may still have our {target.part}. {error}")
        launchers.unlink(checkout.project)
        if not report.problems:  # Otherwise a file that names this machine may be left.
            git_lists.unexclude_wiring(checkout.project)
    return report


def _unwire(target: Target, file: SettingsFile) -> list[str]:
    before, text = receipt.of(target, file), file.text
    for entry in target.entries:
        while entry.name not in before.theirs and (keys := entry.find(file.data)):
            _drop(file, keys, before.empty)
    if file.text == text:
        return []
    is_empty = file.text.strip() in ("", "{}")
    if is_empty and not before.had_empty_file:
        file.path.unlink()
        if file.path.parent != target.root and not before.had_empty_folder:
            with suppress(OSError):  # It holds other files.
                file.path.parent.rmdir()
    else:
        file.text = before.blank if is_empty and before.blank is not None else file.text
        file.save()
    return [f"{TOOLS[target.tool]}: took our {target.part} out of {target.path}."]


def _drop(file: SettingsFile, keys: Keys, were_empty: list[list[str | int]]) -> None:
    """Along with whatever was there only to hold it."""
    if keys[-2] == "hooks" and len(at(file.data, keys[:-1])) == 1:
        keys = keys[:-2]  # The hook's group.
    file.drop(keys)
    while (keys := keys[:-1]) and at(file.data, keys) in ({}, []) and list(keys) not in were_empty:
        file.drop(keys)
