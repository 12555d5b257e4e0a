"""Snippets that fill in what is expected at a place."""

from collections.abc import Iterable
from itertools import count

from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import escaped
from bicepvm.ide.completion.names import reference_items
from bicepvm.model import kinds
from bicepvm.model.strings import key_text, literal_text
from bicepvm.typecheck.expected import Expected

_DEEPEST = 5
# Not required, but a resource is of little use without them.
_USUAL = ("content", "pattern", "text", "schemaText")


def wanted_members(members: Iterable[Expected]) -> list[Expected]:
    """The members that a snippet writes out."""
    return [each for each in members if each.required or (each.is_document and each.name in _USUAL)]


def _indented(text: str) -> str:
    return "\n".join(f"\t{line}" for line in text.split("\n"))


class SnippetBuilder:
    """Builds one snippet, and numbers its tab stops."""

    def __init__(self, context: CompletionContext) -> None:
        self._context = context
        self._stops = count(1)

    def stop(self, default: str = "") -> str:
        """The next tab stop."""
        number = next(self._stops)
        return f"${{{number}:{escaped(default)}}}" if default else f"${number}"

    def entries(self, members: list[Expected], depth: int = 0) -> str:
        return "\n".join(f"{escaped(key_text(m.name))}: {self.value(m, depth)}" for m in members)

    def value(self, expected: Expected, depth: int = 0) -> str:
        """The least value that is expected, with a tab stop for each choice."""
        kind = expected.kinds & ~kinds.NULL
        if expected.ids_of or expected.symbols_of:
            first = next(reference_items(self._context, expected), None)
            return self.stop(first.label if first else "")
        if expected.secret or depth >= _DEEPEST:
            return self.stop()
        if expected.values:
            return self._choice(expected)
        if kind == kinds.OBJECT:
            return f"{{\n{_indented(self._inside(expected, depth + 1))}\n}}"
        if kind == kinds.ARRAY:
            item = expected.item()
            if item.kinds != kinds.OBJECT:
                return f"[{self.stop()}]"
            items = "\n".join(self.value(item, depth + 1) for _ in range(expected.fewest_items))
            return f"[\n{_indented(items)}\n]"
        if kind == kinds.STRING:
            # On one line: the editor would indent further lines, and so change the text.
            return f"'''{self.stop()}'''" if expected.is_document else f"'{self.stop()}'"
        if kind == kinds.BOOL:
            return f"${{{next(self._stops)}|true,false|}}"
        return self.stop(str(expected.default) if isinstance(expected.default, int) else "")

    def _inside(self, expected: Expected, depth: int) -> str:
        members = expected.members(None)
        wanted = wanted_members(members)
        # A type's settings come last: what they are depends on the type chosen above them.
        if any(each.name == "type" for each in wanted):
            wanted += [each for each in members if each.name == "properties" and not each.required]
        return self.entries(wanted, depth) or self.stop()

    def _choice(self, expected: Expected) -> str:
        values = sorted(expected.values, key=lambda each: each != expected.default)
        texts = [literal_text(each) for each in values]
        if len(texts) == 1:
            return escaped(texts[0])
        if any(character in text for text in texts for character in ",|\\$}"):
            return self.stop(texts[0])
        return f"${{{next(self._stops)}|{','.join(texts)}|}}"
