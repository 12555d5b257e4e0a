import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from bicepvm.text import COLUMN_ENCODINGS
from bicepvm_server.positions import Positions

texts = st.text("ab\r\né😀\u2028\ufeff\ud800", max_size=12)
encodings = st.sampled_from(list(COLUMN_ENCODINGS))
places = st.builds(types.Position, st.integers(0, 5), st.integers(0, 9))
ranges = st.builds(types.Range, places, places)
partial_changes = st.builds(types.TextDocumentContentChangePartial, ranges, texts)
whole_changes = st.builds(types.TextDocumentContentChangeWholeDocument, texts)
changes = st.lists(partial_changes | whole_changes, max_size=4)


@settings(derandomize=True, deadline=None)
@given(texts, encodings)
def test_every_offset_comes_back(text, encoding):
    positions = Positions(text, encoding)
    for offset in reversed(range(len(positions.text) + 1)):
        if not positions.text.startswith("\r\n", max(0, offset - 1), offset + 1):
            assert positions.offset(positions.position(offset)) == offset


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, encodings, changes)
def test_a_batch_equals_its_changes_in_turn(text, encoding, batch):
    in_turn = Positions(text, encoding)
    for change in batch:
        in_turn = in_turn.changed([change])
    assert Positions(text, encoding).changed(batch).text == in_turn.text


@pytest.mark.parametrize(
    ("line", "character", "offset"), [(0, 99, 2), (0, 2, 1), (1, 99, 5), (9, 0, 5)]
)
def test_a_position_that_is_not_there_is_the_nearest_before(line, character, offset):
    assert Positions("a😀\r\nb", "utf-16").offset(types.Position(line, character)) == offset
