"""JSON as ARM reads and writes it.

The standard library's parser does not serve: ARM also accepts single quotes, bare keys, trailing
commas and comments, and the work must be charged to a budget.
"""

import math
import re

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
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(\.[0-9]++)?([eE][+-]?[0-9]++)?")
_WORDS = {"true": True, "false": False, "null": None}
_UNESCAPED = dict(zip("\"'\\/bfnrt", "\"'\\/\b\f\n\r\t", strict=True))
_ESCAPED = {
    **{code: f"\\u{code:04x}" for code in (*range(0x20), 0x85, 0x2028, 0x2029)},
    **{ord(_UNESCAPED[letter]): f"\\{letter}" for letter in '"\\bfnrt'},
}


class JsonError(EvaluationError):
    """A mistake in JSON, at `offset`. It never quotes the text, which may hold secrets."""

    def __init__(self, problem: str, text: str, offset: int) -> None:
        line = text.count("\n", 0, offset) + 1
        column = offset - text.rfind("\n", 0, offset)
        problem += lookalike_advice(text[offset : offset + 1])
        super().__init__(f"The JSON is not valid at line {line}, column {column}. {problem}")
        self.problem = problem
        self.offset = offset


def parse_json(text: str, budget: Budget) -> Value:
    """The value of a JSON text. Of two keys that are equal ignoring case, the later is kept."""
    budget.spend(len(text) // 8)
    return _Reader(text, budget).document()


def _checked_text(text: str) -> str:
    return within_string_limit(well_formed(text))


class _Reader:
    """A recursive-descent parser. A method starts on its first token and ends on its last."""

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
        match = next(self._tokens)
        self._token, self._offset = match[1], match.start(1)
        return self._token

    def _error(self, problem: str, distance: int = 0) -> JsonError:
        return JsonError(problem, self._text, self._offset + distance)

    def _expected(self, wanted: str) -> JsonError:
        if self._text.startswith("/*", self._offset):
            return self._error("The comment is never closed.")
        if not self._token:
            return self._error(f"Expected {wanted}, but the text ends.")
        return self._error(f"Expected {wanted}.")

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
        number = _NUMBER.fullmatch(token)
        if number is None:
            raise self._expected("a quoted string, a number, true, false, null, '[' or '{'")
        if not number.lastindex:
            # Twenty digits are already out of range, and Python refuses to read thousands.
            return within_int_range(int(token[:21]))
        if not math.isfinite(float(token)):
            raise self._error("The number is too large.")
        return float(token)

    def _array(self, depth: int) -> Array:
        self._budget.spend(2)
        items = []
        while self._advance() != "]":
            self._budget.spend(1)
            items.append(self._value(depth))
            if self._closes("]"):
                break
        return Array(items)

    def _object(self, depth: int) -> Object:
        self._budget.spend(2)
        by_folded_key: dict[str, tuple[str, Value]] = {}
        while self._advance() != "}":
            self._budget.spend(2)
            key = self._key()
            if self._advance() != ":":
                raise self._expected("':' after the key")
            self._advance()
            by_folded_key.pop(upper(key), None)
            by_folded_key[upper(key)] = (key, self._value(depth))
            if self._closes("}"):
                break
        return Object(dict(by_folded_key.values()))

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
    """The JSON of a known, revealed value, without white space and in its own key order."""
    pieces: list[str] = []
    quoted_length = 0

    def write(part: Value) -> None:
        nonlocal quoted_length
        if isinstance(part, str):
            if not part.isprintable() or '"' in part or "\\" in part:
                budget.spend(1 + len(part) // 12)
                part = part.translate(_ESCAPED)
            # One long string may be repeated thousands of times, so stop as soon as it is too much.
            quoted_length += len(part)
            if quoted_length > limits.STRING_BYTES:
                budget.reserve_text(quoted_length)
            pieces.append(f'"{part}"')
        elif isinstance(part, Array):
            budget.spend(1 + len(part.items))
            pieces.append("[")
            for index, item in enumerate(part.items):
                if index:
                    pieces.append(",")
                write(item)
            pieces.append("]")
        elif isinstance(part, Object):
            budget.spend(1 + 2 * len(part.entries))
            pieces.append("{")
            for index, (key, item) in enumerate(part.entries.items()):
                if index:
                    pieces.append(",")
                write(key)
                pieces.append(":")
                write(item)
            pieces.append("}")
        elif isinstance(part, float):
            budget.spend(4)
            text = decimal_text(part)
            pieces.append(text if "." in text or "E" in text else f"{text}.0")
        else:
            pieces.append("null" if part is None else str(part).lower())

    write(value)
    return budget.join(pieces)
