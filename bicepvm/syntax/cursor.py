"""The parser's place in the tokens, and its recovery from mistakes.

The first mistake sets `failed`. While it is set nothing more is reported and each production
returns what it has. A list of items clears it at the next item, the file at the next line.
"""

from collections.abc import Callable
from functools import cached_property

from bicepvm import limits
from bicepvm.diagnostics import syntax_codes as codes
from bicepvm.diagnostics.finding import Edit, Finding, Fix, Message
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.tokens import CLOSER_OF, CLOSERS, END, NAME, NEWLINE
from bicepvm.syntax.tree import Invalid, Literal, Name, Node
from bicepvm.text import Source, Span, shorten

_DECLARING_WORDS = frozenset(
    ("param", "var", "resource", "output", "type", "metadata", "module", "func", "assert")
)
# How many tokens before a mistake may have been misread because of it.
_LOOK_BACK = 32
# A mistake at one of these does not change how the tokens before it read.
_NEVER_GARBLE = (NEWLINE, END, ";", tokens.INTEGER, tokens.MIDDLE, tokens.TAIL)
_SURE_ITEM_STARTS = frozenset(("{", tokens.STRING, tokens.INTEGER))
# No string's text is ever quoted in a message: it could be a secret.
_DESCRIPTIONS = {
    NEWLINE: "the end of the line",
    END: "the end of the file",
    tokens.INTEGER: "a number",
    tokens.DECIMAL: "a number",
    tokens.STRING: "a string",
    tokens.MULTILINE: "a string",
    tokens.HEAD: "a string",
    tokens.MIDDLE: "'}'",
    tokens.TAIL: "'}'",
}


