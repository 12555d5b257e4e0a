import random

import pytest

from bicepvm.cli.render.line_diff import LineMatcher


def changes(old, new):
    opcodes = LineMatcher(old, new).get_opcodes()
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in opcodes if tag != "equal"]


def test_a_long_text_shows_only_the_lines_that_changed():
    old = [f"row {n}" for n in range(5000)]
    new = ["first", *old[1:10], *old[11:], old[10]]
    assert changes(old, new) == [(["row 0"], ["first"]), (["row 10"], []), ([], ["row 10"])]


def test_a_long_text_of_repeated_lines_keeps_its_start_and_its_end():
    old = ["a", "b"] * 2000
    assert changes(old, [*old[:2000], "c", *old[2000:]]) == [([], ["c"])]


@pytest.mark.parametrize("seed", range(20))
def test_the_diff_turns_one_text_into_the_other(seed):
    chance = random.Random(seed)
    words = chance.choice([3, 300, 30_000])
    old = [str(chance.randrange(words)) for _ in range(800)]
    new = list(old)
    for _ in range(chance.randrange(60)):
        at = chance.randrange(len(new))
        new[at : at + chance.randrange(3)] = chance.sample(old, chance.randrange(3))
    rebuilt = []
    for tag, a, b, c, d in LineMatcher(old, new).get_opcodes():
        rebuilt += old[a:b] if tag == "equal" else new[c:d]
    assert rebuilt == new
