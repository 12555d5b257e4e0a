"""The lexer, which turns text into tokens.

Runs of simple tokens are split by one regular expression, with no Python step for each token.
Comments, escapes, interpolation and mistakes end a run, and are taken one by one.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import accumulate
from sys import intern

from bicepvm.diagnostics import syntax_codes as codes
from bicepvm.diagnostics.finding import Edit, Finding, Fix, replacement
from bicepvm.syntax import tokens
from bicepvm.syntax.tokens import Tokens
from bicepvm.text import Span

_NAME_OR_NUMBER = r"[A-Za-z_][A-Za-z0-9_]*|[0-9]+(?:\.[0-9]+)*+"
_PLAIN_STRING = r"'(?!'')[^'\\$\r\n]*+'"
_OPERATOR = r"=[=~>]?|![=~]?|[<>]=?|&&|/(?![/*])"
_SIMPLE_TOKEN = re.compile(
    rf"({_NAME_OR_NUMBER}|[\r\n][\r\n \t]*|[(),;@\[\]{{}}+*%-]|::?|{_PLAIN_STRING}"
    rf"|\.(?:\.\.)?|\?\??|\|\|?|{_OPERATOR})"
)
# Text that is nothing but blanks and simple tokens. In a hole, braces and line breaks are not.
_CHARACTERS = r"A-Za-z0-9_ \t(),;@\[\]+*%:.?|-"
_RUN = re.compile(rf"(?:[{{}}\r\n{_CHARACTERS}]++|{_PLAIN_STRING}|{_OPERATOR})*+")
_RUN_IN_HOLE = re.compile(rf"(?:[{_CHARACTERS}]++|{_PLAIN_STRING}|{_OPERATOR})*+")
_LINE_COMMENT = re.compile(r"//[^\r\n]*")

_DOLLARS_AND_QUOTES = re.compile(r"(\${1,16})'''\r?\n?")
_STRING_TEXT = re.compile(r"(?:[^'\\$\r\n]++|\$(?!\{)|\\[^\r\n]?)*+")
_ESCAPE = r"\\(?:u\{([0-9a-fA-F]+)\}|.?)"
_ESCAPED = {"\\'": "'", "\\\\": "\\", "\\n": "\n", "\\r": "\r", "\\t": "\t", "\\$": "$"}
_FOREIGN_STRING = r'"((?:[^"\\\r\n]|\\.)*+)"|[‘’“”]([^‘’“”\'\r\n]*+)[‘’“”\']'
DIRECTIVE = r"#disable-next-line\b(?:[ \t]*+(?:[^\s/]|/(?![/*]))++)*+"
_HINTS = {
    "#": " Comments begin with //.",
    "&": " 'And' is written &&.",
    "$": " Interpolation works only inside a string, as in '${name}'.",
}


def tokenize(text: str, *, is_extended: bool = True) -> Tokens:
    """`is_extended`: `$'''` starts a string."""
    return _Lexer(text, is_extended).run()


def _kind_of(word: str) -> str:
    first = word[0]
    if first.isdigit():
        return tokens.DECIMAL if "." in word else tokens.INTEGER
    if first in "\r\n":
        return tokens.NEWLINE
    if first == "'":
        return tokens.STRING
    return tokens.NAME if first.isidentifier() else intern(word)


def _value_of(word: str) -> str:
    return word[1:-1] if word[0] == "'" else word.strip()


class _Memo(dict[str, str]):
    """A function's results by word. With `functools.cache`, lexing takes a sixth longer."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> str:
        return self.setdefault(word, self._compute(word))


