import json

import pytest

from jevwatch.assist import staleness
from jevwatch.errors import JevwatchError
from jevwatch.notebook import Notebook

BEFORE = {
    "tools/passes.py": "def render_pass(): ...\n",
    "src/cart.py": "class CartTotals:\n    def legacy_sum(self): ...\n    def grand_total(self): ...\n",
    "src/old/money.py": "def to_pence(): ...\n",
    ".env": "A=1\n",
    "package.json": json.dumps({"dependencies": {"moment": "^2.0.0", "redis": "4", "zod": "3"}}, indent=2),
    "pyproject.toml": '[project]\ndependencies = ["requests>=2", "click"]\n',
}
AFTER = {
    "src/cart.py": "class CartTotals:\n    def grand_total(self): ...\n",
    "src/new/money.py": "def to_pence(): ...\n",
    ".env": "A=1\n",
    ".gitignore": ".env\n",
    "CHANGELOG.md": "Removed legacy_sum.\n",
    "package.json": json.dumps({"dependencies": {"dayjs": "^1.0.0", "ioredis": "5", "zod": "3"}}, indent=2),
    "pyproject.toml": '[project]\ndependencies = ["httpx", "click"]\n',
}
LINES = {
    "[architecture] Boarding passes are rendered by tools/passes.py.": ["tools/passes.py"],
    "[architecture] Scripts live in `tools/`.": ["tools/"],
    "[architecture] Rounding is in src/old/money.py.": ["src/old/money.py"],
    "[decision] Sums go through CartTotals.legacy_sum().": ["legacy_sum"],
    "[decision] Dates are formatted with moment.": ["moment"],
    "[decision] We use requests for HTTP, and render_pass for PDFs.": ["requests", "render_pass"],
    "[constraint] Never edit tools/passes.py by hand.": ["tools/passes.py"],
    "[constraint] No PDF code outside tools/passes.py.": ["tools/passes.py"],
    "[architecture] Rounding is in money.py, in to_pence.": [],
    "[architecture] grand_total in src/cart.py adds VAT, checked with zod.": [],
    "[architecture] Sessions are kept in Redis.": [],
    "[architecture] Settings are read from .env at start.": [],
    "[constraint] All requests need a token at the moment.": [],
    "[constraint] Never use moment or `requests`.": [],
    "[constraint] Do not go back to tools/passes.py.": [],
    "[constraint] Don't call legacy_sum.": [],
    "[constraint] `moment` is banned.": [],
    "[decision] Use dayjs instead of Moment.js.": [],
    "[decision] We replaced legacy_sum with grand_total.": [],
    "[dead-end] Tried tools/passes.py with moment, but it was too slow.": [],
    "[todo] Write src/refunds.py with a refund_all function.": [],
}


@pytest.fixture
def changed(project):
    project.write(BEFORE)
    project.commit()
    project.git("rm", "-q", *BEFORE)
    project.write(AFTER)
    project.file.write_text("".join(f"- {line}\n" for line in LINES))
    return project


def marked(project):
    return [row["text"] for row in project.json("list") if row["stale"]]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_line_is_stale_only_when_what_it_counts_on_has_left(changed, is_committed):
    if is_committed:
        changed.commit()
    before = changed.file.read_bytes()
    found = {f"[{s.memory.kind}] {s.memory.text}": s.missing for s in staleness.audit(changed.notebook, False)}
    assert found == {line: missing for line, missing in LINES.items() if missing}
    assert changed.file.read_bytes() == before


def test_a_later_audit_clears_the_mark(changed):
    changed.commit()
    assert "tools/passes.py" in changed.cli("audit", "--dry-run").stdout
    assert not marked(changed)
    changed.cli("audit")
    assert len(marked(changed)) == sum(map(bool, LINES.values()))
    changed.write({f"back/{name}": text for name, text in BEFORE.items()})
    changed.cli("audit")
    assert "stale" not in changed.file.read_text()


def test_a_shallow_clone_keeps_the_marks_that_it_cannot_check(changed, scratch_home):
    staleness.audit(changed.notebook, True)
    changed.commit()
    changed.git("clone", "-q", "--depth=1", changed.root.as_uri(), str(scratch_home / "shallow"))
    staleness.audit(Notebook.around(scratch_home / "shallow"), True)
    assert (scratch_home / "shallow/JEVMEM.md").read_bytes() == changed.file.read_bytes()


def test_a_folder_without_history_is_told_so(tmp_path):
    with pytest.raises(JevwatchError, match="no git history"):
        staleness.audit(Notebook.around(tmp_path), False)
