"""Parses the strings of a template that are expressions.

expression = (string | integer | call) {"." name | "[" expression "]"}
call       = [name "."] name "(" [expression {"," expression}] ")"

No message quotes an expression, which may hold a secret.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from bicepvm import limits
from bicepvm.model.budget import EvaluationError, within_int_range
from bicepvm.text import lookalike_advice

_TOKEN = re.compile(r"\s*+('(?:[^']++|'')*+'|-?[0-9]++(?!\w)|[\w$#]++|.?)", re.DOTALL)
_NAME = re.compile(r"[\w$#]+")
_INTEGER = re.compile(r"-?[0-9]+")


@dataclass(frozen=True, slots=True)
class Call:
    """A call of a function. `key` is the name in lower case."""

    name: str
    key: str
    arguments: list["Expression"]


@dataclass(frozen=True, slots=True)
class Access:
    """A value with the keys and indexes that are read from it."""

    base: "Expression"
    steps: list["Expression"]


Expression: TypeAlias = str | int | Call | Access


def is_bracketed(text: str) -> bool:
    """Whether the text does not stand for itself: it is an expression, or starts with `[[`."""
    return text[:1] == "[" and text[-1] == "]"


def escaped(text: str) -> str:
    return f"[{text}" if is_bracketed(text) else text


def parse_expression(text: str) -> Expression:
    """The tree of a text that `is_bracketed`."""
    return text[1:] if text[1] == "[" else _Parser(text).whole()


def calls_in(expression: Expression) -> Iterator[Call]:
    pending = [expression]
    while pending:
        each = pending.pop()
        if isinstance(each, Call):
            yield each
            pending += each.arguments
        elif isinstance(each, Access):
            pending += (each.base, *each.steps)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.finditer(text, 1, len(text) - 1)
        self._token, self._offset = "", 0
        self._take()

    def whole(self) -> Expression:
        expression = self._expression(0)
        if self._token:
            raise self._expected("the end of the expression")
        return expression

    def _take(self) -> str:
        taken, match = self._token, next(self._tokens)
        self._token, self._offset = match[1], match.start(1)
        return taken

    def _eat(self, token: str) -> bool:
        if self._token != token:
            return False
        self._take()
        return True

    def _expect(self, token: str, wanted: str) -> None:
        if not self._eat(token):
            raise self._expected(wanted)

    def _expected(self, wanted: str, advice: str = "") -> EvaluationError:
        problem = f"Expected {wanted}{'' if self._token else ', but it ends'}.{advice}"
        if self._token == "'":
            problem = "This string is never closed."
        elif self._token == '"':
            problem = "Strings in an expression take single quotes."
        return EvaluationError(
            f"The expression is not valid at character {self._offset + 1}. {problem}"
            f"{lookalike_advice(self._token[:1])}"
        )

    def _name(self, wanted: str) -> str:
        if not _NAME.fullmatch(self._token):
            raise self._expected(wanted)
        return self._take()

    def _expression(self, depth: int) -> Expression:
        if depth > limits.EXPRESSION_DEPTH:
            raise EvaluationError(
                f"The expression nests more than {limits.EXPRESSION_DEPTH:,} levels deep."
            )
        base = self._operand(depth)
        steps: list[Expression] = []
        while self._token in (".", "["):
            if self._take() == ".":
                steps.append(self._name("a property's name"))
            else:
                steps.append(self._expression(depth + 1))
                self._expect("]", "']'")
        return Access(base, steps) if steps else base

    def _operand(self, depth: int) -> Expression:
        if len(self._token) > 1 and self._token[0] == "'":
            return self._take()[1:-1].replace("''", "'")
        if _INTEGER.fullmatch(self._token):
            sign = "-" if self._token[0] == "-" else ""
            digits = self._take().lstrip("-0")
            if self._token == ".":
                raise self._expected("an integer to end", " Write a decimal as in float('0.5').")
            # Twenty digits are already out of range, and Python refuses to read thousands.
            return within_int_range(int(f"{sign}0{digits[:20]}"))
        name = self._name("a function, a string or an integer")
        if self._eat("."):
            name += f".{self._name('the name of a function')}"
        if not self._eat("("):
            advice = " For text in brackets, start the string with '[['."
            if name.lower() in ("true", "false", "null"):
                advice = " The constants are written true(), false() and null()."
            raise self._expected("'('", advice)
        arguments = []
        if not self._eat(")"):
            arguments.append(self._expression(depth + 1))
            while self._eat(","):
                arguments.append(self._expression(depth + 1))
            self._expect(")", "',' or ')'")
        return Call(name, name.lower(), arguments)
