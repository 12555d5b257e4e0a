"""The parser for declarations: templates, parameter files and lone expressions."""

import re
from functools import cached_property

from bicepvm import limits
from bicepvm.diagnostics import resource_codes, unsupported_codes
from bicepvm.diagnostics import syntax_codes as codes
from bicepvm.diagnostics.finding import Edit, Fix, Severity
from bicepvm.diagnostics.spelling import Speller
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.cursor import TooDeepError
from bicepvm.syntax.reuse import ReuseParser
from bicepvm.syntax.tokens import END, NAME, NEWLINE
from bicepvm.syntax.tree import Declaration, Node
from bicepvm.text import Source, Span, listing

TEMPLATE_KEYWORDS = ("param", "var", "resource", "output", "type", "metadata", "targetScope")
EXTENDED_KEYWORDS = (*TEMPLATE_KEYWORDS, "module", "func", "import")
TEST_KEYWORDS = ("test", "assert", "var", "func", "import", "type", "metadata")
PARAMETER_FILE_KEYWORDS = ("using", "extends", "import", "param", "var")
_UNSUPPORTED = ("func", "module", "import", "using", "extension", "provider", "test", "assert")
_OWN_MESSAGES = {"func": unsupported_codes.FUNC, "module": unsupported_codes.MODULE}
_NOUNS = {"param": "parameter", "var": "variable", "func": "function", "assert": "assertion"}
_WITH_BODY = ("resource", "module", "test")
_WITH_PATH = ("using", "extends")


def is_test_file(path: str) -> bool:
    return path.lower().endswith(".test.bicep")


def holds_tests(source: Source) -> bool:
    """A file that is only named like one may be the template of a test environment."""
    is_named_so = is_test_file(source.path)
    return (
        is_named_so
        and re.search(r"(?m)^[ \t]*(test|assert)[ \t]+\w+[ \t]*['=]", source.text) is not None
    )


def parse_template(source: Source, *, is_extended: bool = False) -> tree.File:
    """`is_extended`: also read what a build compiles away, in place of refusing it."""
    keywords = EXTENDED_KEYWORDS if is_extended else TEMPLATE_KEYWORDS
    return parse_tests(source) if holds_tests(source) else _Parser(source, keywords).file()


def parse_tests(source: Source) -> tree.File:
    return _Parser(source, TEST_KEYWORDS).file()


def parse_parameter_file(source: Source) -> tree.File:
    return _Parser(source, PARAMETER_FILE_KEYWORDS).file()


def parse_expression(source: Source) -> tree.File:
    """Parse a lone expression, as a file whose one statement is a nameless variable."""
    return _Parser(source, ()).lone_expression()


