"""The parser for types and decorators."""

from bicepvm.diagnostics import resource_codes, syntax_codes, type_codes
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.expressions import ExpressionParser
from bicepvm.syntax.tokens import LITERAL_WORDS, NAME, NEWLINE
from bicepvm.syntax.tree import Node
from bicepvm.text import Span


class TypeParser(ExpressionParser):
    def decorators(self) -> list[tree.Decorator]:
        """decorator = "@" [name "."] name arguments newline"""
        found = []
        while self.kind == "@":
            opener = self.index
            decorator = self._decorator()
            if decorator is not None:
                found.append(decorator)
            if self.kind not in (NEWLINE, tokens.END):
                self.fail(syntax_codes.EXPECTED_NEW_LINE)
            if self.failed:
                self._skip_rest_of_decorator(opener)
            self.eat(NEWLINE)
        return found

    def _skip_rest_of_decorator(self, first: int) -> None:
        """Skip to what is decorated, which is still parsed, on this line or the next."""
        while self.kind not in (tokens.END, "@", *self.open[-1:]):
            if self.looks_like_declaration(self.index):
                break
            if self.kind == NEWLINE:
                is_indented = self.indent(self.index + 1) > self.indent(first)
                if not is_indented and self.peek() not in tokens.CLOSERS:
                    break
            self.advance()
        self.failed = False

    def _decorator(self) -> tree.Decorator | None:
        start = self.starts[self.index]
        self.advance()
        namespace, name = None, self.expect_name("the decorator")
        if name is not None and self.eat("."):
            namespace, name = name, self.expect_name("the decorator")
        if name is None:
            return None
        if self.kind == "(":
            return tree.Decorator(start, self.call(namespace, name))
        self.expect("(")
        # Kept, so that a `@secure` without its parentheses still hides the default.
        return tree.Decorator(start, tree.Call(namespace, name, Span(name.end, name.end), [], True))

    def type_expression(self) -> Node:
        """type = [[newline] "|"] suffixed {[newline] "|" suffixed}"""
        if self.skip_break_before("|"):
            self.advance()
        members = [self._suffixed_type()]
        while not self.failed and self.skip_break_before("|"):
            self.advance()
            members.append(self._suffixed_type())
        return members[0] if len(members) == 1 else tree.UnionOfTypes(members[0].start, members)

    def _suffixed_type(self) -> Node:
        """suffixed = primary-type {type-suffix}"""
        base = self._primary_type()
        suffixes = []
        names: list[tree.Name] = []
        depth = len(self.open)
        while not self.failed and self.kind in ("[", "?", "!", "."):
            kind, here = self.kind, self.here
            self.enter("")
            suffixes.append(self._type_suffix(names))
            if suffixes[-1].operator not in ("[]", "?") and not self.failed:
                self.outside_subset(here, f"'{kind}' after a type")
        del self.open[depth:]
        if self.failed:
            return self.invalid(base)
        return tree.SuffixedType(self.previous_end, base, suffixes, names) if suffixes else base

    def _type_suffix(self, names: list[tree.Name]) -> tree.TypeSuffix:
        """type-suffix = "?" | "!" | "." (name | "*") | "[" ["*" | digits | string] "]" """
        kind = self.kind
        self.advance()
        if kind == "." and self.eat("*"):
            return tree.TypeSuffix(".*")
        if kind == ".":
            name = self.expect_name("the type's property")
            names += [name] if name else []
            return tree.TypeSuffix(".", name.text if name else "")
        if kind != "[":
            return tree.TypeSuffix(kind)
        suffix = tree.TypeSuffix("[]")
        if self.eat("*"):
            suffix = tree.TypeSuffix("[*]")
        elif self.kind in (tokens.STRING, tokens.INTEGER) and self.peek() == "]":
            key = self.take_string() if self.kind == tokens.STRING else self.number()
            suffix = tree.TypeSuffix("[", key.value if isinstance(key, tree.Literal) else 0)
        self.expect("]")
        return suffix

    def _unary_type(self) -> Node:
        """unary-type = ("!" | "-") primary-type"""
        operator, here = self.kind, self.here
        self.enter("")
        self.advance()
        operand = self._primary_type()
        self.open.pop()
        if self.failed:
            return self.invalid(operand)
        self.outside_subset(here, f"'{operator}' before a type")
        return tree.Unary(here.start, operator, operand)

    def _primary_type(self) -> Node:
        """primary-type = name | literal | unary-type | "(" type ")" | object-type | tuple-type"""
        kind = self.kind
        if kind == NAME:
            return self._named_type()
        if kind in (tokens.STRING, tokens.MULTILINE):
            return self.take_string()
        if kind == tokens.HEAD:
            return self.interpolated_type()
        if (self.peek() if kind == "-" else kind) in (tokens.INTEGER, tokens.DECIMAL):
            return self.number()
        if kind in ("!", "-"):
            return self._unary_type()
        if kind in ("{", "["):
            return self._structured_type()
        if kind == "(":
            return self.group(self.type_expression, may_break=True)
        self.fail(type_codes.EXPECTED_TYPE)
        return self.invalid()

    def _named_type(self) -> Node:
        name = self.take_name()
        if name.text in LITERAL_WORDS:
            return tree.Literal(name.start, name.end, LITERAL_WORDS[name.text])
        if name.text == "sys" and self.kind == "." and self.peek() == NAME:
            self.advance()
            inner = self.take_name()
            return tree.Name(name.start, inner.end, f"sys.{inner.text}")
        if name.text == "resource" and self.kind in (tokens.STRING, "="):
            self.eat(tokens.STRING)
            span = Span(name.start, self.previous_end)
            self.findings.append(resource_codes.RESOURCE_TYPED.at(span))
            return tree.Invalid(*span, [])
        return name

    def interpolated_type(self) -> Node:
        node = self.interpolation()
        if not self.failed:
            self.findings.append(type_codes.INTERPOLATED_TYPE.at(node))
        return tree.Invalid(node.start, node.end, [])

    def _structured_type(self) -> Node:
        """member = {decorator} [(name | string | "*") ":"] type"""
        start, is_tuple = self.starts[self.index], self.kind == "["
        members: list[tree.TypeMember] = []

        def member() -> None:
            member_start = self.starts[self.index]
            decorators = self.decorators()
            if decorators and self.kind == self.open[-1]:
                self.findings.append(syntax_codes.DANGLING_DECORATOR.at(decorators[-1]))
                return
            key, name = (None, None) if is_tuple else self._type_key()
            if not self.failed and (is_tuple or self.expect(":")):
                member_type = self.whole_item(self.type_expression())
                members.append(tree.TypeMember(member_start, decorators, key, name, member_type))

        incomplete = self.items(member)
        span = Span(start, max(self.previous_end, members[-1].end if members else 0))
        if is_tuple:
            self.outside_subset(span, "tuple types")
        return tree.StructuredType(span, members, is_tuple, incomplete)

    def _type_key(self) -> tuple[Node | None, str | None]:
        if self.kind == "*":
            self.outside_subset(self.here, "'*' properties")
            self.advance()
            return None, None
        key, name = self.key()
        if isinstance(key, tree.Interpolation):
            self.fail_with(type_codes.INTERPOLATED_TYPE.at(key))
        return key, name
