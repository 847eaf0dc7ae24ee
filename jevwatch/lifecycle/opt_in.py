"""Enable and disable a project."""

from pathlib import Path

from jevwatch import atomic, clock
from jevwatch.config import pauses, user
from jevwatch.config.user import OptIn
from jevwatch.errors import JevwatchError
from jevwatch.memory import git, git_lists
from jevwatch.memory.document import HEADER
from jevwatch.memory.project import Checkout, locate
from jevwatch.text import well_formed


def enable(folder: Path, *, private: bool) -> Checkout:
    """Safe to repeat: the time of opting in, and a private file, stay as they are."""
    checkout = locate(folder, user.load().projects)
    if well_formed(str(checkout.root)) != str(checkout.root):
        raise JevwatchError(f"The name of the folder {well_formed(str(checkout.root))} is not UTF-8.")
    opt_in = checkout.opt_in or OptIn(
        clock.stamp(), pauses=pauses.switched(user.pauses_of(checkout.project), is_paused=False)
    )
    checkout = checkout._replace(opt_in=(opt_in := opt_in._replace(private=private or opt_in.private)))
    path, keeper = checkout.memory_file, checkout.keeper
    if opt_in.private and git.run(keeper, "ls-files", "--", str(path)):
        raise JevwatchError(
            f"{path} is tracked by git, so it cannot be private. Run `git rm --cached {path.name}` first."
        )
    if opt_in.private:
        git_lists.exclude(keeper, path)
    elif git.git_dir(keeper):
        git_lists.merge_as_union(keeper, path)
    with atomic.locked(path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.write(path, HEADER.encode())
    if user.load().projects.get(checkout.project) != opt_in:
        user.set_opt_in(checkout.project, opt_in)
    return checkout


def disable(checkout: Checkout) -> None:
    """The file stays, and a private one stays out of git."""
    user.set_opt_in(checkout.project, None)
