"""Which project, and which of its worktrees, a folder belongs to."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jevwatch.config import repository
from jevwatch.config.user import OptIn
from jevwatch.memory import git


class Checkout(NamedTuple):
    project: Path
    """The main checkout, or the folder itself where there is no git. Opt-ins and state are kept under it."""
    root: Path
    """The worktree."""
    opt_in: OptIn | None = None

    @property
    def keeper(self) -> Path:
        """The folder whose memory file serves this worktree."""
        is_private = self.opt_in is not None and self.opt_in.private
        return self.project if is_private or not self.root.is_dir() else self.root

    @property
    def memory_file(self) -> Path:
        return repository.memory_file(self.keeper)


def locate(folder: Path | str, enabled: Mapping[Path, OptIn], worktrees: Mapping[Path, Path] | None = None) -> Checkout:
    """The nearest enabled folder or git checkout around `folder`, else the folder itself.

    `worktrees` maps those seen before to their projects, for a folder that has since been removed.
    """
    start = Path(os.path.realpath(folder))
    for root in (start, *start.parents):
        if root in enabled:
            return Checkout(root, root, enabled[root])
        if worktrees and root in worktrees and not os.path.exists(root):
            return Checkout(worktrees[root], root, enabled.get(worktrees[root]))
        # A home folder kept in git for its dotfiles does not make one project of everything in it.
        if git.git_dir(root) and (root == start or root != Path.home().resolve()):
            project = git.main_checkout(root)
            return Checkout(project, root, enabled.get(project))
    return Checkout(start, start)
