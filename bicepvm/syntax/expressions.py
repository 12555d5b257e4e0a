"""The Pratt parser for expressions. Each production's docstring is its grammar."""

import re
from collections.abc import Callable

from bicepvm import limits
from bicepvm.diagnostics import syntax_codes as codes
from bicepvm.diagnostics import unsupported_codes
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.diagnostics.unsupported_codes import OPT_IN
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.cursor import Cursor
from bicepvm.syntax.tokens import LITERAL_WORDS, NAME, NEWLINE
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

_LOOSEST_FIRST = ("??", "||", "&&", "== != =~ !~", "< <= > >=", "+ -", "* / %")
PRECEDENCE = {each: rank for rank, row in enumerate(_LOOSEST_FIRST, 1) for each in row.split()}
_STEP_STARTS = frozenset((".", "[", "::", "!"))
_MOST_DIGITS = 19


class ExpressionParser(Cursor):
    # Operands and accesses in this declaration: a cheap bound on how deep it can be.
    links = 0

    def expression(self) -> Node:
        """expression = binary [[newline] "?" expression [newline] ":" expression]"""
        node = self._operand()
        if self.kind in PRECEDENCE:
            node = self._binary(node, 0)
        following = self.kinds[self.index + 1] if self.kind == NEWLINE else self.kind
        if following != "?" or self.failed:
            return node
        self.eat(NEWLINE)
        self.enter(":")
        self.advance()
        if_true = self.expression()
        self.skip_break_before(":")
        if_false = self.expression() if self.expect(":") else self.invalid()
        self.open.pop()
        return tree.Ternary(node, if_true, if_false)

    def _binary(self, left: Node, floor: int) -> Node:
        """binary = operand {operator operand}, for the operators that bind above `floor`"""
        while not self.failed and (rank := PRECEDENCE.get(self.kind, 0)) > floor:
            operands, operators = [left], []
            while not self.failed and PRECEDENCE.get(self.kind) == rank:
                operators.append(self.kind)
                self.advance()
                operands.append(self._binary(self._operand(), rank))
            self.links += len(operands)
            left = tree.Binary(operands, operators)
        return left

    def _operand(self) -> Node:
        """operand = ("!" | "-") operand | primary {step}"""
        kind = self.kind
        node: Node
        if kind == NAME:
            node = self._named()
        elif kind == tokens.STRING or kind == tokens.MULTILINE:
            node = self.take_string()
        elif kind == "{":
            node = self.object_literal()
        elif kind == tokens.INTEGER or kind == tokens.DECIMAL:
            node = self.number()
        elif kind == tokens.HEAD:
            node = self.interpolation()
        elif kind == "[":
            node = self.loop() if self.at_loop() else self._array_literal()
        elif kind == "(":
            node = self._lambda() if self._at_lambda() else self.group(self.expression)
        elif kind in ("-", "!"):
            return self._unary()
        else:
            self.fail(codes.EXPECTED_EXPRESSION)
            return self.invalid()
        return self._steps(node) if self.kind in _STEP_STARTS else node

    def _unary(self) -> Node:
        operator, start = self.kind, self.starts[self.index]
        if operator == "-" and self.peek() in (tokens.INTEGER, tokens.DECIMAL):
            return self._steps(self.number())
        self.enter("")
        self.advance()
        operand = self._operand()
        self.open.pop()
        return tree.Unary(start, operator, operand)

    def number(self) -> Node:
        """number = ["-"] digits"""
        start = self.starts[self.index]
        sign = "-" if self.eat("-") else ""
        kind, digits, end = self.kind, self.values[self.index], self.ends[self.index]
        self.advance()
        if kind == tokens.DECIMAL:
            # An exponent or a unit, as in 1.5e3 or 1.5GB, belongs to the same mistake.
            if rest := re.compile(r"[eE][+-]?[0-9]+|\w+").match(self.source.text, end):
                digits, end = digits + rest[0], rest.end()
                while self.starts[self.index] < end:
                    self.advance()
            span = Span(start, end)
            self.findings.append(
                codes.DECIMAL_NUMBER.at(span, fix=_decimal_fix(span, sign + digits))
            )
            return tree.Invalid(start, end, [])
        digits = digits.lstrip("0") or "0"
        if len(digits) <= _MOST_DIGITS and limits.INT_MIN <= int(sign + digits) <= limits.INT_MAX:
            return tree.Literal(start, end, int(sign + digits))
        self.findings.append(codes.INTEGER_OUT_OF_RANGE.at(Span(start, end)))
        return tree.Invalid(start, end, [])

    def _named(self) -> Node:
        """true | false | null | name | name arguments | name "=>" expression"""
        name = self.take_name()
        if name.text in LITERAL_WORDS:
            return tree.Literal(name.start, name.end, LITERAL_WORDS[name.text])
        if self.kind == "(":
            return self.call(None, name)
        if self.kind == "=>":
            return self._lambda_body(name.start, [name])
        return name

    def interpolation(self) -> Node:
        """interpolation = head expression {middle expression} tail"""
        start, texts = self.starts[self.index], [self.values[self.index]]
        holes: list[Node] = []
        # Where each text but the last is followed by its `${`.
        openings = []
        self.enter(tokens.TAIL)
        kind = tokens.HEAD
        while kind != tokens.TAIL:
            openings.append(self.ends[self.index])
            self.advance()
            holes.append(self.expression())
            kind = self.kind
            if self.failed or kind not in (tokens.MIDDLE, tokens.TAIL):
                self.fail(codes.EXPECTED_TOKEN, expected="'}'")
                self.open.pop()
                self._skip_rest_of_string()
                return tree.Invalid(start, max(self.previous_end, holes[-1].end), holes)
            texts.append(self.values[self.index])
        self.open.pop()
        self.advance()
        node = tree.Interpolation(start, self.previous_end, texts, holes)
        if dollars := self.source.text.index("'", start) - start:
            node.text_ends = [*(each - dollars - 1 for each in openings), node.end - 3]
        return node

    def _skip_rest_of_string(self) -> None:
        depth = 1
        while depth and self.kind not in (tokens.UNCLOSED, NEWLINE, tokens.END):
            depth += tokens.STRING_NESTING.get(self.kind, 0)
            self.advance()

    def _steps(self, base: Node) -> Node:
        """step = "." ["?"] name [arguments] | "[" ["?"] expression "]" | "::" name | "!" """
        steps: list[tree.Step] = []
        while self.kind in _STEP_STARTS and not self.failed:
            step = self._step()
            self.links += 1
            if self.kind == "(" and step.operator == "." and isinstance(step.key, tree.Name):
                self._check_call_chain(base)
                if step.safe:
                    self.outside_subset(Span(step.start, step.key.start), "'.?' before a call")
                base = self.call(tree.Access(base, steps) if steps else base, step.key)
                steps = []
            else:
                steps.append(step)
        return tree.Access(base, steps) if steps else base

    def _check_call_chain(self, base: Node) -> None:
        """Count calls on calls as nesting: they deepen the tree without nesting in the text."""
        depth = len(self.open)
        while isinstance(base, tree.Call | tree.Access):
            self.enter("")
            base = base.base if isinstance(base, tree.Access) else base.namespace or base.name
        del self.open[depth:]

    def _step(self) -> tree.Step:
        operator, opener, start = self.kind, self.index, self.starts[self.index]
        if operator == "[":
            self.enter("]")
        self.advance()
        safe = operator in (".", "[") and self.eat("?")
        key: Node | None = None
        if operator == "!":
            self.outside_subset(Span(start, start + 1), "the postfix '!'")
        elif operator == "[":
            key = self.expression()
            if not self.close(opener):
                key = tree.Invalid(key.start, key.end, [key])
        elif self.kind == NAME and self.values[self.index] not in LITERAL_WORDS:
            key = self.take_name()
        elif self.kind == tokens.BAD:
            self.fail_with(self.values[self.index])
        else:
            after = Span(self.starts[self.index], self.starts[self.index])
            self.fail_with(codes.EXPECTED_MEMBER.at(after, operator=".?" if safe else operator))
        end = max(self.previous_end, key.end if key else 0)
        return tree.Step(start, end, operator, key, safe)

    def call(self, namespace: Node | None, name: tree.Name) -> tree.Call:
        """arguments = "(" [newline] [expression {"," [newline] expression}] [newline] ")" """
        opener = self.index
        self.enter(")")
        self.advance()
        arguments: list[Node] = []
        self.skip_break_inside()
        while (arguments or self.kind != ")") and not self._at_file_end():
            argument = self.expression()
            arguments.append(argument)
            if isinstance(argument, tree.Loop):
                self.outside_subset(Span(argument.start, argument.end), "a loop as an argument")
            if self.failed or not self.eat(","):
                break
            self.skip_break_inside()
        if not (self.failed or self.skip_break_before(")") or self.kind in (NEWLINE, tokens.END)):
            self.fail(codes.EXPECTED_TOKEN, expected="',' or ')'")
        complete = self.close(opener, past_break=self.peek() == tokens.END)
        end = max(self.previous_end, arguments[-1].end if arguments else 0)
        return tree.Call(namespace, name, Span(self.starts[opener], end), arguments, not complete)

    def _at_file_end(self) -> bool:
        return self.kind == tokens.END or (self.kind == NEWLINE and self.peek() == tokens.END)

    def group(self, parse_inner: Callable[[], Node], *, may_break: bool = False) -> Node:
        """group = "(" (expression | type) ")" """
        opener, start = self.index, self.starts[self.index]
        self.enter(")")
        self.advance()
        broken_line = self.skip_break_inside()
        inner = parse_inner()
        if self.kind == NEWLINE and self.skip_break_before(")"):
            broken_line = True
        if not self.close(opener):
            return tree.Invalid(start, max(self.previous_end, inner.end), [inner])
        if broken_line and not may_break:
            self.outside_subset(Span(start, start + 1), "a line break inside parentheses")
        return tree.Group(start, self.previous_end, inner)

    def _at_lambda(self) -> bool:
        index = self.index + 1
        while self.kinds[index] in (NAME, ",", NEWLINE):
            index += 1
        return self.kinds[index] == ")" and self.kinds[index + 1] == "=>"

    def _lambda(self) -> Node:
        """lambda = variables "=>" [newline] expression"""
        start = self.starts[self.index]
        variables = self._variables("the lambda's parameter")
        if self.failed or self.kind != "=>":
            return self.invalid()
        return self._lambda_body(start, variables)

    def _lambda_body(self, start: int, variables: list[tree.Name]) -> Node:
        self.enter("")
        self.advance()
        self.skip_break_inside()
        body = self.expression()
        self.open.pop()
        return tree.Lambda(start, variables, body)

    def _variables(self, what: str) -> list[tree.Name]:
        """variables = "(" [name {"," name} [","]] ")" """
        names: list[tree.Name] = []
        self.advance()
        self.skip_break_inside()
        while self.kind != ")" and (name := self.expect_name(what)):
            names.append(name)
            if not self.eat(","):
                break
            self.skip_break_inside()
        self.skip_break_before(")")
        self.expect(")")
        return names

    def at_loop(self) -> bool:
        index = self.index + 1
        if self.kinds[index] == NEWLINE:
            index += 1
        return (
            self.kinds[index] == NAME
            and self.values[index] == "for"
            and self.kinds[index + 1] not in ("]", ",", ".", NEWLINE)
        )

    def loop(self, *, of_resources: bool = False) -> Node:
        """loop = "[" "for" (name | "(" name "," name ")") "in" expression ":" [filter] body "]" """
        opener, start = self.index, self.starts[self.index]
        self.enter("]")
        self.advance()
        self.eat(NEWLINE)
        self.advance()
        variables = self._loop_variables()
        if not self.failed and self.at_word("in"):
            self.advance()
        else:
            self.fail(codes.EXPECTED_TOKEN, expected="'in'")
        source = self.invalid() if self.failed else self.expression()
        condition = None
        if self.expect(":") and self.at_word("if") and (of_resources or self.peek() == "("):
            if not of_resources:
                self.outside_subset(self.here, "a filter in a loop of values (use filter())")
            condition = self.condition()
        if self.failed:
            body: Node = self.invalid()
        else:
            body = self.resource_body() if of_resources else self.expression()
        self.skip_break_before("]")
        complete = self.close(opener, past_break=True)
        end = max(self.previous_end, body.end)
        node = tree.Loop(Span(start, end), variables, source, condition, body)
        return node if complete or of_resources else tree.Invalid(start, end, [node])

    def _loop_variables(self) -> list[tree.Name]:
        if self.kind != "(":
            name = self.expect_name("the loop's item")
            return [name] if name else []
        names = self._variables("the loop's item or index")
        if not self.failed and len(names) != 2:
            self.move_to(self.index - 1)
            self.fail(codes.EXPECTED_TOKEN, expected="two names, as in (item, index)")
        return names

    def condition(self) -> Node:
        """filter = "if" group"""
        self.advance()
        if self.kind == "(":
            return self.group(self.expression)
        self.expect("(")
        return self.invalid()

    def _array_literal(self) -> Node:
        start = self.starts[self.index]
        items: list[Node] = []

        def item() -> None:
            items.append(self._spread("concat") if self.kind == "..." else self.expression())

        incomplete = self.items(item)
        incomplete = incomplete or tree.Invalid in map(type, items)
        end = max(self.previous_end, items[-1].end if items else 0)
        return tree.ArrayLiteral(start, end, items, incomplete)

    def _spread(self, function: str) -> Node:
        here = self.here
        if not self.is_extended:
            self.findings.append(unsupported_codes.SPREAD.at(here, function=function, fix=OPT_IN))
        self.advance()
        operand = self.expression()
        if self.is_extended:
            return tree.Spread(here.start, operand)
        return tree.Invalid(here.start, operand.end, [operand])

    def resource_body(self) -> Node:
        if self.kind == "{":
            return self.object_literal(is_resource_body=True)
        self.fail(codes.EXPECTED_TOKEN, expected="'{' to open the resource's body")
        return self.invalid()

    def object_literal(self, *, is_resource_body: bool = False) -> Node:
        """property = (name | string | interpolation) ":" expression"""
        start = self.starts[self.index]
        properties: list[tree.Property] = []
        extras: list[Node] = []

        def member() -> None:
            index = self.index
            if self._literal_lines(properties):
                return
            if self.kind == NAME and self.kinds[index + 1] == ":":
                text = self.values[index]
                if text not in LITERAL_WORDS:
                    self.move_to(index + 2)
                    key = tree.Name(self.starts[index], self.ends[index], text)
                    value = self.expression()
                    if self.kind != NEWLINE:
                        value = self.whole_item(value)
                    properties.append(tree.Property(key, text, value))
                    return
            node = self._unusual_member(is_resource_body)
            if isinstance(node, tree.Property):
                properties.append(node)
            else:
                extras.append(node)

        incomplete = self.items(member)
        end = self.previous_end
        if incomplete or extras:
            incomplete = incomplete or tree.Invalid in map(type, extras)
            end = max(end, start, *(node.end for node in properties[-1:] + extras[-1:]))
        return tree.ObjectLiteral(start, end, properties, extras, incomplete)

    def _literal_lines(self, properties: list[tree.Property]) -> bool:
        """Take the lines that are only `name: literal`, as most lines of a large file are."""
        kinds, starts, ends, values = self.kinds, self.starts, self.ends, self.values
        index = self.index
        while kinds[index] == NAME and kinds[index + 1] == ":":
            kind, name, value = kinds[index + 2], values[index], values[index + 2]
            if kind == tokens.INTEGER and len(value) < _MOST_DIGITS:
                value = int(value)
            elif kind != tokens.STRING:
                break
            if kinds[index + 3] != NEWLINE or kinds[index + 4] == "?" or name in LITERAL_WORDS:
                break
            key = tree.Name(starts[index], ends[index], name)
            literal = tree.Literal(starts[index + 2], ends[index + 2], value)
            properties.append(tree.Property(key, name, literal))
            index += 4
        if index == self.index:
            return False
        self.move_to(index - 1)
        return True

    def whole_item(self, node: Node) -> Node:
        """The node, made invalid if it is a name and more of its item follows."""
        is_name = isinstance(node, tree.Name | tree.Access)
        is_whole = self.kind in (NEWLINE, ",", tokens.END) or self.kind in tokens.CLOSERS
        return tree.Invalid(node.start, node.end, [node]) if is_name and not is_whole else node

    def _unusual_member(self, is_resource_body: bool) -> Node:
        if self.kind == "...":
            return self._spread("union")
        if self.kind == "@" or (self.at_word("resource") and self.peek() == NAME):
            nested = self.nested_declaration(is_resource_body)
            if nested is not None:
                return nested
        key, name = self.key()
        if self.failed:
            return key
        return tree.Property(key, name, self.expression() if self.expect(":") else self.invalid())

    def key(self) -> tuple[Node, str | None]:
        """The key's node and, unless it is interpolated, its text."""
        text = self.values[self.index]
        if self.kind == NAME and text not in LITERAL_WORDS:
            return self.take_name(), text
        if self.kind == tokens.STRING:
            return self.take_string(), text
        if self.kind == tokens.HEAD:
            return self.interpolation(), None
        quotable = self.kind in (NAME, tokens.INTEGER) and self.peek() == ":"
        self.fail(codes.EXPECTED_KEY, fix=replacement(self.here, f"'{text}'") if quotable else None)
        return self.invalid(), None

    def nested_declaration(self, is_resource_body: bool) -> Node | None:
        """Decorators or a resource inside an object. None if a property follows them."""
        raise NotImplementedError


def _decimal_fix(span: Span, written: str) -> Fix:
    """The way to write a decimal number, or to quote what only looks like one."""
    parts = re.fullmatch(r"(-?)0*([0-9]+)\.([0-9]*)([eE][+-]?[0-9]+)?", written)
    if parts is None:
        # An address, a version or a size.
        return replacement(span, f"'{written}'", "Put it in quotes")
    sign, whole, fraction, exponent = parts.groups("")
    number = f"{sign}{whole}.{fraction or '0'}{exponent}"
    # As a number, the version 2.10 would be 2.1, and a long one would lose digits.
    is_exact = repr(float(number)) == written and len(written) <= 15 and not written.endswith("0")
    return replacement(span, f"json('{number}')", "Write it as json('…')", safe=is_exact)
