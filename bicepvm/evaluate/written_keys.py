"""Finds a property in an object as it is written."""

from weakref import WeakKeyDictionary

from bicepvm.binding.symbols import Bindings
from bicepvm.model.strings import upper
from bicepvm.syntax.tree import ObjectLiteral, Property

# Kept for as long as the file is, as each key of a large object may be searched for.
_indexes: WeakKeyDictionary[Bindings, dict[ObjectLiteral, dict[str, list[Property]]]]
_indexes = WeakKeyDictionary()


def properties_named(bindings: Bindings, node: ObjectLiteral, key: str) -> list[Property]:
    """Ignores case. There are several only where the key is written twice."""
    indexes = _indexes.setdefault(bindings, {})
    if node not in indexes:
        index = indexes[node] = {}
        for each in node.properties:
            if each.name is not None:
                index.setdefault(upper(each.name), []).append(each)
    return indexes[node].get(upper(key), [])
