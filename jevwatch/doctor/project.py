"""Check the project around the working directory."""

from jevwatch import health
from jevwatch.assist import wiring
from jevwatch.config import repository
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.notebook import Notebook
from jevwatch_adapters import installed_adapters


def saving(notebook: Notebook) -> Findings:
    if not notebook.checkout.opt_in:
        yield Finding("warn", f"{notebook.project} is not enabled.", "To use jevwatch there, run `jevwatch setup`.")
    stoppages = health.stoppages(notebook, everywhere=True)
    for reason in stoppages:
        if reason == health.PAUSED:
            yield Finding("warn", reason)
        else:
            yield Finding("fail", reason, "No turn is lost. Once that is put right, run `jevwatch retry`.")
    if notebook.checkout.opt_in and not stoppages:
        yield Finding("ok", f"Lines go to {notebook.checkout.memory_file}.")


def hooks(notebook: Notebook) -> Findings:
    if not notebook.checkout.opt_in:
        return
    found = [
        each
        for each in wiring.check(notebook.checkout, wiring.TOOLS)
        if each.is_wired or each.tool in wiring.DEFAULT_TOOLS
    ]
    if not any(each.is_wired for each in found):
        yield Finding("warn", "None are set up, so nothing is recalled or guarded.", "Run `jevwatch enable`.")
        return
    unused = {adapter.tool for adapter in installed_adapters() if not any(root.is_dir() for root in adapter.roots())}
    for each in found:
        what = f"{wiring.TOOLS[each.tool]}'s {each.part}"
        if not each.problem:
            yield Finding("ok", f"{what}: {each.path}")
        elif each.tool in unused:
            yield Finding("warn", f"{what} would not run, but you have no sessions of that client.", each.problem)
        else:
            yield Finding("fail", f"{what} will not run.", each.problem)


def jevmem(notebook: Notebook) -> Findings:
    """Its config is its opt-in and comes by git; its folder shows that it has run on this machine."""
    root = notebook.checkout.root
    fix = (
        "Use one of the two: take out its hooks with `jevmem init --remove-hooks`, turn off its plugin, and delete "
        ".jevmem/. The memory file needs no change."
    )
    if not notebook.checkout.opt_in or not repository.enables_jevmem(root):
        return
    if (root / ".jevmem").is_dir():
        yield Finding("fail", "jevmem is active here too, so each turn is decided and recalled twice.", fix)
    else:
        yield Finding("ok", "jevmem.config.json turns it on for those who have it, but it has not run here.")
