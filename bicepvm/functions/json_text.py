"""JSON as ARM reads and writes it.

Reading also accepts single quotes, bare keys, trailing commas and comments.
"""

import math
import re
from collections.abc import Iterable
from itertools import accumulate

from bicepvm import limits
from bicepvm.functions.number_format import decimal_text
from bicepvm.model.budget import Budget, EvaluationError, within_int_range, within_string_limit
from bicepvm.model.strings import upper, well_formed
from bicepvm.model.values import Array, Object, Value
from bicepvm.text import lookalike_advice

TOKEN = r"""(?sx)
    (?: [^\S\x1c-\x1f]++ | //[^\r\n]*+ | /\*.*?\*/ )*+
    ( "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | [\w$.+-]++ | .? )
"""
_NUMBER = r"-?(?:0|[1-9][0-9]*+)(\.[0-9]++)?([eE][+-]?[0-9]++)?"
_ALL_BUT_BRACKETS = r'(?s)"(?:[^"\\]++|\\.)*+"?|[^][{}"]++'
_WORDS = {"true": True, "false": False, "null": None}
_UNESCAPED = dict(zip("\"'\\/bfnrt", "\"'\\/\b\f\n\r\t", strict=True))
_ESCAPED = {
    **{code: f"\\u{code:04x}" for code in (*range(0x20), 0x85, 0x2028, 0x2029)},
    **{ord(_UNESCAPED[letter]): f"\\{letter}" for letter in '"\\bfnrt'},
}
# A shorter text is read in less time than it takes to import `json`.
_WORTH_THE_STANDARD_PARSER = 512


class JsonError(EvaluationError):
    """Never quotes the text, which may hold secrets. `offset` indexes the Python string."""

    def __init__(self, problem: str, text: str, offset: int) -> None:
        line = text.count("\n", 0, offset) + 1
        column = offset - text.rfind("\n", 0, offset)
        problem += lookalike_advice(text[offset : offset + 1])
        super().__init__(f"The JSON is not valid at line {line}, column {column}. {problem}")
        self.problem = problem
        self.offset = offset


def parse_json(text: str, budget: Budget) -> Value:
    """Of two keys that are equal ignoring case, the later one is kept."""
    budget.spend(len(text) // 8)
    if len(text) >= _WORTH_THE_STANDARD_PARSER and not _nests_too_deeply(text):
        import json

        try:
            return _from_standard(json.loads(text, object_pairs_hook=tuple), budget)
        except (ValueError, EvaluationError):
            pass  # The reader either accepts the text or says where it is wrong.
    return _Reader(text, budget).document()


def _nests_too_deeply(text: str) -> bool:
    """Asked beforehand, as the standard parser recurses on the C stack."""
    if text.count("[") + text.count("{") <= limits.VALUE_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in re.sub(_ALL_BUT_BRACKETS, "", text))
    return max(accumulate(steps), default=0) > limits.VALUE_DEPTH


def _from_standard(data: object, budget: Budget) -> Value:
    if isinstance(data, str):
        return _checked_text(data)
    if isinstance(data, list):
        budget.spend(2 + len(data))
        return Array([_from_standard(item, budget) for item in data])
    if isinstance(data, tuple):
        budget.spend(2 + 2 * len(data))
        return _object((_checked_text(key), _from_standard(item, budget)) for key, item in data)
    if isinstance(data, int):
        return within_int_range(data)
    return _finite(data) if isinstance(data, float) else None


def _checked_text(text: str) -> str:
    return within_string_limit(well_formed(text))


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise EvaluationError("The number is too large.")
    return number


def _object(pairs: Iterable[tuple[str, Value]]) -> Object:
    by_folded_key: dict[str, tuple[str, Value]] = {}
    for pair in pairs:
        folded = upper(pair[0])
        by_folded_key.pop(folded, None)
        by_folded_key[folded] = pair
    return Object(dict(by_folded_key.values()))


