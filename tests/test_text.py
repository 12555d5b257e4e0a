import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bicepvm
from bicepvm.text import NotTextError, Source, count_of, decode, line_ending, listing, shorten

TEXT = "var a = 'é😀'\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_picks_the_encoding(encoding):
    assert decode(f"\ufeff{TEXT}".encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_text_that_starts_in_ascii_needs_no_mark(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("text", "ending"), [("a", "\n"), ("a\r\nb\n", "\r\n"), ("a\nb\r\n", "\n"), ("a\rb", "\r")]
)
def test_the_first_line_gives_the_line_ending(text, ending):
    assert line_ending(text) == ending


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (TEXT.encode("utf-16")[:-1], "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary"),
        ("\nvar a = 'é'".encode("cp1252"), "line 2"),
    ],
)
def test_what_is_not_text_is_named(data, reason, tmp_path):
    with pytest.raises(NotTextError, match=reason):
        decode(data)
    (tmp_path / "main.bicep").write_bytes(data)
    (error,) = bicepvm.check_file(tmp_path / "main.bicep")
    assert error.code == "BCP001"
    assert reason in error.message


def test_lines_end_only_at_cr_and_lf():
    source = Source("a\r\nb\rc\u2028\x0cd\n")
    lines = [source.text[slice(*source.line_span(line))] for line in range(4)]
    assert lines == ["a", "b", "c\u2028\x0cd", ""]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("aé😀\t\n"), st.lists(st.integers(0, 30)))
def test_positions_count_utf16_units_in_any_order_of_asking(text, offsets):
    source = Source(text)
    for offset in offsets:
        lines = text[:offset].split("\n")
        units = len(lines[-1].encode("utf-16-le")) // 2
        assert source.position(min(offset, len(text))) == (len(lines) - 1, units)


def test_wording():
    assert [listing(list(each)) for each in ("", "a", "abc")] == ["", "a", "a, b and c"]
    assert [count_of(each, "item") for each in (1, 1200)] == ["1 item", "1,200 items"]
    assert [shorten(each, 3) for each in ("abc", "abcd")] == ["abc", "ab…"]
