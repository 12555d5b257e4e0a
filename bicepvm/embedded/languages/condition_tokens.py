"""The words and signs of a condition."""

import re
from typing import NamedTuple

from bicepvm.embedded.languages.problem import LanguageError

NAME, NUMBER, STRING, SIGN, REGEX, END = "name", "number", "string", "sign", "regex", "end"
_TOKEN = (
    r"(?s)(?P<name>(?:[^\W\d]|[$@])[\w$@#]*)"
    r"|(?P<number>0[xX][\da-fA-F_]+|0[bo][0-7_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?[LFDlfd]?\b)"
    r"""|(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*`)"""
    r"|(?P<sign>===|!==|==~|=~|==|!=|<=|>=|&&|\|\||\?\?|\?\.|\?:|\.\.|\*\*|->|[-+*/%^<>!?:.,()\[\]|&;])"
)
# What people write who know another language, with the advice and what to write instead.
_HABITS = (
    (r"= =", "Write == without a space.", "=="),
    (r"! =", "Write != without a space.", "!="),
    (r"=>", "Greater or equal is written >=.", ">="),
    (r"=<", "Less or equal is written <=.", "<="),
    (r"<>", "Not equal is written !=.", "!="),
    (r"=(?![=~])", "A single = does not compare. Write ==.", "=="),
    (r"\d+\.\d+\.\d+(?:\.\d+)?(?:/\d+)?", "An address or a version is text. Put it in quotes.", ""),
    (r"[\u2018\u2019\u201c\u201d]", "This is a typographic quote. Write a plain one.", ""),
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class BeyondUsError(Exception):
    """A condition has syntax that expr has and we do not read, so nothing can be said of it."""


def tokenize(text: str) -> list[Token]:
    """The last is `END`. Raises `LanguageError` or `BeyondUsError`."""
    tokens: list[Token] = []
    habits = re.compile("|".join(f"({each})" for each, _, _ in _HABITS))
    at = 0
    while word := re.compile(r"\S").search(text, at):
        at = word.start()
        is_after_match = bool(tokens) and tokens[-1].text in ("=~", "==~")
        if is_after_match and (found := re.compile(r"/(?:[^/\\]|\\.)*+/[a-z]*").match(text, at)):
            kind = REGEX
        elif text.startswith(("{", "#", "//", "/*"), at):
            raise BeyondUsError
        elif habit := habits.match(text, at):
            if re.search(r"\b(?:let|def)\s", text[:at]):
                raise BeyondUsError
            _, advice, meant = _HABITS[(habit.lastindex or 1) - 1]
            raise LanguageError(advice, *habit.span(), meant)
        elif found := re.compile(_TOKEN).match(text, at):
            kind = found.lastgroup or SIGN
        elif word[0] in "'\"`":
            raise LanguageError("This string is never closed.", at, at + 1)
        else:
            raise LanguageError("This cannot stand in a condition outside quotes.", at, at + 1)
        tokens.append(Token(kind, found[0], at, found.end()))
        at = found.end()
    return [*tokens, Token(END, "", len(text), len(text))]
