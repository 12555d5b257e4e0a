"""Random well-typed expressions over every operator and every function of its arguments alone.

They keep clear of the common deviations that docs/language.md lists. Rare ones still turn up.
"""

import random
import re

from tests.fuzzing.invariants import quoted

# <i> is an int, <s> a string, <b> a bool, <I> and <S> arrays of them, <o> an object, <v> any of
# these, and <t> the kind in hand. <x:i> has the int `x` in scope. Other letters are in `literal`.
_ANY_KIND = [
    *("(<b> ? <t> : <t>)", "(<b> ? <t> : <b> ? <t> : <t>)", "(any(null) ?? <t>)", "(<t> ?? <t>)"),
    *("[<t>, <t>][<z>]", "{ k: <t>, j: <v> }.k", "{ 'a b': <t> }['a b']", "any(<t>)"),
    *("(any(<o>).?missing ?? <t>)", "(any([<t>])[?<n>] ?? <t>)", "first([<t>, <t>])"),
    *("last([<t>, <t>])", "json(string([<t>]))[0]"),
]
_FORMS = {
    "i": [
        # Without any(), Bicep's type checker crashes on what may overflow or divide by zero.
        *(f"(any(<i>) {operator} any(<i>))" for operator in "+-*/%"),
        *("(any(<i>) + any(<i>) * <m> - <m>)", "(<m> - any(<i>) / <p> % <p>)"),
        *("-any(<i>)", "int(<i>)"),
        *("int(string(<i>))", "int(<d>)", "length(<s>)", "length(<I>)", "length(<o>)"),
        *("min(<i>, <i>)", "max(<i>, <i>, <i>)", "min(concat(<I>, [<i>]))", "max(<I>)"),
        *("indexOf(<s>, <s>)", "lastIndexOf(<s>, <c>)", "indexOf(<I>, <i>)", "indexOf(<s>, <c>)"),
        *("lastIndexOf(<S>, <s>)", "reduce(<I>, <i>, (x, y) => any(y) - any(<x:i>))"),
        "reduce(<I>, 0, (x, y, z) => any(x) + any(y) * z)",
    ],
    "b": [
        *(f"(<i> {operator} <i>)" for operator in ("<", "<=", ">", ">=", "==", "!=")),
        *(f"(<w> {operator} <w>)" for operator in ("<", "<=", ">", ">=")),
        *(f"(<s> {operator} <s>)" for operator in ("==", "!=", "=~", "!~")),
        *("(<c> =~ <c>)", "(any(<v>) == any(<v>))", "(<o> != <o>)", "(<I> == <I>)", "!(<b>)"),
        *("(<b> && <b>)", "(<b> || <b> && <b>)", "(<i> < <i> == <b>)", "bool(<i>)", "bool(<b>)"),
        *("bool(string(<b>))", "empty(<s>)", "empty(<I>)", "empty(<o>)", "contains(<s>, <s>)"),
        *("contains(<s>, <c>)", "contains(<I>, <i>)", "contains(<S>, <s>)", "contains(<o>, <k>)"),
        *("startsWith(<s>, <c>)", "endsWith(<s>, <c>)", "startsWith(<s>, <s>)"),
    ],
    "s": [
        *("'a${<s>}-${<i>}'", "'${<b>}${<s>}'", "string(<v>)", "concat(<s>, <s>)"),
        *("concat(<s>, <i>, <b>)", "toLower(<s>)", "toUpper(<s>)", "trim(<s>)", "base64(<s>)"),
        *("base64ToString(base64(<s>))", "uriComponent(<s>)", "uriComponentToString(<s>)"),
        *("uriComponentToString(<r>)", "uri(<u>, <r>)", "guid(<s>)", "guid(<s>, <s>)"),
        *("uniqueString(<s>, <s>)", "replace(<s>, <c>, <s>)", "join(<S>, <s>)", "join(<I>, <c>)"),
        *("substring(<s>, <z>)", "substring('abc${<s>}', <z>, <n>)", "take(<s>, <m>)"),
        *("skip(<s>, <m>)", "first(<s>)", "last(<s>)", "padLeft(<s>, <p>)"),
        *("padLeft(<i>, <p>, '0')", "format('{1}{{{0,6}}}{2,-7}', <s>, <i>, <b>)"),
        *("format(<f>, <i>)", "format(<f>, <i>)", "format(<f>, json(<e>))", "string(json(<j>))"),
        "reduce(<S>, <s>, (x, y) => '${y}${<x:s>}')",
    ],
    "I": [
        *("[<i>, <i>, <i>]", "range(<m>, <n>)", "concat(<I>, <I>)", "union(<I>, <I>)"),
        *("intersection(<I>, <I>)", "take(<I>, <m>)", "skip(<I>, <m>)", "flatten([<I>, <I>])"),
        *("array(<i>)", "array(<I>)", "map(<I>, x => <x:i>)", "map(<S>, (x, y) => length(x) + y)"),
        *("filter(<I>, x => x > <x:i>)", "filter(<I>, (x, y) => y != <n>)"),
        *("sort(<I>, (x, y) => x < y)", "sort(<I>, (x, y) => any(x) % 3 > any(y) % 3)"),
    ],
    "S": [
        *("[<s>, <s>]", "split(<s>, <c>)", "split(<s>, [<c>, <c>])", "objectKeys(<o>)"),
        *("map(items(<o>), x => x.key)", "map(<S>, x => <x:s>)", "union(<S>, <S>, <S>)"),
        *("intersection(<S>, <S>)", "array(<s>)", "sort(<S>, (x, y) => length(x) < length(y))"),
    ],
    "o": [
        *("{ n: <i>, s: <s> }", "{ l: <I>, o: <o>, B: <b> }", "{ 'k${<i>}': <s>, z: null }"),
        *("union(<o>, <o>)", "intersection(<o>, <o>)", "{ items: items(<o>) }", "{ j: [<v>] }"),
        *(
            "toObject(union(<I>, []), x => 'i${x}')",
            "toObject(range(0, <n>), x => 'v${x}', x => <i>)",
        ),
    ],
}
_CHARACTERS = [*"aabbABzZ019  ,-_./%+=&?'\"\\${}[]<>\n\t\r", *"éÉßΣσςıİж中\xa0\u2028\x85😀"]
_EDGES = [2**31 - 1, 2**31, -(2**31), 2**53 + 1, 2**63 - 1, -(2**63), 1000, 999_999, -1_234_567]
_BASES = ["https://a.example", "HTTP://A.example:80/b/c", "https://u@a.example:8443/b/c/?q=1#f"]
_REFERENCE_PARTS = [*"ab/.?#=&+é ", "/", "../", "./", "%20", "%2F", "%41", "%c3%a9", "%", "%zz"]
_DECIMALS = ["0.5", "-2.5", "1.005", "1234.5678", "0.000012", "-0.04", "99.995", "123456789.25"]
_JSON = ['{"a":[1,-2.50,null],"b":{}}', "[true, 'x',]", '"\\u00e9\\/"', "{a: 1 /* c */}", " 12 "]


