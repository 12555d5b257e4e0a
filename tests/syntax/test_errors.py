"""Each syntax error, with its range."""

import pytest

from tests.syntax.helpers import assert_marked, errors_in, findings_in

MISTAKES = [
    "var a = 1 «BCP001|&» 2",
    "var a = «BCP001|😀»",
    "var «BCP001|é» = 1",
    'var a = «BCP001|"»oslo"',
    "var o = {}\nvar a = o.«BCP001|$»",
    "«BCP001|#»region\nvar a = 1",
    "var a = 1 «BCP001|#»disable-next-line x",
    "var a = «BCP002|/* never\nclosed»",
    "var a = «BCP004|'oslo»\r\nvar b = 1",
    "var a = 'x${1«BCP004|}y»\n",
    "var a = 'x${1«BCP004|»\nvar b = 1",
    "var a = «BCP005|'oslo\\'»",
    "var a = '«BCP006|\\q»«BCP006|\\z»'",
    "var a = '«BCP006|\\u{110000}»'",
    "«BCP007|const» a = 1",
    "var a = 1\n  «BCP007|*» 2",
    "var o = { k: 1 }\nvar a = o\n  «BCP007|.»k",
    "var a = {\n  «BCP007|resource» p PIPELINE existing = { name: 'p' }\n}",
    "var a =«BCP009|»\n  1",
    "var a = true ?«BCP009|»\n  1 : 2",
    "var a = [«BCP009|,»1]",
    "var a = concat('a',«BCP009|)»",
    "var a = [for n in [1]:«BCP009|»\n  n]",
    "var a = «BCP009|+»1",
    "var a = 1 +  «BCP009|»",
    "var a = «BCP010|- 9223372036854775809»",
    "var a = 1 -«BCP010|9223372036854775808»",
    "var «BCP013|null» = 1",
    "type«BCP013|»\n",
    "@«BCP013|1»\nparam p int",
    "var a«BCP018|:» int = 1",
    "var a = true ? 1«BCP018|»\n",
    "var a = 'x${1 «BCP018|2»}'",
    "var a = { k «BCP018|=» 1 }",
    "var a = [1 «BCP018|}»\n",
    "var a = { k: 1 «BCP018|]»\n",
    "var a = concat('a' «BCP018|'b'»)",
    "var a = concat('a'\n«BCP018|»",
    "var a = concat('a',\n«BCP018|»",
    "var a = [for n in [1]: n\n«BCP018|»",
    "var a = [for n in [1]: n\n«BCP018|var» b = 1",
    "var a = [for n «BCP018|of» [1]: n]",
    "resource p PIPELINE existing = if «BCP018|true» { name: 'p' }",
    "resource p PIPELINE existing = if «BCP018|»\n",
    "resource p PIPELINE existing = [for n in ['a']: if «BCP018|true» { name: n }]",
    "var a = 1«BCP019|;» var b = a",
    "var a = [1 «BCP019|2»]",
    "@minValue(1) «BCP019|@»maxValue(2)\nparam p int",
    "var o = {}\nvar a = { k: o. «BCP020|»}",
    "var o = {}\nvar a = o.«BCP020|»true",
    "var a = sys.«BCP020|»",
    "var a = { «BCP022|null»: 1 }",
    "var a = { k: 1,«BCP022|,» j: 2 }",
    "param p «BCP047|'a${1}'»",
    "«BCP130|@»secure()\n@minValue(1)\ntargetScope = 'tenant'",
    "var a = {\n  «BCP130|@»description('k')\n  k: 1\n}",
    "@minValue(1)\n«BCP132|@description('d')»\n",
    "var a = «BCP140|'''text''\n»",
    "param p «BCP302|=» 1",
    "«VM001|func» one() int => 1\nvar a = one()",
    "«VM002|module» m 'm.bicep' = {\n  name: 'm'\n}\nvar a = m.outputs.id",
    "«VM003|import» { a, b as c } from 'x.bicep'\nvar d = [a, c]",
    "var a = [«VM008|...»[1]]",
    "var a = «VM009|-0.5»",
    "var a = «VM009|10.0.0.1»",
]

VALID = [
    "",
    "\ufeffvar a = 1",
    "var a = 1\rvar b = a\r",
    "var a = true\n\n  // why\n  ? 1\n  : 2",
    "var a = [true?1:2,]",
    "var a = {\n  k: 1, j: 2\n  if: 3, for: 4 }",
    "var o = { k: 1 }\nvar a = o . k",
    "var a = [\nfor n in [1]: n\n]",
    "var a = map(\n[1],\n(n) =>\nn\n)",
    "var a = 'x${{ k: '}' }.k}y'",
    "var a = 1 /* two\nlines */ + 2",
    "var a = [\n  [\n    1\n  ]]\nvar b = a",
    "var a = {\n    k: 1\n  }\nvar b = a",
    "  var a = [\n1\n    ]\n      var b = a",
    "@description('d')\n\n// why\nparam p int",
    "param p {\n@description('d')\ntype: string\n}",
    "resource p PIPELINE existing = {\nname: 'p'\n@description('d')\n"
    "resource c 'children' existing = { name: 'c' }\n}",
]

OUTSIDE_SUBSET = [
    "var a = [\n  1,\n  2\n]",
    "var a = (\n  1\n)",
    "param p string?\nvar a = p!",
    "param p [string, int]",
    "param p { *: int }",
    "#disable-next-line no-unused-vars\nvar a = 1",
    "var a = length([for n in [1]: n])",
]


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake_is_underlined(marked):
    assert_marked(marked)


@pytest.mark.parametrize("text", VALID)
def test_valid_layout(text):
    assert errors_in(text) == []


@pytest.mark.parametrize("text", OUTSIDE_SUBSET)
def test_undescribed_form_is_only_warned_about(text):
    assert errors_in(text) == []
    assert "outside-subset" in [each.code for each in findings_in(text)]


@pytest.mark.parametrize(
    "text", ["var a = 1 'hunter2'", "var a = 'hunter2", 'var a = "hunter2"', "'hunter2'"]
)
def test_no_message_quotes_a_string(text):
    (error,) = errors_in(text)
    assert "hunter2" not in error.message + (error.fix.title if error.fix else "")
