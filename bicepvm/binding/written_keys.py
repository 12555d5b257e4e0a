"""Finds a property in an object as it is written."""

from bicepvm.binding.symbols import Bindings
from bicepvm.model.strings import upper
from bicepvm.syntax.tree import ObjectLiteral, Property


def properties_named(bindings: Bindings, node: ObjectLiteral, key: str) -> list[Property]:
    """Ignores case. There are several only where the key is written twice."""
    # Kept, as each key of a large object may be searched for.
    indexes = bindings.key_indexes
    if node not in indexes:
        index: dict[str, list[Property]] = {}
        for each in node.properties:
            if each.name is not None:
                index.setdefault(upper(each.name), []).append(each)
        # Only once it is whole: the language server may interrupt this, and ask too.
        indexes[node] = index
    return indexes[node].get(upper(key), [])
