"""Parameter files and options in which the line that holds a secret is broken at random."""

import json
import random

MARKER = "Zq7Xv9Kw2Jp"
TEMPLATE = """param site string = 'ams'
@secure()
param hec string = ''
@secure()
param login object = {}
output given bool = !empty(hec) && !empty(login) && !empty(site)
"""
_LINES = (
    "param hec = '§'",
    "param hec = 'a b-§'",
    "param hec = '''\n§\n'''",
    "param login = { user: 'me', word: '§' }",
    "param login = {\n  word: '§'\n}",
    "var kept = '§'\nparam hec = kept",
    "param hec = readEnvironmentVariable('NO_SUCH_VARIABLE', '§')",
)
_SLIPS = [*"'\"\\{}[]()=:,.;@#$/ \n“", "${", "'''", "/*", "//", "param ", "var "]


def broken(line, chance):
    """The line after one to three slips of the hand, with the marker in the place of §."""
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(line) + 1)
        before, after = line[:at], line[at:]
        slipped = chance.choice(
            [
                before + chance.choice(_SLIPS) + after,
                before + chance.choice(_SLIPS) + after[1:],
                before + after[chance.randint(1, 8) :],
                line.replace("'", chance.choice(["", "", '"']), chance.randint(1, 4)),
                line.replace(chance.choice(["param ", "=", " = ", "hec = '", "\n"]), "", 1),
            ]
        )
        line = slipped if "§" in slipped else line
    return line.replace("§", MARKER)


def parameter_files(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        start = chance.choice(["using 'main.bicep'\n", "using 'main.bicep'\nparam site = 'osl'\n"])
        yield start + broken(chance.choice(_LINES), chance) + chance.choice(["\n", ""])


def json_files(seed, count):
    chance = random.Random(seed)
    shapes = [{"hec": "§"}, {"login": {"word": "§"}}, {"parameters": {"hec": {"value": "§"}}}]
    for _ in range(count):
        yield broken(json.dumps(chance.choice(shapes), ensure_ascii=False), chance)


def options(seed, count):
    chance = random.Random(seed)
    flags = ["-p", "--param-env", "--params", "--param", "--format", "--detailed-exitcode"]
    values = ["hec=§", "hec=a §", "hec=a --§", "§==", 'login={"word":"§"}']
    for _ in range(count):
        value = broken(chance.choice(values), chance)
        yield (chance.choice(flags) + chance.choice("  =") + value).split(" ")
