"""move."""

import click

from jevwatch.cli.common import confirm_in_person, here, say, shown
from jevwatch.notebook import personal


@click.command(epilog="Example: jevwatch move u3ve9a --personal")
@click.argument("line_id", metavar="ID")
@click.option("--personal", "is_personal", is_flag=True, help="To your private file, recalled in all your projects.")
def move(line_id: str, is_personal: bool) -> None:
    """Take a line out of the project's file and keep it for yourself.

    A line that was never committed is deleted from the file. A committed one is retired there, and if it is a
    constraint that needs a terminal.
    """
    if not is_personal:
        raise click.UsageError("Say where to: --personal.")
    notebook = here()
    holder, memory = personal.holder(notebook, line_id)
    if holder is not notebook:
        say(f"{memory.id} is already personal.")
        return
    is_shared = personal.is_shared(notebook, memory)
    if is_shared and memory.live and memory.kind == "constraint":
        confirm_in_person(f"{shown(memory)}\nRetire this rule for your teammates?", "Moving a committed rule")
    say(shown(personal.move(notebook, memory), is_personal=True))
    if is_shared:
        say(f"It was committed, so its text stays in git, and in {notebook.checkout.memory_file.name} as retired.")
    elif personal.is_staged(notebook, memory):
        say(f"The staged copy still has it. Run `git add {notebook.checkout.memory_file.name}` before you commit.")