class _Parser(ReuseParser):
    def __init__(self, source: Source, keywords: tuple[str, ...]) -> None:
        super().__init__(source, is_extended="import" in keywords)
        self.keywords = keywords
        self.speller = Speller()
        self.current: Declaration | None = None
        self._matched_up_to = 0

    def file(self) -> tree.File:
        """file = {[{decorator} declaration] newline}"""
        statements = []
        self.eat(NEWLINE)
        while self.kind != END:
            statements.append(self._statement())
            self.eat(NEWLINE)
        return self._file_of(statements)

    def _file_of(self, statements: list[Node]) -> tree.File:
        file = tree.File(self.source, statements, self.comments, self.findings)
        file.garbled, file.is_extended = self.garbled, self.is_extended
        if self.is_extended:
            text = self.source.text
            has_dollars = "$'''" in text and any(text.startswith("$", at) for at in self.starts)
            file.needs_build = has_dollars or "..." in self.kinds
        return file

    def lone_expression(self) -> tree.File:
        self.eat(NEWLINE)
        declaration = Declaration("var", 0, [])
        try:
            declaration.value = self.expression()
            self.eat(NEWLINE)
            if self.kind != END:
                self.fail(codes.EXPECTED_NEW_LINE)
            self._check_depth(declaration)
        except TooDeepError as error:
            self.findings.append(error.finding)
            declaration.value = self.invalid()
        declaration.end = len(self.source.text)
        return self._file_of([declaration])

    def _statement(self) -> Node:
        self.declaration_index = first = self.index
        self.failed = self.declaration_failed = False
        self.links = 0
        self.current = None
        reported = len(self.findings)
        try:
            statement = self._decorated_declaration()
            if isinstance(statement, Declaration):
                self._check_depth(statement)
                self._end_declaration(statement)
                if self.declaration_failed or self.kinds[self.index - 1] in tokens.CLOSERS:
                    self._recover_from_bracket_mistake(statement, reported)
        except TooDeepError as error:
            self.findings[reported:] = [error.finding]
            self.open.clear()
            self.move_to(first)
            self.skip_statement()
            name = self.current.name if self.current else None
            statement = tree.Skipped(self.starts[first], self.previous_end, [name] if name else [])
        if self.index == first:
            self.advance()
        return statement

    def _end_declaration(self, declaration: Declaration) -> None:
        if not self.failed and self.kind in (NEWLINE, END):
            return
        if not self.failed and self.looks_like_declaration(self.index):
            self.fail(codes.EXPECTED_NEW_LINE)
            return
        semicolon = self.kind == ";" and self.peek() in (NEWLINE, END)
        fix = Fix("Remove the semicolon", (Edit(*self.here, ""),), safe=True) if semicolon else None
        self.fail(codes.EXPECTED_NEW_LINE, fix=fix)
        self.skip_statement()
        value = declaration.value
        if (
            declaration.keyword not in _WITH_BODY
            and not semicolon
            and type(value) is not tree.Invalid
        ):
            start = value.start if value else declaration.end
            declaration.value = tree.Invalid(start, declaration.end, [value] if value else [])
        declaration.end = max(declaration.end, self.previous_end)

    def _recover_from_bracket_mistake(self, declaration: Declaration, reported: int) -> None:
        """Keep only a declaration's first error, if its brackets do not match.

        A lost, extra or wrong bracket upsets all that follows it, so later errors are its echoes.
        """
        first = self.declaration_index
        if self.index <= self._matched_up_to:
            return
        if not self.declaration_failed and self.indent(self.index - 1) <= self.indent(first):
            return
        if not self.declaration_failed and self._all_brackets_match:
            return
        self._matched_up_to = limit = self.declaration_limit()
        errors = [each for each in self.findings[reported:] if each.severity is Severity.ERROR]
        ends_early = limit > self.index
        if (len(errors) < 2 and not ends_early) or tokens.brackets_match(self.kinds[first:limit]):
            return
        if not self.declaration_failed:
            self.eat(NEWLINE)
            self._fail_undeclared()
            errors.append(self.findings[-1])
        self.findings[reported:] = errors[:1]
        self.move_to(max(limit, self.index))
        declaration.end = max(declaration.end, self.ends[limit - 1])
        self.garbled.append(Span(declaration.keyword_start, declaration.end))
        _mark_unreliable(declaration)

    @cached_property
    def _all_brackets_match(self) -> bool:
        """Whether the file's brackets match, in which case odd indentation is no sign of harm."""
        return tokens.brackets_match(self.kinds)

    def _check_depth(self, declaration: Declaration) -> None:
        limit = limits.EXPRESSION_DEPTH
        if self.links > limit - 2 * limits.WRITTEN_NESTING:
            for part in declaration.children():
                if _depth(part) > limit:
                    raise TooDeepError(codes.EXPRESSION_TOO_DEEP.at(part, limit=limit))

    def _decorated_declaration(self) -> Node:
        start = self.starts[self.index]
        decorators = self.decorators()
        word = self.values[self.index] if self.kind == NAME else ""
        if word in self.keywords:
            if decorators and (word in ("targetScope", "import") or "using" in self.keywords):
                self._misplaced(decorators)
                decorators = []
            if word == "import":
                return self.import_statement()
            self.current = Declaration(word, self.starts[self.index], decorators)
            return self._declaration(self.current)
        if self.kind == END:
            if decorators and not self.declaration_failed:
                self.findings.append(codes.DANGLING_DECORATOR.at(decorators[-1]))
            return tree.Skipped(start, self.previous_end, [])
        first = self.index
        if word not in _UNSUPPORTED or self.peek() in ("=", ":"):
            self._fail_undeclared()
        elif word in _OWN_MESSAGES:
            self.fail_with(_OWN_MESSAGES[word].at(self.here, fix=unsupported_codes.OPT_IN))
        else:
            fix = unsupported_codes.OPT_IN if word == "import" else None
            self.fail_with(unsupported_codes.UNSUPPORTED.at(self.here, what=f"'{word}'", fix=fix))
        self.declaration_index = first
        self.skip_statement()
        return tree.Skipped(start, self.previous_end, self._names_declared_from(first))

    def _fail_undeclared(self) -> None:
        word = self.values[self.index] if self.kind == NAME else ""
        hint, fix = self.speller.suggest(word, self.here, self.keywords) if word else ("", None)
        keywords = listing(list(self.keywords), "or")
        self.fail(codes.NOT_A_DECLARATION, keywords=keywords, hint=hint, fix=fix)

    def _misplaced(self, decorators: list[tree.Decorator]) -> None:
        start = decorators[0].start
        self.findings.append(codes.MISPLACED_DECORATOR.at(Span(start, start + 1)))

    def _names_declared_from(self, first: int) -> list[tree.Name]:
        """What a skipped statement meant to declare, so that its uses are not reported too."""
        if self.kinds[first] != NAME:
            return []
        if self.values[first] in ("import", "extension", "provider"):
            indices = list(range(first + 1, self.index))
        elif self.values[first] in _UNSUPPORTED:
            indices = [first if self.kinds[first + 1] == "=" else first + 1]
        elif self.kinds[first + 1] == NAME:
            # The keyword is either misspelt or missing.
            indices = [first, first + 1]
        else:
            indices = [first] if self.kinds[first + 1] in ("=", tokens.STRING) else []
        return [
            tree.Name(self.starts[index], self.ends[index], self.values[index])
            for index in indices
            if self.kinds[index] == NAME and self.values[index] not in ("as", "from")
        ]

    def _declaration(self, declaration: Declaration) -> Declaration:
        keyword = declaration.keyword
        self.advance()
        if keyword not in ("targetScope", *_WITH_PATH):
            declaration.name = self.expect_name(f"the {_NOUNS.get(keyword, keyword)}")
        if self.failed:
            pass
        elif keyword in _WITH_BODY:
            self._resource(declaration)
        elif keyword == "func":
            declaration.value = self.function()
        elif keyword in _WITH_PATH and self.kind == tokens.STRING:
            declaration.value = self.take_string()
        elif keyword == "using" and self.at_word("none"):
            declaration.value = self.take_name()
        elif keyword in _WITH_PATH:
            self.fail(codes.EXPECTED_PATH)
        elif keyword == "type":
            declaration.type = self.type_expression() if self.expect("=") else self.invalid()
        else:
            self._typed_value(declaration)
        last = declaration.value or declaration.condition or declaration.type or declaration
        declaration.end = max(self.previous_end, last.end)
        return declaration

    def _typed_value(self, declaration: Declaration) -> None:
        """[type] "=" expression; a template's parameter may stop after its type"""
        keyword, in_template = declaration.keyword, "type" in self.keywords
        if in_template and keyword in ("param", "output"):
            declaration.type = self.type_expression()
        elif in_template and keyword == "var" and self.kind != "=":
            declaration.type = self._variable_type()
        if in_template and keyword == "param" and self.kind in (NEWLINE, END):
            return
        declaration.value = self.expression() if self.expect("=") else self.invalid()

    def _variable_type(self) -> Node | None:
        """A variable's type. None if this is more likely a value that lacks its `=`."""
        index, reported = self.index, len(self.findings)
        declared = self.type_expression()
        if self.kind == "=":
            return declared
        self.move_to(index)
        del self.findings[reported:]
        self.failed = self.declaration_failed = False
        return None

    def _resource(self, declaration: Declaration) -> None:
        """string ["existing"] "=" ([[newline] filter] body | loop)"""
        if self.kind == tokens.STRING:
            declaration.type = self.take_string()
        elif declaration.keyword != "resource":
            self.fail(codes.EXPECTED_TOKEN, expected="a file's path, in quotes and without ${}")
        elif self.kind == tokens.HEAD:
            declaration.type = self.interpolated_type()
        else:
            self.fail(resource_codes.MALFORMED_TYPE)
        if self.at_word("existing") and declaration.keyword == "resource":
            declaration.existing = True
            self.advance()
        if not self.expect("="):
            return
        if self.kind == "[" and self.at_loop():
            declaration.value = self.loop(of_resources=True)
            return
        if self.kind == NEWLINE and self.values[self.index + 1] == "if" and self.peek() == NAME:
            self.advance()
        if self.at_word("if"):
            declaration.condition = self.condition()
        if not self.failed:
            declaration.value = self.resource_body()

    def nested_declaration(self, is_resource_body: bool) -> Node | None:
        decorators = self.decorators()
        if self.at_word("resource") and self.peek() != ":":
            here = self.here
            nested = self._declaration(Declaration("resource", here.start, decorators))
            if is_resource_body:
                return nested
            self.findings.append(codes.MISPLACED_RESOURCE.at(here))
            return tree.Invalid(nested.start, nested.end, [])
        if self.kind in ("}", END):
            self.fail_with(codes.DANGLING_DECORATOR.at(decorators[-1]) if decorators else None)
            return self.invalid()
        if decorators:
            self._misplaced(decorators)
        return None