class TooDeepError(Exception):
    """A declaration nests past a limit. It is abandoned, and skipped without recursion."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


# Few lines have more characters than this.
_USUAL_LINE = 256


class Cursor:
    def __init__(self, source: Source, *, is_extended: bool) -> None:
        self.source = source
        self.is_extended = is_extended
        lexed = tokenize(source.text, is_extended=is_extended)
        self.kinds, self.starts, self.ends, self.values, self.comments, self.findings = lexed
        self.index = 0
        self.kind = self.kinds[0]
        self.failed = False
        # The closer that each open construct waits for; its length is the nesting depth.
        self.open: list[str] = []
        self.declaration_index = 0
        self.declaration_failed = False
        self.garbled: list[Span] = []
        self._no_closer_before = 0

    def advance(self) -> None:
        self.index += 1
        self.kind = self.kinds[self.index]

    def move_to(self, index: int) -> None:
        self.index = index
        self.kind = self.kinds[index]

    def eat(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def at_word(self, word: str) -> bool:
        return self.kind == NAME and self.values[self.index] == word

    def peek(self) -> str:
        return END if self.kind == END else self.kinds[self.index + 1]

    def skip_break_before(self, kind: str) -> bool:
        """Whether `kind` is next, on this line or at the start of the next one."""
        if self.kind == NEWLINE and self.kinds[self.index + 1] == kind:
            self.advance()
        return self.kind == kind

    def skip_break_inside(self) -> bool:
        """Skip a line break, unless what follows shows that the construct was left open."""
        if self.kind != NEWLINE or self.begins_declaration(self.index + 1):
            return False
        self.advance()
        return True

    def take_name(self) -> Name:
        index = self.index
        self.advance()
        return Name(self.starts[index], self.ends[index], self.values[index])

    def take_string(self) -> Literal:
        index = self.index
        self.advance()
        return Literal(self.starts[index], self.ends[index], self.values[index])

    def expect_name(self, what: str) -> Name | None:
        if self.kind == NAME and self.values[self.index] not in tokens.LITERAL_WORDS:
            return self.take_name()
        self.fail(codes.EXPECTED_NAME, what=what)
        return None

    def expect(self, kind: str) -> bool:
        if not self.failed and self.eat(kind):
            return True
        self.fail(codes.EXPECTED_TOKEN, expected=f"'{kind}'")
        return False

    @property
    def previous_end(self) -> int:
        return self.ends[self.index - 1] if self.index else 0

    @property
    def here(self) -> Span:
        start = self.starts[self.index]
        return Span(start, start if self.kind == NEWLINE else self.ends[self.index])

    def invalid(self, *salvaged: Node) -> Invalid:
        start = salvaged[0].start if salvaged else self.starts[self.index]
        end = max(start, self.previous_end, salvaged[-1].end if salvaged else 0)
        return Invalid(start, end, list(salvaged))

    def enter(self, closer: str) -> None:
        """Open a level of nesting, which `closer` will end."""
        if len(self.open) >= limits.WRITTEN_NESTING:
            raise TooDeepError(codes.NESTED_TOO_DEEPLY.at(self.here, limit=limits.WRITTEN_NESTING))
        self.open.append(closer)

    def outside_subset(self, span: Span, what: str, fix: Fix | None = None) -> None:
        self.findings.append(codes.UNDESCRIBED.at(span, what=what, fix=fix))

    def fail(self, message: Message, *, fix: Fix | None = None, **fields: object) -> None:
        """Report that the current token is not what `message` expected."""
        if self.failed:
            return
        if self.kind in (tokens.BAD, tokens.UNCLOSED):
            self.fail_with(self.values[self.index])
        elif self.kind == END and self.declaration_failed:
            self.fail_with(None)
        else:
            found = _DESCRIPTIONS.get(self.kind) or f"'{shorten(self.values[self.index], 40)}'"
            self.fail_with(message.at(self.here, found=found, fix=fix, **fields))

    def fail_with(self, finding: Finding | None) -> None:
        if finding is not None and not self.failed:
            self.findings.append(finding)
            self._garble_item()
        self.failed = self.declaration_failed = True

    def _garble_item(self) -> None:
        """Mark the item before a mistake: its words may be strings or keys without their marks."""
        if self.kind in _NEVER_GARBLE or (self.kind in CLOSERS and not self.open):
            return
        first, earliest = self.index, max(self.declaration_index, self.index - _LOOK_BACK)
        while first > earliest and self.kinds[first - 1] not in (NEWLINE, ","):
            first -= 1
        self.garbled.append(Span(self.starts[first], self.starts[self.index]))

    def fail_unclosed(self, opener: int) -> None:
        kind = self.kinds[opener]
        line = self.source.line_of(self.starts[opener]) + 1
        self.fail(codes.UNCLOSED_BRACKET, opener=kind, closer=CLOSER_OF[kind], line=line)

    def looks_like_declaration(self, index: int) -> bool:
        if self.kinds[index] != NAME:
            return False
        word, following = self.values[index], self.kinds[index + 1]
        if word == "targetScope":
            return following == "="
        if word == "import" and self.is_extended:
            return following in ("{", "*")
        return word in _DECLARING_WORDS and following == NAME

    def begins_declaration(self, index: int) -> bool:
        """Whether the line that starts at this token is past the declaration being parsed."""
        kind = self.kinds[index]
        if kind == END:
            return True
        if kind != "@" and not self.looks_like_declaration(index):
            return False
        if self.indent(index) > self.indent(self.declaration_index):
            return False
        # These two can stand inside a body as well, however it is indented.
        return self.values[index] not in ("@", "resource") or self._file_lacks_closers

    @cached_property
    def _file_lacks_closers(self) -> bool:
        count = self.kinds.count
        return any(count(opener) > count(closer) for opener, closer in CLOSER_OF.items())

    def indent(self, index: int) -> int:
        """The indentation of the line that the token is on."""
        text, offset = self.source.text, self.starts[index]
        # Looking back a little spares most files an index of all their lines.
        nearby = max(offset - _USUAL_LINE, 0)
        start = max(text.rfind("\n", nearby, offset), text.rfind("\r", nearby, offset)) + 1
        if nearby and not start:
            start = self.source.line_starts[self.source.line_of(offset)]
        head = text[start : start + _USUAL_LINE]
        return len(head) - len(head.lstrip(" \t"))

    def close(self, opener: int, *, past_break: bool = False) -> bool:
        """End the innermost parentheses or brackets. False if there was a mistake in them.

        `past_break`: the closer could follow this line break, so what does is the mistake.
        """
        index = self.index
        if not self.failed and self.kind == self.open[-1]:
            self.open.pop()
            self.advance()
            return True
        if past_break and self.kind == NEWLINE and self.kinds[index + 1] != tokens.UNCLOSED:
            self.advance()
        self.fail_unclosed(opener)
        self.move_to(index)
        closer = self.open.pop()
        found = self._find_closer(closer)
        if found is not None:
            self.move_to(found + 1)
            self.failed = False
        return False

    def _find_closer(self, closer: str) -> int | None:
        index, depth = self.index, 0
        if index < self._no_closer_before:
            return index if self.kind == closer else None
        while (kind := self.kinds[index]) != END:
            if kind in CLOSER_OF:
                depth += 1
            elif kind in CLOSERS:
                if not depth and kind == closer:
                    return index
                if not depth:
                    break
                depth -= 1
            elif kind == NEWLINE and self.begins_declaration(index + 1):
                break
            index += 1
        self._no_closer_before = index
        return None

    def items(self, parse_item: Callable[[], None]) -> bool:
        """items = opener [item {("," | newline) item} [","]] closer

        Returns whether the list is incomplete, because something in it had to be skipped.
        """
        opener = self.index
        closer = CLOSER_OF[self.kind]
        self.enter(closer)
        self.advance()
        incomplete = False
        while True:
            if self.kind == NEWLINE:
                self.advance()
            if self.kind == closer:
                self.advance()
                break
            if self.kind not in _SURE_ITEM_STARTS and self._is_left_open(opener):
                self.failed = self.failed or self.declaration_failed
                self.fail_unclosed(opener)
                # What encloses the list carries on with its own closer.
                self.failed = self.kind not in CLOSERS
                incomplete = True
                break
            first = self.index
            parse_item()
            if not self.failed and self.kind in (NEWLINE, closer):
                continue
            if not self.failed and self.kind == ",":
                if self.peek() == NEWLINE:
                    fix = Fix("Remove the comma", (Edit(*self.here, ""),), safe=True)
                    self.outside_subset(self.here, "a comma before a line break", fix)
                self.advance()
                continue
            incomplete = True
            if not self._resume_list(opener, closer, first):
                break
        self.open.pop()
        return incomplete

    def _is_left_open(self, opener: int) -> bool:
        kind, index = self.kind, self.index
        if kind == NAME:
            return self.kinds[index + 1] != ":" and self._begins_line_and_declaration()
        if kind in CLOSERS:
            return kind in self.open and self._closes_outer(opener)
        return kind == END or (kind == "@" and self._begins_line_and_declaration())

    def _begins_line_and_declaration(self) -> bool:
        return self.kinds[self.index - 1] == NEWLINE and self.begins_declaration(self.index)

    def _closes_outer(self, opener: int) -> bool:
        """Whether a closer of another kind means that ours is missing, or is itself a slip."""
        if self.kinds[self.index - 1] == NEWLINE:
            return self.indent(self.index) < self.indent(opener) or not self.indent(opener)
        return self.peek() != CLOSER_OF[self.kinds[opener]]

    def _resume_list(self, opener: int, closer: str, item: int) -> bool:
        """Skip past the item that has a mistake. False if the list ends here unclosed."""
        if self.kind == END or (self.kind in CLOSERS and self.kind != closer):
            self.fail_unclosed(opener)
            if self._is_left_open(opener):
                self.failed = self.kind == END
                return False
        elif self.failed and self._begins_line_and_declaration():
            return False
        self.fail(codes.EXPECTED_SEPARATOR)
        depth = 0
        while (kind := self.kind) != END:
            if kind == NEWLINE and self.begins_declaration(self.index + 1):
                break
            if kind == NEWLINE and not depth and not self._continues_item(opener, item):
                break
            if not depth and kind in (",", closer):
                break
            if kind in (tokens.MIDDLE, tokens.TAIL) and not depth and tokens.TAIL in self.open:
                return False
            if kind == tokens.UNCLOSED and self._swallowed_closer(opener, closer):
                return False
            if kind in CLOSER_OF or kind == tokens.HEAD:
                depth += 1
            elif depth and (kind in CLOSERS or kind == tokens.TAIL):
                depth -= 1
            self.advance()
        self.eat(",")
        self.failed = False
        return True

    def _continues_item(self, opener: int, item: int) -> bool:
        """Whether the next line is indented as the rest of the item, and not as a new one."""
        margin = self.indent(item)
        return self.indent(self.index + 1) > margin > self.indent(opener)

    def _swallowed_closer(self, opener: int, closer: str) -> bool:
        """Whether the unclosed string here runs over the end of a list on its own line."""
        start, end = self.here
        same_line = self.source.line_of(start) == self.source.line_of(self.starts[opener])
        return same_line and closer in self.source.text[start + 1 : end]

    def skip_statement(self) -> None:
        """Skip the rest of a declaration, over any lines that its brackets span."""
        depth = 0
        while (kind := self.kind) != END:
            if self._begins_line_and_declaration() and self.index > self.declaration_index:
                return
            if kind == NEWLINE and not depth and not self._continues(self.index + 1):
                return
            if kind == ";" and not depth and self.looks_like_declaration(self.index + 1):
                self.advance()
                return
            if kind in CLOSER_OF:
                depth += 1
            elif depth and kind in CLOSERS:
                depth -= 1
            self.advance()

    def declaration_limit(self) -> int:
        """The line break or the end of the file at which the next declaration is plain."""
        index = self.index - 1 if self._begins_line_and_declaration() else self.index
        while (kind := self.kinds[index]) != END:
            if kind == NEWLINE and self._begins_top_level(index + 1):
                break
            index += 1
        return index

    def _begins_top_level(self, index: int) -> bool:
        if self.kinds[index] not in (NAME, "@"):
            return self.kinds[index] == END
        is_outdented = self.indent(index) <= self.indent(self.declaration_index)
        return is_outdented and (self.kinds[index] == "@" or self.kinds[index + 1] != ":")

    def _continues(self, index: int) -> bool:
        """Whether a line after a mistake is the rest of the same declaration."""
        kind = self.kinds[index]
        if kind in CLOSERS or kind == "{":
            return True
        if kind in (END, "@") or self.looks_like_declaration(index):
            return False
        return self.indent(index) > 0
