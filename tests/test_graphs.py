from hypothesis import given, settings
from hypothesis import strategies as st

from bicepvm.graphs import components, reachable, shortest_path

VERTICES = range(7)


@settings(derandomize=True, database=None, deadline=None)
@given(st.tuples(*(st.lists(st.sampled_from(VERTICES), max_size=3) for _ in VERTICES)))
def test_components_are_the_cycles_and_follow_what_they_lead_to(edges):
    found = components(VERTICES, edges.__getitem__)
    assert sorted(vertex for each in found for vertex in each) == list(VERTICES)
    rank = {vertex: index for index, each in enumerate(found) for vertex in each}
    reach = [set(reachable([each], edges.__getitem__)) for each in VERTICES]
    for start in VERTICES:
        for goal in reach[start]:
            assert rank[goal] <= rank[start]
            assert (rank[goal] == rank[start]) == (start in reach[goal])


def test_unrelated_vertices_keep_their_order():
    assert components("cab", lambda _: ()) == [["c"], ["a"], ["b"]]


def test_a_long_chain_needs_no_recursion():
    assert len(components([50_000], lambda n: [n - 1] if n else [])) == 50_001


def test_nearest_first_and_shortest_path():
    edges = {"a": "bc", "b": "e", "c": "d", "d": "a", "e": "d"}
    assert list(reachable("aa", edges.get)) == list("abced")
    assert shortest_path("a", "d", edges.get, edges) == list("acd")
