"""list, add, forget, always and trust."""

import click

from jevwatch.cli.common import KIND, confirm_in_person, here, json_option, mending, say, say_json, shown
from jevwatch.errors import JevwatchError
from jevwatch.notebook.personal import Personal, holder
from jevwatch.store.lines import topics_of
from jevwatch.text import has_hidden_text, slug

_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command("list", epilog="Example: jevwatch list --kind constraint")
@click.option("--all", "everything", is_flag=True, help="Include superseded and retired lines.")
@click.option("--kind", type=KIND, help="Only lines of this kind.")
@click.option("--topic", help="Only lines with this topic, which the llm and agent engines give.")
@click.option("--personal", "only_personal", is_flag=True, help="Only your personal lines.")
@json_option
@mending
def list_lines(everything: bool, kind: str | None, topic: str | None, only_personal: bool, as_json: bool) -> None:
    """List the project's lines, oldest first, and then your personal ones."""
    own = Personal((notebook := here()).db)
    shared, personal = [] if only_personal else notebook.memories(), own.memories()
    memories = [m for m in (*shared, *personal) if (everything or m.live) and kind in (None, m.kind)]
    topics = topics_of(notebook.db, notebook.project)
    if topic is not None:
        memories = [m for m in memories if topics.get(m.id) == slug(topic)]
        if not memories:
            say(f"The topics in use: {', '.join(sorted(set(topics.values()))) or 'none'}.", err=True)
    if as_json:
        say_json(
            {
                "id": m.id,
                "kind": m.kind,
                "text": m.text,
                "live": m.live,
                "ts": m.ts,
                "always": m.always,
                "stale": bool(m.stale),
                "by": m.by or None,
                "topic": topics.get(m.id),
                "personal": m in personal,
            }
            for m in memories
        )
    else:
        path = (own if only_personal else notebook).checkout.memory_file
        none = f"No such lines in {path}." if shared or personal else f"No lines yet in {path}."
        say("\n".join(shown(m, is_personal=m in personal) for m in memories) or none)
    if trouble := own.trouble():
        say(trouble, err=True)
    if line := notebook.document().conflict_at:
        say(f"{notebook.checkout.memory_file} has a merge conflict marker on line {line}.", err=True)


@click.command(epilog='Example: jevwatch add constraint "Never log email addresses."')
@click.argument("kind", type=KIND, metavar="KIND")
@click.argument("text", nargs=-1, required=True)
@click.option("--always", "is_always", is_flag=True, help="Give it to the agent at every start.")
@click.option("--personal", "is_personal", is_flag=True, help="Keep it in your private file, for all your projects.")
def add(kind: str, text: tuple[str, ...], is_always: bool, is_personal: bool) -> None:
    """Add a line by hand, with secrets scrubbed.

    KIND is decision, constraint, preference, bug, architecture, todo or dead-end.
    """
    notebook = Personal(here().db) if is_personal else here()
    memory = notebook.add_typed(kind, " ".join(text))
    say(shown(notebook.set_always(memory.id, True) if is_always else memory, is_personal=is_personal))


@click.command(epilog="Example: jevwatch forget k9d4sw")
@_ids
def forget(ids: tuple[str, ...]) -> None:
    """Retire lines. They stay in the file, marked, and no replay brings them back.

    Forgetting a constraint needs a terminal.
    """
    notebook = here()
    found = [holder(notebook, line_id) for line_id in ids]
    for _, memory in found:
        if memory.live and memory.kind == "constraint":
            confirm_in_person(f"{shown(memory)}\nStop enforcing this rule?", "Forgetting a rule")
    for book, memory in found:
        say(shown(book.forget(memory.id), is_personal=book is not notebook))


@click.command(epilog="Example: jevwatch always p0x5dw")
@_ids
@click.option("--off", is_flag=True, help="Recall the lines only when a prompt needs them.")
def always(ids: tuple[str, ...], off: bool) -> None:
    """Give lines to the agent at every start and after compaction."""
    notebook = here()
    for book, memory in [holder(notebook, line_id) for line_id in ids]:
        if not memory.live:
            raise JevwatchError(f"The line {memory.id} is no longer live.")
        say(shown(book.set_always(memory.id, not off), is_personal=book is not notebook))


@click.command(epilog="Example: jevwatch trust p0x5dw")
@_ids
def trust(ids: tuple[str, ...]) -> None:
    """Vouch for lines, so that they are served without the check for planted lines.

    It needs a terminal, and ends when the line's text is edited.
    """
    notebook = here()
    for book, memory in [holder(notebook, line_id) for line_id in ids]:
        if has_hidden_text(memory.text):
            raise JevwatchError(
                f"The line {memory.id} holds hidden text, so it is never served. Retype it in the file."
            )
        confirm_in_person(f"{shown(memory)}\nGive this line to your agents as it stands?", "Trusting a line")
        say(f"Trusted {book.trust(memory.id).id}.")
