import json

from hypothesis import given
from hypothesis import strategies as st

from jevwatch.assist.wiring import json_text

words = st.text('ab,:{}[]"\\ \né', max_size=4)
values = st.recursive(
    st.none() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(words, values, max_size=4)
indents = st.sampled_from([None, 0, 2, "\t"])


@given(objects, indents, values)
def test_adding_a_value_and_dropping_it_gives_back_the_text(data, indent, value):
    text = json.dumps(data, indent=indent, ensure_ascii=False)
    changed = json_text.put(text, ("new", 0), value)
    assert json.loads(changed) == data | {"new": [value]}
    assert json_text.drop(changed, ("new",)) == text


@given(objects, indents, values)
def test_any_member_can_be_replaced_or_dropped(data, indent, value):
    text = json.dumps(data, indent=indent)
    for key in data:
        assert json.loads(json_text.put(text, (key,), value)) == data | {key: value}
        assert json.loads(json_text.drop(text, (key,))) == {k: v for k, v in data.items() if k != key}
