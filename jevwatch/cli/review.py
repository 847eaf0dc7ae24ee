"""review."""

import click

from jevwatch import clock
from jevwatch.cli.asking import carry_out, say_rows
from jevwatch.cli.common import at_terminal, here, json_option, say, say_json
from jevwatch.correct import review as reviewing
from jevwatch.correct import subject, telling, why
from jevwatch.correct.plan import named
from jevwatch.correct.review import Draft
from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.memory.line import fit_text
from jevwatch.notebook import Notebook
from jevwatch.text import well_formed

_COMMON_KEYS = {"e": "edit", "k": "kind", "r": "reject", "w": "why", "n": "next", "q": "quit"}


@click.command(epilog="Example: jevwatch review")
@json_option
def review(as_json: bool) -> None:
    """Go through the lines that the engine was unsure of, with single keys. Each answer is a label for `fit`.

    Without a terminal the inbox is only listed, so that an agent cannot accept a line as yours.
    """
    notebook = here()
    drafts = reviewing.waiting(notebook)
    if as_json:
        say_json(map(_as_json, drafts))
        return
    for number, draft in enumerate(drafts, 1):
        say(f"\n{number} of {len(drafts)}, {clock.local(draft.item.ts)}")
        draft = reviewing.drafted(notebook, draft.item)  # An earlier answer may have ended the line it stands against.
        _show(draft)
        if at_terminal() and not _ask(notebook, draft):
            break
    left = len(reviewing.waiting(notebook))
    hint = "" if at_terminal() else " Run `jevwatch review` in a terminal to accept or reject them."
    say("\n" * bool(drafts) + (f"{left} line(s) wait for review.{hint}" if left else "The inbox is empty."))


def _as_json(draft: Draft) -> dict[str, object]:
    item, old = draft.item, draft.against
    against = old and {"id": old.id, "kind": old.kind, "text": old.text}
    return {"turn": item.turn, "ts": item.ts, "kind": item.kind, "text": draft.text, "reason": item.reason} | {
        "against": against
    }


def _show(draft: Draft) -> None:
    old = [("Against", named(draft.against))] if draft.against else []
    say_rows([("New", f"[{draft.kind}] {draft.text}"), *old, ("Held", f"as {draft.item.reason}")])


def _key(choices: dict[str, str]) -> str:
    click.echo(" ".join(f"{click.style(key, bold=True, fg='cyan')}:{word}" for key, word in choices.items()))
    while (key := click.getchar().lower()) not in choices:
        if not key:
            raise click.Abort
    return key


def _ask(notebook: Notebook, draft: Draft) -> bool:
    """Until the item is settled or passed over. False to quit."""
    saving = {"s": "supersede", "a": "keep both"} if draft.against else {"a": "accept"}
    while (key := _key(saving | _COMMON_KEYS)) not in "nq":
        try:
            if key in saving:
                carry_out(reviewing.accept(notebook, draft, supersede=key == "s"))
                break
            if key == "r":
                say(reviewing.reject(notebook, draft))
                break
            draft = _looked_into(notebook, draft, key)
        except JevwatchError as error:
            say(str(error), err=True)
        except click.Abort:
            say("Left as it was.")
        _show(draft)
    return key != "q"


def _looked_into(notebook: Notebook, draft: Draft, key: str) -> Draft:
    if key == "e":
        return draft._replace(text=_edited(draft.text))
    if key == "k":
        kinds = {str(number): kind for number, kind in enumerate(KINDS, 1)}
        return draft._replace(kind=kinds[_key(kinds)])
    if not draft.item.turn:
        raise JevwatchError("This line came from an import or an agent's request, so it has no turn to show.")
    say_rows(telling.rows(why.report(subject.find(notebook, draft.item.turn))))
    say()
    return draft


def _edited(text: str) -> str:
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(text))
    try:
        return fit_text(well_formed(click.prompt("Text", default="", show_default=False))) or text
    finally:
        readline.set_startup_hook()
