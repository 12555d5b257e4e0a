"""The parser for imports and functions, which a build compiles away."""

from bicepvm.diagnostics import syntax_codes as codes
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.tree import Node
from bicepvm.syntax.type_expressions import TypeParser
from bicepvm.text import Span


class ReuseParser(TypeParser):
    def import_statement(self) -> tree.Import:
        """import = "import" ("{" {import-item} "}" | "*" "as" name) "from" string"""
        start = self.starts[self.index]
        self.advance()
        items: list[tree.ImportItem] = []
        if self.kind == "{":
            self.items(lambda: self._import_item(items))
        elif self.kind == "*":
            self._import_item(items)
        else:
            self.fail(codes.EXPECTED_TOKEN, expected="'{' or '*'")
        path = None
        if self._expect_word("from"):
            if self.kind == tokens.STRING:
                path = self.take_string()
            else:
                self.fail(codes.EXPECTED_TOKEN, expected="a path in quotes")
        if self.failed or self.kind not in (tokens.NEWLINE, tokens.END):
            self.fail(codes.EXPECTED_NEW_LINE)
            self.skip_statement()
        return tree.Import(Span(start, self.previous_end), items, path)

    def _import_item(self, items: list[tree.ImportItem]) -> None:
        """import-item = name ["as" name]"""
        start, is_namespace = self.starts[self.index], not self.open and self.eat("*")
        name = None if is_namespace else self.expect_name("the imported symbol")
        alias = None
        if (is_namespace or self.at_word("as")) and self._expect_word("as"):
            alias = self.expect_name("the import")
        if name or alias:
            items.append(tree.ImportItem(Span(start, self.previous_end), name, alias))

    def _expect_word(self, word: str) -> bool:
        if not self.failed and self.at_word(word):
            self.advance()
            return True
        self.fail(codes.EXPECTED_TOKEN, expected=f"'{word}'")
        return False

    def function(self) -> Node:
        """function = "(" [name type {"," name type}] ")" type "=>" [newline] expression"""
        start = self.starts[self.index]
        parameters: list[tree.TypedName] = []
        if self.expect("("):
            self.skip_break_inside()
            while self.kind != ")" and (name := self.expect_name("the function's parameter")):
                parameters.append(tree.TypedName(name, self.type_expression()))
                if self.failed or not self.eat(","):
                    break
                self.skip_break_inside()
            self.skip_break_before(")")
        result = self.type_expression() if self.expect(")") else self.invalid()
        if not self.expect("=>"):
            return tree.Invalid(start, max(start, self.previous_end), [])
        self.skip_break_inside()
        return tree.Function(start, parameters, result, self.expression())
