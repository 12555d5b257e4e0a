import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bicepvm.model.budget import Budget, EvaluationError, TooLargeError
from bicepvm.model.equality import equal, identity
from bicepvm.model.paths import path_text
from bicepvm.model.plain import from_plain, to_plain
from bicepvm.model.values import Array, Object, check_size, conceal, reveal_all, unfold

DATA = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | st.sampled_from(["a", "A", ""]),
    lambda part: st.lists(part, max_size=2) | st.dictionaries(st.sampled_from("xy"), part),
    max_leaves=4,
)
QUICK = settings(derandomize=True, max_examples=100, database=None, deadline=None)


@QUICK
@given(DATA, DATA)
def test_identity_agrees_with_equality(left, right):
    a, b, budget = from_plain(left), from_plain(right), Budget()
    assert equal(a, b, budget) == (identity(a, budget) == identity(b, budget))


@QUICK
@given(DATA)
def test_concealing_loses_nothing(data):
    assert to_plain(reveal_all(unfold(conceal(from_plain(data))))) == data


@pytest.mark.parametrize("data", [2**63, float("nan"), {1: 2}, {"a": 1, "A": 2}, b"x", {1}])
def test_data_that_no_template_can_hold(data):
    with pytest.raises(EvaluationError):
        from_plain(data)


def test_a_secret_does_not_print():
    value = Object({"key": conceal("made-up")})
    assert "made-up" not in f"{value!r} {to_plain(value)}"


def test_shared_parts_count_each_time_but_are_walked_once():
    value = Array([conceal("ab")])
    for _ in range(40):
        value = Array([value, value])
    assert value.characters == 2**41
    assert reveal_all(value).marks == 0
    with pytest.raises(TooLargeError):
        check_size(value)


def test_path_text():
    assert path_text(("ports", 0, "a.b", "null")) == "ports[0]['a.b']['null']"
