"""Generated programs, written with random blanks, line breaks and comments wherever they may be."""

import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bicepvm.check.suppressions import Suppressions
from bicepvm.diagnostics.diagnostic import has_errors
from bicepvm.syntax import tree
from bicepvm.syntax.formatter import format_text
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source

# Stand for a line break that may be written, one that must be, and a list's separator.
MAY, MUST, NEXT = "<may>", "<must>", "<next>"
ATOMS = ["a", "true", "null", "7", "'x'", "'${ a+ /* in */ 1}, | //'", "'''\n a \r\n\n'''", "'é😀'"]


class Programs:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.comment_rate = self.random.choice([0, 0, 0.02, 0.1, 0.4])
        self.count = 0

    def one_of(self, *forms):
        """Each form is words with blanks between them; a capital letter is a production."""
        self.count += 1
        productions = {"E": self.expression, "O": self.operand, "T": self.type, "S": self.single}
        productions |= {"L": self.literal, "B": self.body}
        words = []
        for word in self.random.choice(forms).split():
            words += productions[word]() if word in productions else [word]
        return words

    def is_full(self):
        return self.count > self.random.randrange(40)

    def literal(self):
        long = f"'{'s' * self.random.randrange(110)}'"
        return [self.random.choice([*ATOMS, long, long, long])]

    def expression(self):
        if self.is_full():
            return self.literal()
        return self.one_of(*["O"] * 4, "O + O * O", "O ?? O", f"O {MAY} ? E {MAY} : E")

    def operand(self):
        if self.is_full():
            return self.literal()
        return self.one_of(
            *("L", "- 1", "! O", "- - a", "a . b . ? c [ E ] [ ? 0 ] :: d !", "[ ]", "{ }", "B"),
            *(f"( {MAY} E {MAY} )", f"[ {MAY} E {NEXT} E {NEXT} ]", f"[ {MAY} E {MAY} ]"),
            *(f"f ( {MAY} )", f"sys . f ( {MAY} E {MAY} ) . a", f"f ( {MAY} E , {MAY} E {MAY} )"),
            *(f"f ( L , {MAY} B )", f"f ( a , x => {MAY} B )", f"f ( a , [ {MAY} E , E ] ) + L"),
            f"f ( a , ( {MAY} x , {MAY} i {MAY} ) => {MAY} E )",
            f"[ {MAY} for x in E : E {MAY} ]",
        )

    def body(self):
        return self.one_of(f"{{ {MAY} a : E {NEXT} 'b${{a}}' : E {MAY} }}", f"{{ {MAY} a : E }}")

    def type(self):
        return self.one_of("S", f"S {MAY} | S {MAY} | S", f"{MAY} | S {MAY} | S", f"{MAY} | S")

    def single(self):
        if self.is_full():
            return self.one_of("string", "sys . int", "- 1", f"'{'t' * 50}'")
        return self.one_of(
            *("S [ ]", "S ? ? !", "a . b", f"( {MAY} T {MAY} )", f"[ {MAY} S | S {NEXT} S ]"),
            f"{{ {MAY} a : T {NEXT} @ d ( E ) {MUST} * : T {MAY} }}",
        )

    def declaration(self):
        self.count = 0
        return self.one_of(
            *("var a = E", "var a = B", "var a int = E", "param a T", "param a T = E"),
            *("output a T = E", "type a = T", "targetScope = 'x'", "metadata a = E"),
            f"@ sys . d ( E ) {MUST} @ d ( ) {MUST} resource a 't' existing = if ( E ) B",
            f"resource a 't' = [ {MAY} for ( x , i ) in E : if ( E ) B {MAY} ]",
            f"resource a 't' = {{ {MAY} @ d ( ) {MUST} resource b 'c' = B {NEXT} a : E }}",
        )

    def comment(self, *forms):
        if self.random.random() >= self.comment_rate:
            return ""
        self.count += 1
        return self.random.choice(forms).replace("N", str(self.count))

    def blank(self):
        return self.random.choice([" ", "  ", "\t"]) + self.comment("/* N, | */ ", "/* N\n  // */")

    def line_break(self):
        text = self.blank() + self.comment("// N ", "// bicepvm: ignore[N]", "// N /* , */") + "\n"
        while self.random.random() < 0.2:
            forms = ("// N", "/* N */", "/* N */ // N", "#disable-next-line N")
            text += self.comment(*forms, "// bicepvm: ignore[N]") + "\n"
        return text

    def text(self):
        words = [MAY, *self.declaration(), MUST, *self.declaration(), MAY]
        written = []
        for word in words:
            if word == NEXT:
                written.append(
                    self.random.choice([",", "," + self.line_break(), self.line_break()])
                )
            elif word == MUST or (word == MAY and self.random.random() < 0.3):
                written.append(self.line_break())
            elif word != MAY:
                written.append(word)
            written.append(self.blank())
        return "".join(written)


def meaning(node):
    if isinstance(node, list):
        return [meaning(each) for each in node]
    if not isinstance(node, tree.Node):
        return repr(node)
    places = ("opening", "keyword_start")
    return type(node), [meaning(getattr(node, n)) for n in node.__slots__ if n not in places]


def comments(file):
    return [file.source.text[start:end] for start, end in file.comments]


def suppressed_nodes(file):
    """For each suppression, the numbers of the nodes that begin on the line that it governs."""
    lines = [file.source.line_of(node.start) for node in file.walk() if not node.parts]
    governed = [each.line for each in Suppressions(file.source).all]
    return [[n for n, line in enumerate(lines) if line == each] for each in governed]


def check_properties(text):
    before = parse_template(Source(text))
    assert not has_errors(before.findings)
    once = format_text(Source(text), is_parameter_file=False)
    after = parse_template(Source(once))
    assert meaning(after.statements) == meaning(before.statements)
    assert comments(after) == comments(before)
    assert suppressed_nodes(after) == suppressed_nodes(before)
    assert format_text(Source(once), is_parameter_file=False) == once


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.integers(0, 2**32), st.sampled_from(["\n", "\r\n"]))
def test_formatting_is_idempotent_and_keeps_comments_and_meaning(seed, line_end):
    check_properties(re.sub(r"(?<!\r)\n", line_end, Programs(seed).text()))