class _Lexer:
    def __init__(self, text: str, is_extended: bool) -> None:
        self.text = text
        self._is_extended = is_extended
        self._kind_of, self._value_of = _Memo(_kind_of).__getitem__, _Memo(_value_of).__getitem__
        self.out = Tokens([], [], [], [], [], [])
        # One entry for each open `${`: how many braces are open inside it.
        self.holes: list[int] = []
        # For each depth of `holes`: how many dollars open a hole of that string, if it is `$'''`.
        self._dollars: dict[int, int] = {}

    def run(self) -> Tokens:
        position, end = self._simple_tokens(0), len(self.text)
        while position < end:
            position = self._simple_tokens(self._complex_token(position))
        if self.holes:
            self._unclosed_string(end, end, "}'")
        self._add(tokens.END, end, end)
        return self.out

    def _simple_tokens(self, start: int) -> int:
        """Take tokens up to the next complex one, and say where that is."""
        run = (_RUN_IN_HOLE if self.holes else _RUN).match(self.text, start)
        assert run is not None
        # Blanks and tokens in turn.
        pieces = _SIMPLE_TOKEN.split(run[0])
        if len(pieces) > 1:
            kinds, starts, ends, values, _, _ = self.out
            # Line breaks with only a comment between them are one token.
            follows_break = pieces[1][0] in "\r\n" and kinds and kinds[-1] == tokens.NEWLINE
            first = 3 if follows_break else 1
            offsets = list(accumulate(map(len, pieces), initial=start))
            words = pieces[first::2]
            kinds += map(self._kind_of, words)
            starts += offsets[first:-1:2]
            ends += offsets[first + 1 :: 2]
            values += map(self._value_of, words)
        return run.end()

    def _in_hole(self, start: int) -> int:
        """Take a brace or a line break inside `${…}`."""
        character = self.text[start]
        if character in "\r\n":
            return self._unclosed_string(start, start, "}'")
        if character == "}" and not self.holes[-1]:
            self.holes.pop()
            if dollars := self._dollars.get(len(self.holes)):
                return self._multiline_piece(start, start + 1, dollars, tokens.MIDDLE, tokens.TAIL)
            return self._string_piece(start, tokens.MIDDLE, tokens.TAIL)
        self.holes[-1] += 1 if character == "{" else -1
        return self._add(character, start, start + 1, character)

    def _add(self, kind: str, start: int, end: int, value: object = None) -> int:
        self.out.kinds.append(kind)
        self.out.starts.append(start)
        self.out.ends.append(end)
        self.out.values.append(value)
        return end

    def _complex_token(self, start: int) -> int:
        text = self.text
        if text[start] in "{}\r\n":
            return self._in_hole(start)
        if text.startswith("'''", start):
            return self._multiline_string(start)
        if text[start] == "'":
            return self._string_piece(start, tokens.HEAD, tokens.STRING)
        if self._is_extended and (opener := _DOLLARS_AND_QUOTES.match(text, start)):
            dollars = len(opener[1])
            return self._multiline_piece(
                start, opener.end(), dollars, tokens.HEAD, tokens.MULTILINE
            )
        if comment := _LINE_COMMENT.match(text, start):
            self.out.comments.append(Span(*comment.span()))
            return comment.end()
        if text.startswith("/*", start):
            end = text.find("*/", start + 2)
            if end < 0:
                return self._unclosed_to_end(codes.UNCLOSED_COMMENT.at(Span(start, len(text))))
            self.out.comments.append(Span(start, end + 2))
            return end + 2
        begins_line = not self.out.kinds or self.out.kinds[-1] == tokens.NEWLINE
        if begins_line and (directive := re.compile(DIRECTIVE).match(text, start)):
            span = Span(*directive.span())
            self.out.comments.append(span)
            self.out.findings.append(codes.UNDESCRIBED.at(span, what="#disable-next-line"))
            return span.end
        return self._stray_character(start)

    def _unclosed_to_end(self, finding: Finding) -> int:
        # Reported here, as it matters even where the parser is skipping.
        self.out.findings.append(finding)
        self.holes.clear()
        return self._add(tokens.UNCLOSED, finding.start, finding.end)

    def _multiline_string(self, start: int) -> int:
        text = self.text
        close = text.find("'''", start + 3)
        if close < 0:
            return self._unclosed_to_end(codes.UNCLOSED_MULTILINE_STRING.at(Span(start, len(text))))
        while text.startswith("'", close + 3):
            close += 1
        content = text[start + 3 : close]
        content = content.removeprefix("\r").removeprefix("\n")
        return self._add(tokens.MULTILINE, start, close + 3, content)

    def _multiline_piece(
        self, start: int, text_start: int, dollars: int, before_hole: str, before_quotes: str
    ) -> int:
        """Take the text of a `$'''` string up to its next hole, or its end."""
        found = re.compile(rf"(\${{{dollars}}}\{{)|'{{3,}}").search(self.text, text_start)
        if found is None:
            whole = Span(start, len(self.text))
            return self._unclosed_to_end(codes.UNCLOSED_MULTILINE_STRING.at(whole))
        if not found[1]:
            return self._add(
                before_quotes, start, found.end(), self.text[text_start : found.end() - 3]
            )
        self._dollars[len(self.holes)] = dollars
        self.holes.append(0)
        return self._add(before_hole, start, found.end(), self.text[text_start : found.start()])

    def _string_piece(self, start: int, before_hole: str, before_quote: str) -> int:
        """Take the text from an opening quote or a hole's `}` to the next `${` or quote."""
        body = _STRING_TEXT.match(self.text, start + 1)
        assert body is not None
        end = body.end()
        following = self.text[end : end + 1]
        if following not in ("'", "$"):
            return self._unclosed_string(start, end, "'")
        content = self._unescape(body[0], start + 1) if "\\" in body[0] else body[0]
        if following == "'":
            return self._add(before_quote, start, end + 1, content)
        self._dollars.pop(len(self.holes), None)
        self.holes.append(0)
        return self._add(before_hole, start, end + 2, content)

    def _unclosed_string(self, start: int, end: int, missing: str) -> int:
        at_file_end = end == len(self.text)
        message = codes.STRING_OPEN_AT_FILE_END if at_file_end else codes.STRING_OPEN_AT_LINE_END
        finding = message.at(Span(start, end), missing="}" if self.holes else missing)
        self.holes.clear()
        return self._add(tokens.UNCLOSED, start, end, finding)

    def _unescape(self, raw: str, offset: int) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[0] in _ESCAPED:
                return _ESCAPED[match[0]]
            if match[1] and int(match[1], 16) <= 0x10FFFF:
                return chr(int(match[1], 16))
            span = Span(offset + match.start(), offset + match.end())
            if match[0].startswith("\\u"):
                self.out.findings.append(codes.BAD_UNICODE_ESCAPE.at(span))
            else:
                fix = Fix("Double the backslash", (Edit(span.start, span.start, "\\"),))
                self.out.findings.append(codes.UNKNOWN_ESCAPE.at(span, fix=fix))
            return match[0]

        text = re.sub(_ESCAPE, replace, raw)
        # Two escapes may spell the halves of one character.
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")

    def _stray_character(self, start: int) -> int:
        character = self.text[start]
        span = Span(start, start + 1)
        if character in '"‘’“”':
            kind = "double" if character == '"' else "curly"
            fix, end = None, span.end
            # Bounded, or a line of nothing but quotes would be quadratic.
            if whole := re.compile(_FOREIGN_STRING).match(self.text, start, start + 2_000):
                end = whole.end()
                content = (whole[1] or whole[2] or "").replace('\\"', '"').replace("'", "\\'")
                fix = replacement(Span(start, end), f"'{content}'", "Use single quotes")
            finding = codes.WRONG_QUOTES.at(span, kind=kind, fix=fix)
            return self._add(tokens.BAD, start, end, finding)
        if character.isascii() and character.isprintable():
            shown = f"'{character}'"
        else:
            shown = f"U+{ord(character):04X} ({unicodedata.name(character, 'no name').lower()})"
        fix = None
        if unicodedata.category(character) == "Zs":
            fix = replacement(span, " ", "Replace it with a plain space", safe=True)
        hint = _HINTS.get(character, "")
        finding = codes.STRAY_CHARACTER.at(span, character=shown, hint=hint, fix=fix)
        return self._add(tokens.BAD, start, span.end, finding)
