"""What the lexer and the parser report."""

from bicepvm.diagnostics.finding import Code, warning

BCP001 = Code(
    "BCP001",
    "Stray character",
    "No part of the language begins with this character. Strings take straight single quotes, "
    "comments begin with //, and names use ASCII letters, digits and underscores.",
    'var site = "oslo"',
    "var site = 'oslo'",
)
STRAY_CHARACTER = BCP001.message("The character {character:public} cannot stand here.{hint:public}")
WRONG_QUOTES = BCP001.message("Strings take straight single quotes ('), not {kind:public} quotes.")
NOT_TEXT = BCP001.message("This file cannot be read as text: {reason}. Save it as UTF-8.")

BCP002 = Code(
    "BCP002",
    "Comment never closed",
    "A comment that opens with /* runs to the next */. Without one it swallows the rest of the "
    "file.",
    "/* the lab\nvar site = 'oslo'",
    "/* the lab */\nvar site = 'oslo'",
)
UNCLOSED_COMMENT = BCP002.message("This comment is never closed. End it with */.")

BCP004 = Code(
    "BCP004",
    "String not closed on its line",
    "A string in single quotes ends on the line where it begins, and so does each ${…} in it. "
    "Text of several lines goes between ''' marks.",
    "var site = 'oslo\n",
    "var site = 'oslo'\n",
)
STRING_OPEN_AT_LINE_END = BCP004.message(
    "This string is not closed before the end of the line. Add the missing {missing:public}."
)

BCP005 = Code(
    "BCP005",
    "String not closed at the end of the file",
    "The file ends inside a string. A backslash before the last quote makes that quote part of "
    "the text.",
    "var folder = 'logs\\'",
    "var folder = 'logs\\\\'",
)
STRING_OPEN_AT_FILE_END = BCP005.message(
    "This string is not closed before the end of the file. Add the missing {missing:public}."
)

BCP006 = Code(
    "BCP006",
    "Unknown escape",
    "In a string, a backslash begins one of \\' \\\\ \\n \\r \\t \\$ or \\u{…}. Double it to get "
    "a backslash, or put the text between ''' marks, where nothing is escaped.",
    "var digits = '\\d+'",
    "var digits = '\\\\d+'",
)
UNKNOWN_ESCAPE = BCP006.message(
    "This is not an escape. A string knows \\' \\\\ \\n \\r \\t \\$ and \\u{{…}}."
)
BAD_UNICODE_ESCAPE = BCP006.message(
    "A Unicode escape is a hexadecimal number up to 10FFFF in braces, such as \\u{{E9}}."
)

BCP007 = Code(
    "BCP007",
    "Not a declaration",
    "Each top-level line begins with param, var, resource, output, type, metadata or "
    "targetScope. An expression cannot carry on to the next line, and a resource can be nested "
    "only directly in another resource's body.",
    "site = 'oslo'",
    "var site = 'oslo'",
)
NOT_A_DECLARATION = BCP007.message(
    "Expected a declaration ({keywords:public}), but found {found:public}.{hint:public}"
)
MISPLACED_RESOURCE = BCP007.message(
    "A resource can be declared only at the top level or directly in its parent's body."
)
NO_USING = BCP007.message(
    "A parameter file must name its template. Begin it with a line such as using 'main.bicep'."
)

BCP009 = Code(
    "BCP009",
    "Expression expected",
    "A value is missing. It must begin on the same line as the =, : or operator before it, and "
    "a call's last argument takes no comma after it.",
    "var port = 500 +",
    "var port = 500 + 14",
)
EXPECTED_EXPRESSION = BCP009.message("Expected a value, but found {found:public}.")
EXPECTED_PATH = BCP009.message("Expected the template's path in quotes, but found {found:public}.")

BCP010 = Code(
    "BCP010",
    "Integer out of range",
    "Integers have 64 bits. Write a longer number, such as an id, as a string.",
    "var serial = 18446744073709551615",
    "var serial = '18446744073709551615'",
)
INTEGER_OUT_OF_RANGE = BCP010.message("This integer does not fit in 64 bits.")

BCP013 = Code(
    "BCP013",
    "Name expected",
    "A name begins with a letter or an underscore and goes on with letters, digits and "
    "underscores. It cannot be true, false or null.",
    "var 2nd = 'oslo'",
    "var second = 'oslo'",
)
EXPECTED_NAME = BCP013.message("Expected a name for {what:public}, but found {found:public}.")

