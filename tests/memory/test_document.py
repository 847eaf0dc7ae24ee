from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevwatch.kinds import KINDS
from jevwatch.memory.document import Document
from jevwatch.memory.line import Memory, fit_text, parse, render

SAMPLE = (Path(__file__).parents[2] / "fixtures/JEVMEM.sample.md").read_bytes()
NEW = Memory("new001", "todo", "Paint the gangway.", "2026-12-01T00:00:00.000Z", "0.90")
AS_SAVED = {
    "plain": SAMPLE,
    "crlf": SAMPLE.replace(b"\n", b"\r\n"),
    "bom": b"\xef\xbb\xbf" + SAMPLE,
    "no final newline": SAMPLE.rstrip(),
    "latin-1 in the header": SAMPLE.replace(b"Tidepool", b"Tidep\xf6\xf6l"),
}


def test_every_mark_of_the_sample_is_written_back_as_it_was_read():
    rows = [row for row in SAMPLE.decode().split("## Notes")[0].split("\n") if row.startswith("- [")]
    assert len(rows) == 15
    assert [render(parse(row)) for row in rows] == rows
    assert sum(parse(row).live for row in rows) == 11


@pytest.mark.parametrize("data", AS_SAVED.values(), ids=AS_SAVED)
def test_an_edit_changes_only_the_lines_concerned(data):
    document = Document(data)
    assert document.memories == Document(SAMPLE).memories
    document.add(NEW)
    document.replace(document.get("k9d4sw").superseded_by(NEW.id))
    before, after = data.splitlines(keepends=True), document.to_bytes().splitlines(keepends=True)
    changed = [row for row in after if row not in before]
    assert [row for row in after if row not in changed] == [row for row in before if b"<!-- id:k9d4sw" not in row]
    assert [parse(row.decode()).kind for row in changed] == ["superseded", "todo"]
    assert all(row.endswith(b"\r\n") == (b"\r\n" in data) for row in changed)


@pytest.mark.parametrize(
    "typed",
    ["- [dead-end] No SOAP.", "* [Dead End] No SOAP.", "  +  [ DEADEND ]  No   SOAP. ", "3. [dead-end]: No SOAP."],
)
def test_a_line_typed_by_hand_is_a_memory_with_a_steady_id(typed):
    memory = parse(typed)
    assert (memory.kind, memory.text, memory.live) == ("dead-end", "No SOAP.", True)
    assert memory.id == parse("- [dead-end] No SOAP.").id


@pytest.mark.parametrize(
    "text", ["- [idea] Kites.", "- [todo](https://example.com) link", "- [todo]", "```\n- [todo] x\n```"]
)
def test_other_text_is_not_a_memory(text):
    assert Document(text.encode()).memories == []


def test_another_tools_key_survives_a_mark():
    memory = parse("- [todo] Paint.  <!-- conf:0.50 colour:red id:abc123 ts:2026-01-01T00:00:00.000Z -->")
    assert "colour:red" in render(memory.retired_at(NEW.ts))


@pytest.mark.parametrize("order", [1, -1])
def test_of_a_repeated_id_the_dead_line_wins_and_a_write_folds_them(order):
    dead = NEW.retired_at(NEW.ts)
    document = Document("".join(render(memory) + "\n" for memory in [NEW, dead][::order]).encode())
    assert document.memories == [dead]
    assert document.to_bytes().decode() == render(dead) + "\n"


def test_a_copied_line_with_new_words_is_a_line_of_its_own():
    document = Document(f"{render(NEW)}\n{render(NEW._replace(text='Oil the winch.'))}\n".encode())
    assert [memory.text for memory in document.memories] == [NEW.text, "Oil the winch."]
    assert Document(document.to_bytes()).memories == document.memories


@given(
    st.sampled_from(KINDS),
    st.lists(
        st.sampled_from(["<!--", "-->", "-", ">", "[stale?]", "[bug]", " → id:abc", "\n", "\u200b", " ", "id:x", "a"])
    ).map("".join),
)
def test_no_text_can_forge_a_mark_or_another_line(kind, text):
    memory = NEW._replace(kind=kind, text=fit_text(text))
    assert Document(render(memory).encode()).memories == [memory]


@given(st.binary(max_size=200))
def test_any_bytes_are_kept(data):
    assert Document(data).to_bytes() == data
