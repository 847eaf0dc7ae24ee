"""mcp."""

from pathlib import Path

import click


@click.command(epilog="Example: jevwatch mcp --root ~/code/shop")
@click.option(
    "--root",
    metavar="DIR",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The project, for a client that starts the server elsewhere.",
)
def mcp(root: Path) -> None:
    """Serve the memory to an MCP client over stdio. It needs no daemon.

    The tools are search_memory, list_memory, add_memory and audit_memory. `jevwatch enable` registers the server.
    """
    from jevwatch.assist.mcp.server import build

    build(root).run()
