"""Seeded random projects that use every construct of a build, in forms that Bicep 0.29 takes."""

import random

# The build's own words and functions are among them, so that a capture would show.
NAMES = ("at", "pass", "e", "f", "map", "union", "items", "first", "flatten", "a", "x", "on")
TARGET = "'VirtualMetric/targets@2026-09-27'"
LIBRARY = """
@export()
var ports = [3, 1, 3]
@export()
var defaults = { size: 1, inner: { a: 1, b: 2 } }
@export()
type small = int
func twice(e int) int => e + e
@export()
func scaled(at int, f int) int => twice(at) * f
@export()
func shifted(list array, by int) array => map(list, e => e + by)
"""


class _File:
    """Writes one template, which may use the files in `below`."""

    def __init__(self, chance, below, is_root):
        self.chance, self.below = chance, below
        self.free = chance.sample(NAMES, len(NAMES))
        self.numbers, self.lines = ["n"], []
        self.prefix = chance.choice(("", "lib."))
        listed = "* as lib" if self.prefix else "{ ports, defaults, small, scaled, shifted }"
        self.lines.append(f"import {listed} from 'lib.bicep'")
        self.lines.append(f"param n {self.prefix}small = {chance.randint(0, 4)}")
        self.lines.append("param tag string" + (" = 'r'" if is_root else ""))

    def number(self, depth=2):
        if depth == 0:
            return self.chance.choice([*self.numbers, *self.numbers, "1", "2"])
        one, other = self.number(depth - 1), self.number(depth - 1)
        return self.chance.choice(
            (
                f"({one} + {other}) % 7",
                f"{self.prefix}scaled({one}, {other}) % 5",
                f"length({self.array()})",
                f"({one} > {other} ? {one} : 0)",
                one,
            )
        )

    def array(self):
        return self.chance.choice(
            (
                f"range(0, {self.number(0)} % 3)",
                f"[...range(0, {self.number(0)} % 2), {self.number(0)}]",
                f"{self.prefix}shifted(take({self.prefix}ports, 2), {self.number(0)})",
            )
        )

    def head(self):
        """What stands before and after a body, and what makes each of its names differ."""
        item, index = self.free.pop(), self.free.pop()
        is_loop, is_conditional = self.chance.random() < 0.5, self.chance.random() < 0.4
        before = f"[for ({item}, {index}) in {self.array()}: " if is_loop else ""
        own = [item, index] if is_loop else []
        self.numbers += own
        condition = f"{self.number(1)} != 1" if is_conditional else ""
        before += f"if ({condition}) " if condition else ""
        return before, "]" * is_loop, f"${{{index}}}" * is_loop, own, condition

    def add_resource(self, symbol):
        before, after, suffix, own, _ = self.head()
        inner = f"{{ b: {self.number(1)} }}"
        settings = f"{{ ...{self.prefix}defaults, inner: {inner}, n: {self.number()} }}"
        self.lines.append(
            f"resource {symbol} {TARGET} = {before}{{\n  name: '${{tag}}-{symbol}{suffix}'\n"
            f"  properties: {{ type: 'file', description: string({settings}) }}\n}}{after}"
        )
        self.numbers = [each for each in self.numbers if each not in own]

    def add_module(self, symbol):
        """Returns an expression that reads its output, if any can."""
        before, after, suffix, own, condition = self.head()
        given = self.chance.choice(("", f", n: {self.number()}"))
        name = f"'${{tag}}-{symbol}{suffix}'"
        self.lines.append(
            f"module {symbol} '{self.chance.choice(self.below)}' = {before}{{\n"
            f"  name: {name}\n  params: {{ tag: {name}{given} }}\n}}{after}"
        )
        self.numbers = [each for each in self.numbers if each not in own]
        if own:
            return None
        read = f"{symbol}.outputs.total"
        return f"({condition} ? {read} : 0)" if condition else read

    def text(self):
        for _ in range(2):
            name = self.free.pop()
            self.lines.append(f"var {name} = {self.number()}")
            self.numbers.append(name)
        self.add_resource("t")
        reads = [self.add_module(f"m{at}") for at in range(2 if self.below else 0)]
        total = " + ".join([self.number(), *filter(None, reads)])
        self.lines.append(f"output total int = {total}")
        self.lines.append(f"output list array = {self.array()}")
        return "\n".join(self.lines) + "\n"


def random_project(seed):
    """The text of each file by its name. The root is main.bicep."""
    chance = random.Random(seed)
    files, below = {"lib.bicep": LIBRARY, "bicepvm.toml": "[build]\nenabled = true\n"}, []
    for name in ("inner.bicep", "outer.bicep", "main.bicep"):
        files[name] = _File(chance, list(below), name == "main.bicep").text()
        below.append(name)
    return files
