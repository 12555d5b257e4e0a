import os

from hypothesis import given, settings
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from bicepvm.project.ignore_patterns import Patterns, is_ignored, is_valid_pattern

ROOT = os.path.abspath("root")


def ignores(pattern, name):
    return is_ignored(os.path.join(ROOT, name), [Patterns(ROOT, (pattern,))])


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=8).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    joined("*", "*", "**", "a", "b", ".", "?", "[ab]", "[!a]", "/"), joined("a", "b", ".a", "a/b")
)
def test_matches_as_pathspec_does(pattern, name):
    if is_valid_pattern(pattern):
        assert ignores(pattern, name) == GitIgnoreSpec.from_lines([pattern]).match_file(name)
