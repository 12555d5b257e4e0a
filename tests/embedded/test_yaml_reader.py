import pytest

from bicepvm.embedded.yaml_reader import Cause, read_yaml


def test_aliases_are_not_expanded():
    levels = (f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(80))
    (root,) = read_yaml("a0: &a0 x\n" + "\n".join(levels))
    assert [each.parts for each in root.get("a80").parts] == [[], []]
    assert root.get("a80").parts[0].anchored is root.get("a79")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_node_knows_its_text(mark):
    text = mark + "a:\n  - 'é'\n  - b\n# note\nc: [1, 2]\n"
    (root,) = read_yaml(text)
    written = [text[value.start : value.end] for _, value in root.entries()]
    assert written == ["- 'é'\n  - b", "[1, 2]"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: \x07", Cause.CONTROL_CHARACTER),
        ("a: *b", Cause.UNKNOWN_ALIAS),
        ("[" * 5000, Cause.TOO_DEEP),
        ("a: b: c", Cause.SYNTAX),
    ],
    ids=["control", "alias", "deep", "syntax"],
)
def test_unreadable_text_has_a_cause(text, cause):
    assert read_yaml(text).cause is cause
