"""The quick way to decode a body gives what the careful way does."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tensided.core.refusals import Refusal
from tensided.wire import decoding

ATOMS = ["null", "true", "NaN", "-Infinity", "1e999", "-0", "-0.0", "0.1", "1E2", "9" * 30, "01"]
TEXTS = ['"a"', '"b"', '"null"', '"é"', '"\x7f"', '"\x00"', r'"\u0000"', r'"\ud800"', r'"\""']
texts = st.sampled_from(TEXTS)


def containers(inner):
    fields = st.lists(st.tuples(texts, inner).map(" : ".join), max_size=3)
    lists = st.lists(inner, max_size=3)
    return fields.map(",".join).map("{{{}}}".format) | lists.map(",".join).map("[{}]".format)


def outcome(read, given):
    try:
        return repr(read(given))
    except Refusal as refusal:
        return refusal.code, refusal.detail


@given(st.recursive(st.sampled_from(ATOMS) | texts, containers))
@example("[" * 32 + "]" * 32)
@example("[" * 33 + "]" * 33)
@example('{"a": 1, "a": 1}')
@example('{"a": [1,]}')
@example("9" * 1001)
def test_any_body_is_read_or_refused_as_its_text_is(text):
    assert outcome(decoding.decode, text.encode()) == outcome(decoding.parse, text)


@pytest.mark.parametrize("raw", [b'"\xed\xa0\x80"', b'"\xff"', b'{"\xc0\x80": 1}'])
def test_bytes_that_are_not_text_are_refused(raw):
    assert outcome(decoding.decode, raw)[0] == "bad_json"
