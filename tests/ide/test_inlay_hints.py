import pytest

from bicepvm.ide.inlay_hints import InlayHint, inlay_hints
from bicepvm.text import Span
from tests.ide.fixtures import document_of, resource


def loop(head):
    return resource("name: 'd${i}'", head=f"[for i in {head} ", foot="]")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (loop("range(0, 5):"), ["5 resources", "= 'd0', 'd1', 'd2', …"]),
        (loop("range(0, 5): if (i == 3)"), ["1 resource", "= 'd3'"]),
        (loop("[]:"), ["0 resources"]),
        (
            "param n int = 1\n" + loop("range(0, n):"),
            ["1 resource (with defaults)", "= 'd0' (with defaults)"],
        ),
        ("param n int\n" + loop("range(0, n):"), []),
        ("param b bool\n" + loop("[1]: if (b)"), []),
        ("param b bool\n" + resource("name: 'd${1}'", head="if (b) "), ["= 'd1'"]),
        (resource("name: 'plain'"), []),
    ],
)
def test_labels(text, labels):
    assert [each.label for each in inlay_hints(document_of(text), Span(0, len(text)))] == labels


def test_only_within_the_span():
    text = loop("[1]:")
    assert inlay_hints(document_of(text), Span(0, 20)) == [InlayHint(10, "1 resource")]
