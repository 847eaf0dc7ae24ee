"""Fuzz the log readers, the JEVMEM.md parser and the scrubber with atheris. A finding is saved as crash-*."""

import io
import sys
import tempfile
from pathlib import Path

import atheris
import click

with atheris.instrument_imports(include=["jevwatch", "jevwatch_adapters"]):
    from jevwatch.ingest.reader import Checkpoint, Reader
    from jevwatch.memory.document import Document
    from jevwatch.memory.line import Memory, fit_text
    from jevwatch.scrub import REDACTED, scrub
    from jevwatch_adapters.claude import ClaudeAdapter
    from jevwatch_adapters.codex import CodexAdapter

from tests.secrets.made_up import secrets

FIXTURES = Path(__file__).parents[2] / "fixtures"
TOKEN = next(secret for secret in secrets(1) if secret.form == "github")


def logs(data: bytes) -> None:
    """Any bytes give turns whose fields are text that can be stored."""
    for adapter in (ClaudeAdapter(), CodexAdapter()):
        reader = Reader(adapter, Checkpoint.start("fuzz"))
        reader.read(io.BytesIO(data + b"\n"))
        reader.conversation.close()
        for turn in reader.conversation.take():
            "".join((turn.id, turn.session, turn.ts, turn.cwd, turn.user, turn.assistant, turn.previous)).encode()


def document(data: bytes) -> None:
    """Adding any text to any file gives that one line more, and changes no other."""
    text, _, content = data.partition(b"\n")
    parsed = Document(content)
    before = [(memory.id, memory.text, memory.live) for memory in parsed.memories]
    line = Memory("fuzzed", "todo", fit_text(text.decode(errors="replace")) or "Text.", "2026-01-01T00:00:00.000Z")
    if not parsed.get(line.id):
        parsed.add(line)
        again = Document(parsed.to_bytes())
        assert again.get(line.id) == line
        assert [(memory.id, memory.text, memory.live) for memory in again.memories if memory != line] == before


def scrubber(data: bytes) -> None:
    """Text is left alone or marked, and no text around a token protects it."""
    text = data.decode(errors="replace")
    assert (scrubbed := scrub(text)) == text or REDACTED in scrubbed
    assert TOKEN.parts[0] not in scrub(f"{text[: len(text) // 2]} {TOKEN.text} {text[len(text) // 2 :]}")


def _seeds(target: str) -> list[bytes]:
    if target == "logs":
        return [path.read_bytes()[:8000] for path in FIXTURES.rglob("*.jsonl")]
    if target == "document":
        return [b"Text\n" + (FIXTURES / "JEVMEM.sample.md").read_bytes()]
    return [secret.text.encode() for secret in secrets(1, seed=1)]


TARGETS = {target.__name__: target for target in (logs, document, scrubber)}


@click.command()
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.option("--runs", default=100_000, show_default=True)
def main(target: str, runs: int) -> None:
    """Fails at the first input that breaks the target's promise or takes over 30 seconds."""
    corpus = Path(tempfile.mkdtemp(prefix="jevwatch-fuzz-"))  # libFuzzer ends the process, so it is left behind.
    for number, seed in enumerate(_seeds(target)):
        (corpus / str(number)).write_bytes(seed)
    options = f"-runs={runs}", "-timeout=30", "-verbosity=0", "-print_final_stats=1"
    atheris.Setup([sys.argv[0], str(corpus), *options], TARGETS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
