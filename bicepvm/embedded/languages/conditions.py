"""Conditions: Go's expr, with the habits of Painless that the product's docs show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.embedded.languages.condition_tokens import (
    END,
    NAME,
    NUMBER,
    REGEX,
    STRING,
    BeyondUsError,
    Token,
    tokenize,
)
from bicepvm.embedded.languages.problem import LanguageError

_NEGATABLE = ("in", "contains", "matches", "startsWith", "endsWith")
_COMPARING = ("==", "!=", "<", "<=", ">", ">=", "===", "!==", "=~", "==~")
# As in expr: the higher binds tighter.
_BINARY = {
    **dict.fromkeys(("|", "&"), 5),
    **dict.fromkeys(("or", "||"), 10),
    **dict.fromkeys(("and", "&&"), 15),
    **dict.fromkeys((*_COMPARING, *_NEGATABLE, "notcontains", "instanceof"), 20),
    "..": 25,
    **dict.fromkeys(("+", "-"), 30),
    **dict.fromkeys(("*", "/", "%"), 60),
    **dict.fromkeys(("**", "^"), 100),
    **dict.fromkeys(("??", "?:"), 500),
}
_UNARY = {"!": 50, "not": 50, "-": 90, "+": 90}
_SPELLINGS = {"or": "||", "and": "&&", "not": "!", "^": "**"}
_CONSTANTS = {"true": True, "false": False, "null": None, "nil": None}
_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True))
_ESCAPE = r"(?s)\\(u[\da-fA-F]{4}|.)"
_WORD_HINTS = {
    "is": "Compare with == null or != null.",
    "like": "Write contains or matches.",
    "and": "Write it in lower case, or as &&.",
    "or": "Write it in lower case, or as ||.",
}
_MOST_TOKENS = 2_000
_DEEPEST = 60


class Node(NamedTuple):
    """A part of a condition. `kind` is an operator, or one of the words below.

    `constant`, `name` and `call` have a `value`. `.` and `?.` have an object and a key. `method`
    has its name as `value`, and its object first. `opaque` can be read, but has no known meaning.
    """

    kind: str
    start: int
    end: int
    operands: tuple["Node", ...] = ()
    value: str | int | float | bool | None = None

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.operands


def parse_condition(text: str) -> Node:
    """Raises `LanguageError` for a mistake, and `BeyondUsError` if it may or may not be one."""
    tokens = tokenize(text)
    if len(tokens) > _MOST_TOKENS:
        raise BeyondUsError
    return _Parser(tokens).whole()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._at, self._depth = tokens, 0, 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _advance(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _eat(self, text: str) -> bool:
        if self._next.text != text:
            return False
        self._at += 1
        return True

    def _node(self, kind: str, start: int, *operands: Node, value: str | None = None) -> Node:
        return Node(kind, start, self._tokens[self._at - 1].end, operands, value)

    def whole(self) -> Node:
        first = self._next
        if first.text == "if" and self._tokens[1].text == "(":
            raise LanguageError("Write the condition alone, without the word if.", *first[2:])
        if first.text in ("return", "let", "def") and self._tokens[1].kind != END:
            raise BeyondUsError
        node = self._expression()
        if self._eat(";") and self._next.kind != END:
            raise BeyondUsError
        if self._next.kind != END:
            raise self._unexpected()
        return node

    def _unexpected(self) -> LanguageError:
        token, before = self._next, self._tokens[self._at - 1]
        word, meant = token.text.lower(), ""
        if token.text in (")", "]"):
            message = f"This {token.text} closes nothing."
        elif token.text == ":":
            message = "A : does not compare. Write == and put text in quotes."
        elif before.text in ("eq", "ne", "gt", "ge", "lt", "le"):
            message, token = "Compare with ==, !=, <, <=, > or >=.", before
        elif token.kind == NAME and word in _WORD_HINTS:
            message, meant = _WORD_HINTS[word], {"and": "&&", "or": "||"}.get(word, "")
        else:
            message = "An operator or a comma is missing before this, or the quotes around text."
        return LanguageError(message, token.start, token.end, meant)

    def _expression(self) -> Node:
        condition = self._binary(0)
        question = self._next
        if not self._eat("?"):
            return condition
        chosen = self._expression()
        if not self._eat(":"):
            message = "This ? has no : after it. To read a field that may be missing, write ?."
            raise LanguageError(message, question.start, question.end)
        return self._node("?", condition.start, condition, chosen, self._expression())

    def _binary(self, loosest: int) -> Node:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise BeyondUsError
        left = self._operand()
        while True:
            is_negated = self._next.text in ("not", "!")
            operator = self._tokens[self._at + is_negated].text
            binding = _BINARY.get(operator, -1)
            if binding < loosest or (is_negated and operator not in _NEGATABLE):
                break
            self._at += 1 + is_negated
            kind = _SPELLINGS.get(operator, operator)
            right = self._binary(binding if kind == "**" else binding + 1)
            left = self._node(kind, left.start, left, right)
            if is_negated:
                left = self._node("!", left.start, left)
        self._depth -= 1
        return left

    def _operand(self) -> Node:
        if self._next.text not in _UNARY:
            return self._postfixed(self._primary())
        sign = self._advance()
        kind = _SPELLINGS.get(sign.text, sign.text)
        return self._node(kind, sign.start, self._binary(_UNARY[sign.text]))

    def _primary(self) -> Node:
        token, before = self._next, self._tokens[self._at - 1]
        if token.text in (".", "new"):
            raise BeyondUsError
        if token.kind == END:
            raise LanguageError("A value is missing after this.", before.start, before.end)
        self._at += 1
        if token.text == "(":
            items = self._items(token, ")")
            if self._eat("->"):
                return self._node("opaque", token.start, self._expression())
            if len(items) != 1:
                raise LanguageError("A list is written in [ ].", token.start, token.end)
            return self._node("group", token.start, *items)
        if token.text == "[":
            return self._node("list", token.start, *self._items(token, "]"))
        if token.kind in (NUMBER, STRING, REGEX):
            return _constant(token)
        if token.kind != NAME:
            raise LanguageError("A value is missing before this.", token.start, token.end)
        if token.text in _CONSTANTS:
            return Node("constant", token.start, token.end, value=_CONSTANTS[token.text])
        if self._eat("->"):
            return self._node("opaque", token.start, self._expression())
        if self._next.text == "(":
            arguments = self._items(self._advance(), ")")
            return self._node("call", token.start, *arguments, value=token.text)
        return self._node("name", token.start, value=token.text)

    def _items(self, opening: Token, closing: str) -> list[Node]:
        items: list[Node] = []
        while not self._eat(closing):
            if self._next.kind == END or (items and self._next.text in (")", "]")):
                message = f"This {opening.text} is never closed."
                raise LanguageError(message, opening.start, opening.end)
            if self._next.text == ":" and closing == "]":
                raise BeyondUsError
            if items and not self._eat(","):
                raise self._unexpected()
            if self._next.text != closing:
                items.append(self._expression())
        return items

    def _postfixed(self, node: Node) -> Node:
        while (sign := self._next).text in (".", "?.", "["):
            self._at += 1
            kind = "?." if sign.text == "?." else "."
            if sign.text == "[" or (kind == "?." and self._eat("[")):
                keys = self._items(self._tokens[self._at - 1], "]")
                node = self._node(kind if len(keys) == 1 else "opaque", node.start, node, *keys)
                continue
            if self._next.kind == NUMBER:
                raise BeyondUsError
            if self._next.kind != NAME:
                raise LanguageError("A name is missing after this dot.", sign.start, sign.end)
            name = self._advance()
            key = Node("constant", name.start, name.end, value=name.text)
            if self._next.text == "(":
                arguments = self._items(self._advance(), ")")
                holder = self._node("optional", node.start, node) if kind == "?." else node
                node = self._node("method", node.start, holder, *arguments, value=name.text)
            else:
                node = self._node(kind, node.start, node, key)
        return node


def _constant(token: Token) -> Node:
    text, opaque = token.text, Node("opaque", token.start, token.end)
    value: str | int | float = text[1:-1]
    if token.kind == REGEX:
        return opaque
    if token.kind == NUMBER:
        try:
            value = int(text, 0) if re.fullmatch(r"[\d_]{1,19}|0[xXbo].+", text) else float(text)
        except ValueError:
            return opaque
    elif not text.startswith("`"):
        # expr refuses any other escape, unless the product rewrites it first.
        if any(len(each) == 1 and each not in _ESCAPES for each in re.findall(_ESCAPE, text)):
            return opaque
        value = re.sub(_ESCAPE, _unescaped, text[1:-1])
    return Node("constant", token.start, token.end, value=value)


def _unescaped(escape: re.Match[str]) -> str:
    return _ESCAPES.get(escape[1]) or chr(int(escape[1][1:], 16))