class Expressions:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def next(self):
        return self.of_kind(self.random.choice("iibbssssISo"), self.random.randint(1, 3), {})

    def of_kind(self, kind, depth, scope):
        if kind == "v":
            kind = self.random.choice(list(_FORMS))
        if kind not in _FORMS or depth <= 0:
            names = [name for name, its_kind in scope.items() if its_kind == kind]
            return self.random.choice([*names, *names, self.literal(kind)])
        form = self.random.choice(_ANY_KIND if self.random.random() < 0.12 else _FORMS[kind])
        # Each depth has its own names, so that no lambda hides another's.
        form = re.sub(r"(?<!<)\b[xy]\b|(?<=[ ])z\b(?!:)", rf"\g<0>{depth}", form)

        def fill(hole):
            wanted = kind if hole[2] == "t" else hole[2]
            inner = scope | {f"x{depth}": wanted} if hole[1] else scope
            while True:
                text = self.of_kind(wanted, depth - self.random.choice([1, 1, 2]), inner)
                # Bicep has no array or object literals inside an interpolation.
                if not form.endswith("${", 0, hole.start()) or not re.search(r"[\[{]", text):
                    return text

        return re.sub(r"<(x:)?([A-Za-z])>", fill, form)

    def literal(self, kind):
        pick, between = self.random.choice, self.random.randint

        def some(parts, most):
            return "".join(self.random.choices(parts, k=between(0, most)))

        def number_format():
            standard = pick("DdXxFNEeGPC") + pick(["", "0", "1", "3", "12"])
            return pick([standard, some([*"000##,.%;-x ", "E+0", "'q'"], 7)])

        return {
            "i": lambda: str(pick(_EDGES) if between(0, 11) == 0 else between(-9, 20)),
            "b": lambda: pick(["true", "false"]),
            "s": lambda: quoted(some(_CHARACTERS, 8)),
            "I": lambda: str([between(-2, 6) for _ in range(between(0, 5))]),
            "S": lambda: f"[{', '.join(self.literal('c') for _ in range(between(0, 4)))}]",
            "o": lambda: pick(["{}", "{ n: 1 }", "{ n: 2, s: 'a', a_b: 0 }", "{ o: { n: 1 } }"]),
            "c": lambda: quoted(pick(_CHARACTERS)),
            "w": lambda: quoted(some("abc", 3)),
            "k": lambda: quoted(pick("nNsSlbq")),
            "z": lambda: str(between(0, 1)),
            "n": lambda: str(between(0, 3)),
            "m": lambda: str(between(-2, 6)),
            "p": lambda: str(between(1, 16)),
            "d": lambda: quoted(pick(["", " ", "+", "-"]) + some("0019", 20) + pick(["7", "0 "])),
            "e": lambda: quoted(pick(_DECIMALS)),
            "f": lambda: quoted(f"{{0{pick(['', '', ',9', ',-9'])}:{number_format()}}}"),
            "j": lambda: quoted(pick(_JSON)),
            "u": lambda: quoted(pick(_BASES)),
            "r": lambda: quoted(some(_REFERENCE_PARTS, 5)),
        }[kind]()
