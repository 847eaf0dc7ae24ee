"""The quick search agrees with the plain one."""

import pytest

from jevwatch_adapters.search import holds

MARK = b'{"timestamp":'


@pytest.mark.parametrize("length", [10, 5000, 2 << 20])
@pytest.mark.parametrize("filler", [b"x", b"\0", b'{"', b"\xff"])
def test_a_mark_is_found_only_inside_the_span(filler: bytes, length: int) -> None:
    text = filler * length
    chunk = MARK + text + MARK + text + MARK
    middle = len(MARK + text)
    assert holds(chunk, MARK, 1, middle + len(MARK))
    assert holds(chunk, MARK, middle, len(chunk) - 1)
    assert not holds(chunk, MARK, 1, middle + len(MARK) - 1)
    assert not holds(chunk, MARK, middle + 1, len(chunk) - 1)