class _Reader:
    """Each method starts on the first token of what it reads and ends on the last."""

    def __init__(self, text: str, budget: Budget) -> None:
        self._text = text
        self._budget = budget
        self._tokens = re.finditer(TOKEN, text)
        self._token = ""
        self._offset = 0

    def document(self) -> Value:
        self._advance()
        try:
            value = self._value(0)
        except JsonError:
            raise
        except EvaluationError as past_a_limit:
            raise self._error(str(past_a_limit)) from None
        if self._advance():
            raise self._expected("the end of the text")
        return value

    def _advance(self) -> str:
        self._budget.spend(2)
        match = next(self._tokens)
        self._token, self._offset = match[1], match.start(1)
        return self._token

    def _error(self, problem: str, distance: int = 0) -> JsonError:
        return JsonError(problem, self._text, self._offset + distance)

    def _expected(self, wanted: str) -> JsonError:
        if self._text.startswith("/*", self._offset):
            return self._error("The comment is never closed.")
        return self._error(f"Expected {wanted}{'' if self._token else ', but the text ends'}.")

    def _value(self, depth: int) -> Value:
        token = self._token
        if token.startswith(('"', "'")):
            return self._string()
        if token in ("[", "{"):
            if depth >= limits.VALUE_DEPTH:
                raise self._error(f"The value nests more than {limits.VALUE_DEPTH} levels deep.")
            return self._array(depth + 1) if token == "[" else self._object(depth + 1)
        if token in _WORDS:
            return _WORDS[token]
        number = re.fullmatch(_NUMBER, token)
        if number is None:
            raise self._expected("a quoted string, a number, true, false, null, '[' or '{'")
        # Twenty digits are already out of range, and Python refuses to read thousands.
        return _finite(float(token)) if number.lastindex else within_int_range(int(token[:21]))

    def _array(self, depth: int) -> Array:
        items = []
        while self._advance() != "]":
            items.append(self._value(depth))
            if self._closes("]"):
                break
        return Array(items)

    def _object(self, depth: int) -> Object:
        pairs = []
        while self._advance() != "}":
            key = self._key()
            if self._advance() != ":":
                raise self._expected("':' after the key")
            self._advance()
            pairs.append((key, self._value(depth)))
            if self._closes("}"):
                break
        return _object(pairs)

    def _closes(self, bracket: str) -> bool:
        if self._advance() not in (",", bracket):
            raise self._expected(f"',' or '{bracket}'")
        return self._token == bracket

    def _key(self) -> str:
        if self._token.startswith(('"', "'")):
            return self._string()
        if not re.fullmatch(r"[\w$]+", self._token):
            raise self._expected("a key or '}'")
        return _checked_text(self._token)

    def _string(self) -> str:
        if len(self._token) == 1:
            raise self._error("The string is never closed.")
        content = self._token[1:-1]
        if "\\" in content:
            self._budget.spend(content.count("\\"))
            content = re.sub(r"(?s)\\(u[0-9a-fA-F]{4}|.)", self._unescaped, content)
        return _checked_text(content)

    def _unescaped(self, escape: re.Match[str]) -> str:
        if len(escape[1]) > 1:
            return chr(int(escape[1][1:], 16))
        if escape[1] not in _UNESCAPED:
            raise self._error("Unknown escape. Double a backslash to keep it.", 1 + escape.start())
        return _UNESCAPED[escape[1]]


def compact_json(value: Value, budget: Budget) -> str:
    """A known, revealed value without any white space, its keys in their own order."""
    writer = _Writer(budget)
    writer.write(value)
    return budget.join(writer.pieces)


class _Writer:
    def __init__(self, budget: Budget) -> None:
        self.pieces: list[str] = []
        self._budget = budget
        self._quoted_length = 0

    def write(self, value: Value) -> None:
        pieces = self.pieces
        if isinstance(value, str):
            self._write_string(value)
        elif isinstance(value, Array):
            self._budget.spend(1 + len(value.items))
            pieces.append("[")
            for index, item in enumerate(value.items):
                if index:
                    pieces.append(",")
                self.write(item)
            pieces.append("]")
        elif isinstance(value, Object):
            self._budget.spend(1 + 2 * len(value.entries))
            pieces.append("{")
            for index, (key, item) in enumerate(value.entries.items()):
                if index:
                    pieces.append(",")
                self._write_string(key)
                pieces.append(":")
                self.write(item)
            pieces.append("}")
        elif isinstance(value, float):
            self._budget.spend(4)
            text = decimal_text(value)
            pieces.append(text if "." in text or "E" in text else f"{text}.0")
        else:
            pieces.append("null" if value is None else str(value).lower())

    def _write_string(self, text: str) -> None:
        if not text.isprintable() or '"' in text or "\\" in text:
            self._budget.spend(1 + len(text) // 12)
            text = text.translate(_ESCAPED)
        # One long string may be repeated thousands of times, so stop as soon as it is too much.
        self._quoted_length += len(text)
        if self._quoted_length > limits.STRING_BYTES:
            self._budget.reserve_text(self._quoted_length)
        self.pieces.append(f'"{text}"')
