"""completion."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command(epilog='Example: eval "$(jevwatch completion bash)"')
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in a shell.

    \b
    bash, in ~/.bashrc:    eval "$(jevwatch completion bash)"
    zsh, after compinit:   eval "$(jevwatch completion zsh)"
    fish, in config.fish:  jevwatch completion fish | source
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "jevwatch", "_JEVWATCH_COMPLETE").source())
