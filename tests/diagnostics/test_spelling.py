import pytest

from bicepvm.diagnostics.spelling import close_matches, did_you_mean


@pytest.mark.parametrize(
    ("word", "candidates", "matches"),
    [
        ("prot", ["port", "host"], ["port"]),
        ("batchSize", ["batch_size"], ["batch_size"]),
        ("discriptoin", ["description"], ["description"]),
        ("pert", ["port", "Pert"], ["Pert"]),
        ("ab", ["ac"], []),
        ("pxxt", ["port"], []),
        ("port", ["port"], []),
        ("port1", ["port2", "port3", "port4", "port5"], ["port2", "port3", "port4"]),
    ],
)
def test_close_matches(word, candidates, matches):
    assert close_matches(word, candidates) == matches


def test_did_you_mean():
    assert did_you_mean([]) == ""
    assert did_you_mean(["a", "b", "c"]) == " Did you mean 'a', 'b' or 'c'?"