def _mark_unreliable(declaration: Declaration) -> None:
    """Keep a declaration's names and nodes, but let nothing be concluded from their shape."""
    value = declaration.value
    body = value.body if isinstance(value, tree.Loop) else value
    if declaration.keyword in _WITH_BODY:
        if isinstance(body, tree.ObjectLiteral):
            body.incomplete = True
            for each in body.properties:
                if not isinstance(each.value, tree.Literal | tree.ObjectLiteral):
                    each.value = _invalid(each.value)
            for extra in body.extras:
                if isinstance(extra, Declaration):
                    _mark_unreliable(extra)
    elif value is not None:
        declaration.value = _invalid(value)
    elif declaration.type is not None:
        declaration.type = _invalid(declaration.type)


def _invalid(node: Node) -> Node:
    return node if isinstance(node, tree.Invalid) else tree.Invalid(node.start, node.end, [node])


def _depth(node: Node) -> int:
    """The tree's depth, as if each operator and access were a node above the one before it."""
    if isinstance(node, tree.Binary | tree.Access):
        first, *rest = map(_depth, node.children())
        for other in rest:
            first = max(first, other) + 1
        return first
    below = max(map(_depth, node.children()), default=0)
    return below if isinstance(node, tree.Property | tree.Step) else below + 1