BCP018 = Code(
    "BCP018",
    "Character expected",
    "The grammar needs one particular character here: often a closing bracket, the = of a "
    "declaration or the : after a key.",
    "var tls = { status true }",
    "var tls = { status: true }",
)
EXPECTED_TOKEN = BCP018.message("Expected {expected:public}, but found {found:public}.")
UNCLOSED_BRACKET = BCP018.message(
    "Expected '{closer:public}' to close the '{opener:public}' on line {line:public}, but found "
    "{found:public}."
)

BCP019 = Code(
    "BCP019",
    "New line expected",
    "A declaration or a decorator ends with its line; there are no semicolons. The items of an "
    "array or an object are separated by commas or by line breaks.",
    "var port = 514;",
    "var port = 514",
)
EXPECTED_NEW_LINE = BCP019.message("Expected the end of the line, but found {found:public}.")
EXPECTED_SEPARATOR = BCP019.message(
    "Expected a comma or a new line between items, but found {found:public}."
)

BCP020 = Code(
    "BCP020",
    "Name expected after a dot",
    "A dot is followed by the name of a property or a function. Read a key that is not a plain "
    "name with brackets.",
    "var ports = { '514': 'udp' }\nvar protocol = ports.514",
    "var ports = { '514': 'udp' }\nvar protocol = ports['514']",
)
EXPECTED_MEMBER = BCP020.message("Expected a name after '{operator:public}'.")

BCP022 = Code(
    "BCP022",
    "Property name expected",
    "An object's key is a name or a quoted string. Numbers, true, false and null need quotes.",
    "var ports = { 514: 'udp' }",
    "var ports = { '514': 'udp' }",
)
EXPECTED_KEY = BCP022.message("Expected a property name or a quoted key, but found {found:public}.")

BCP130 = Code(
    "BCP130",
    "Decorator not allowed here",
    "Decorators belong on parameters, variables, resources, outputs, metadata and types. The "
    "target scope and the properties of an object take none.",
    "@description('Everything')\ntargetScope = 'tenant'",
    "// Everything\ntargetScope = 'tenant'",
)
MISPLACED_DECORATOR = BCP130.message("Decorators are not allowed here.")

BCP132 = Code(
    "BCP132",
    "Decorator without a declaration",
    "A decorator applies to the declaration below it, and this one has none.",
    "param port int\n@minValue(1)",
    "@minValue(1)\nparam port int",
)
DANGLING_DECORATOR = BCP132.message("This decorator is not followed by a declaration.")

BCP140 = Code(
    "BCP140",
    "Multi-line string never closed",
    "A string that opens with ''' runs to the next '''.",
    "var yaml = '''\nprocessors: []\n",
    "var yaml = '''\nprocessors: []\n'''",
)
UNCLOSED_MULTILINE_STRING = BCP140.message("This string is never closed. End it with '''.")

VM009 = Code(
    "VM009",
    "Decimal number",
    "The language has integers only. A decimal can be handed on as a setting by way of json().",
    "var rate = 0.25",
    "var rate = json('0.25')",
)
DECIMAL_NUMBER = VM009.message("There are no decimal numbers. Write it as json('…').")

VM010 = Code(
    "VM010",
    "Template too large",
    "A template is at most 1 MiB of UTF-8. Split it into several that refer to each other's "
    "resources with existing.",
)
TOO_LARGE = VM010.message(
    "This {what:public} is larger than the limit of {limit:public} MiB. Split it up."
)
TOO_MANY_TOKENS = VM010.message(
    "This {what:public} has more than {limit:public} words and signs. Split it up."
)

VM013 = Code(
    "VM013",
    "Nested too deeply",
    "Expressions, types and resources nest at most 128 levels as written. An expression is at "
    "most 1,000 levels deep when each operand and each property access counts as one, and a "
    "type is built on at most 64 others in a row.",
)
NESTED_TOO_DEEPLY = VM013.message("This is nested more than {limit:public} levels deep.")
EXPRESSION_TOO_DEEP = VM013.message(
    "This expression is more than {limit:,} operands and accesses deep. Split it into variables."
)
TYPE_TOO_DEEP = VM013.message(
    "The type '{name:public}' is built on more than {limit:public} others in a row."
)

OUTSIDE_SUBSET = warning(
    "outside-subset",
    "Not in DataStream's subset of Bicep",
    "The meaning is plain and bicepvm follows it, but DataStream's specification does not "
    "describe this form, so the backend may refuse it.",
    "param note string?\noutput size int = length(note!)",
    "param note string?\noutput size int = length(note ?? '')",
)
UNDESCRIBED = OUTSIDE_SUBSET.message(
    "DataStream's specification does not describe {what:public}, so the backend may refuse it."
)
