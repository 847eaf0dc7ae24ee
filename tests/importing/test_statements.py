from pathlib import Path

import pytest

from jevwatch.capture.importing import statements
from jevwatch.capture.importing.sources import Source

SAMPLE = (Path(__file__).parents[2] / "fixtures/CLAUDE.sample.md").read_text()
WANTED = [
    "Always run `pnpm typecheck` before committing.",
    "Tidepool is a ferry booking service built on Fastify and PostgreSQL.",
    "Only `ledger/` talks to the bank. It retries each payment three times.",
    "`src/pricing/` holds the fare rules.",
    "Timetables are read straight from the database, e.g. in `src/timetable.ts`.",
    "Use pnpm, not npm or yarn.",
    "Prefer named exports over default exports.",
    "Money is stored as integer pence. Floats lose pennies when fares are split.",
    "No default exports in `src/api/`.",
    "Test names should read as sentences about the passenger.",
    "When adding a migration: Write the down step too.",
    "When adding a migration: Run it against a copy of staging.",
    "Do not: Commit directly to main.",
    "Never write passport numbers to logs.",
    "Sailings after midnight show the wrong day in Safari.",
    "Add Gaelic place names to port search.",
]
AS_SAVED = {
    "plain": SAMPLE,
    "crlf and bom": "\ufeff" + SAMPLE.replace("\n", "\r\n"),
    "no final newline": SAMPLE.rstrip(),
    "typed bullets": SAMPLE.replace("\n- ", "\n• "),
    "no space after a mark": SAMPLE.replace("## ", "##").replace("\n- N", "\n-N"),
    "front matter": "---\ndescription: Rules for all of the code\nglobs: *.ts\nalwaysApply: true\n---\n" + SAMPLE,
}


def texts(markdown):
    return [statement.text for statement in statements.of(markdown)]


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_the_rules_are_taken_and_the_furniture_is_not(text, tmp_path):
    (tmp_path / "CLAUDE.md").write_bytes(text.encode())
    assert texts(Source(tmp_path / "CLAUDE.md").read()) == WANTED


@pytest.mark.parametrize(
    ("markdown", "wanted"),
    [
        ("**Never:**\n- push with --force", "Never: push with --force."),
        ("## 🚫 What not to do\n- Use class components", "Do not: Use class components."),
        ("Avoid the following:\n- global state", "Avoid: global state."),
        ("## Never\n### In tests\n- Call the real bank", "Never: Call the real bank."),
        ("- Never:\n  - In tests:\n    - call the real bank", "Never: In tests: call the real bank."),
        ("- ❌ Use `any` in new code", "Do not: Use `any` in new code."),
        ("## Tech stack\n- Next.js 14", "Tech stack: Next.js 14."),
        ("## Tech stack\n- Testing\n  - Vitest", "Testing: Vitest."),
        ("---\nglobs: *.ts,*.tsx\n---\n- Use named exports", "In *.ts,*.tsx: Use named exports."),
        ("---\npaths:\n  - 'api/**'\n---\n- Validate every input", "In api/**: Validate every input."),
        ("<rules>\n- Keep __init__.py empty\n</rules>", "Keep __init__.py empty."),
        ("- [todo] Paint the deck.  <!-- id:a -->\n- [retired] Oil the winch.", "Paint the deck."),
    ],
)
def test_a_statement_keeps_the_sense_that_its_place_gave_it(markdown, wanted):
    assert texts(markdown) == [wanted]
