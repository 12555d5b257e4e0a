"""Where fuzzing starts: whole inputs, and the words that mutations insert."""

import json
import re
from pathlib import Path

from bicepvm.functions import FUNCTIONS
from tests.fuzzing.invariants import BICEPPARAM, FORMAT, JSON, PROJECT, TEMPLATE, TESTS

ROOT = Path(__file__).parents[2]
LONGEST = 1500

_PARAMETER_FILES = [
    "using 'main.bicep'\nvar n = 2\nparam port = 500 + n\nparam tags = [for i in range(0, n): i]\n",
    "using 'main.bicep'\nparam password = readEnvironmentVariable('SET', 'x')\n",
    "using './main.bicep'\nparam extra = loadJsonContent('a.json') // one\n",
    "using 'main.bicep'\nparam name = '${loadTextContent('a.txt')}-1'\nparam stage = 'prod'\n",
    "using 'main.bicep'\nparam site = {\n  city: 'Oslo'\n  racks: [1, 2]\n  tier: null\n}\n",
]
_JSON_FILES = [
    '{"name": "a\\u00e9\\n", "port": 1, "tags": [1.5e3, null, true], "password": "p"}',
    '{"$schema": "", "contentVersion": "1", "parameters": {"port": {"value": 2}}}',
    "{site: {city: 'x', racks: [1,], /* c */ tier: 'a'}, // d\n}",
]
_PROJECTS = [
    "module m 'm.bicep' = { name: 'm' }\noutput o string = m.outputs.id\n",
    "param on bool\nmodule m 'm.bicep' = if (on) { name: 'm' }\noutput o string? = m.?outputs.id\n",
    "module m 'm.bicep' = [for (n, i) in ['a', 'b']: {\n  name: n\n  params: { name: '${n}${i}' }\n"
    "}]\noutput o array = [for i in range(0, 2): m[i].outputs.id]\n",
    "import { site, label as l } from 'lib.bicep'\nparam s site\noutput o string = l(s.city, 1)\n",
    "import * as lib from 'lib.bicep'\noutput o array = [...lib.ports, lib.label('a', 2)]\n",
    "param p object\nfunc f(n int) array => map(range(0, n), i => i * n)\n"
    "output o object = { ...p, a: f(2), ...loadJsonContent('a.json') }\n",
    "param n int = 1\noutput o array = [$'''\n${n}\n''', loadYamlContent('p.yml', 'processors')]\n",
]
_TESTS = [
    "test t 'm.bicep' = { params: { name: 'a' } }\nassert one = length(t.resources) == 1\n",
    "test t 'm.bicep' = { params: { name: 1 }, refused: 'VM031' }\n",
    "import { label } from 'lib.bicep'\ntest t 'm.bicep' = {}\n"
    "var r = runPipeline(t, 'p', { message: label('a', 1) })\n"
    "assert up = r.event.message == 'A-1'\n",
]
_FORMATS = [
    *("{0:D3} {1:N} {2:X} {3:F1} {4:E2}", "{{{5,-8}}} {6,3} {7}", "{1:#,##0.00;(0);z} {3:0.0%}"),
    *("{3:G4} {1:P0} {1:C} {4:R} {1:0.0e+00}", "yyyy-MM-ddTHH:mm:ss.fffZ", "u", "ddd 'of' MMMM"),
]
_WORDS = (
    "param var resource output type metadata targetScope using existing module func import "
    "for in if true false null string int bool array object sys. az. parent: name: properties: "
    "dependsOn: relations: @secure() @description('') @allowed([]) @minValue(0) @maxLength(1) "
    "@batchSize(1) @sealed() @discriminator('a') ''' ${ } \\u{ \\u{D800} :: .? [? ?? => =~ !~ == "
    "<= && || ... /* */ // *: [] {} 9223372036854775807 -9223372036854775808 1e999 {0} {{ "
    '#disable-next-line "value": "parameters": "reference": \\ud800 readEnvironmentVariable( '
    "test assert from as with extends params: outputs @export() 'm.bicep' 'lib.bicep' $''' "
    "loadTextContent( loadJsonContent( é 😀 İ ß \ufeff"
)


def _cases(name):
    lines = (ROOT / "tests" / "cases" / name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def seeds():
    templates = [case["source"] for case in _cases("diagnostics.jsonl")]
    templates += [f"output o object = {{ v: {c['expr']} }}\n" for c in _cases("expressions.jsonl")]
    for path in sorted([*ROOT.glob("docs/examples/**/*.bicep"), *ROOT.glob("tests/*/*.bicep")]):
        text = path.read_text(encoding="utf-8")
        templates += [text, *re.split(r"\n\n(?=\S)", text)]
    texts = {TEMPLATE: templates, BICEPPARAM: _PARAMETER_FILES, JSON: _JSON_FILES, FORMAT: _FORMATS}
    built = (text for case in _cases("build.jsonl") for text in case["files"].values())
    texts |= {PROJECT: [*_PROJECTS, *built], TESTS: _TESTS}
    return [
        bytes([kind]) + text.encode("utf-8", "replace")
        for kind, group in texts.items()
        for text in group
        if len(text) < LONGEST
    ]


def words():
    spaced = ["\n", "\r\n", "\r", "\t", "\u2028", "\xa0", "// bicepvm: ignore[unused-variable]\n"]
    return [each.encode() for each in (*_WORDS.split(), *spaced, *(f"{n}(" for n in FUNCTIONS))]
