"""Directed graphs, walked without recursion: a template may chain 20,000 declarations."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

Vertex = TypeVar("Vertex")
Successors = Callable[[Vertex], Iterable[Vertex]]


def components(vertices: Iterable[Vertex], successors: Successors[Vertex]) -> list[list[Vertex]]:
    """The strongly connected components (Tarjan's), each after all that it leads to.

    Otherwise they keep the order of `vertices`. One with several members is a cycle.
    """
    found: list[list[Vertex]] = []
    position: dict[Vertex, int] = {}  # On the stack, or -1 once in a component.
    stack: list[Vertex] = []
    for root in vertices:
        if root in position:
            continue
        position[root] = 0
        stack.append(root)
        path = [(root, iter(successors(root)))]
        lowest = [0]
        while path:
            vertex, pending = path[-1]
            for successor in pending:
                seen_at = position.get(successor)
                if seen_at is None:
                    position[successor] = len(stack)
                    lowest.append(len(stack))
                    stack.append(successor)
                    path.append((successor, iter(successors(successor))))
                    break
                if 0 <= seen_at < lowest[-1]:
                    lowest[-1] = seen_at
            else:
                path.pop()
                low = lowest.pop()
                if low == position[vertex]:
                    found.append(stack[low:])
                    del stack[low:]
                    for member in found[-1]:
                        position[member] = -1
                elif low < lowest[-1]:
                    lowest[-1] = low
    return found


def reachable(starts: Iterable[Vertex], successors: Successors[Vertex]) -> Iterator[Vertex]:
    """The starts and all that they lead to, each once, nearest first."""
    pending = deque(dict.fromkeys(starts))
    seen = set(pending)
    while pending:
        vertex = pending.popleft()
        yield vertex
        for successor in successors(vertex):
            if successor not in seen:
                seen.add(successor)
                pending.append(successor)


def shortest_path(
    start: Vertex, goal: Vertex, successors: Successors[Vertex], within: Collection[Vertex]
) -> list[Vertex]:
    """The vertices from start to goal, both included. Both must be in the component `within`."""
    came_from = {start: start}
    pending = deque([start])
    while goal not in came_from:
        vertex = pending.popleft()
        for successor in successors(vertex):
            if successor in within and successor not in came_from:
                came_from[successor] = vertex
                pending.append(successor)
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
