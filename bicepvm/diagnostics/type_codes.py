"""What is reported about types and decorators."""

from bicepvm.diagnostics.finding import Code

BCP027 = Code(
    "BCP027",
    "Default of the wrong type",
    "A parameter's default must fit its type. Nothing is converted: '514' is not an int.",
    "param port int = '514'",
    "param port int = 514",
)
DEFAULT_MISFIT = BCP027.message("The default of '{name:public}' does not fit its type: {problem}.")

BCP033 = Code(
    "BCP033",
    "Value of the wrong type",
    "An output, or a variable with a type, must get a value of that type. Convert with "
    "string(), int() or bool().",
    "output port string = 514",
    "output port string = string(514)",
)
VALUE_MISFIT = BCP033.message("The value of '{name:public}' does not fit its type: {problem}.")

BCP047 = Code(
    "BCP047",
    "Interpolation in a type",
    "Types, those of resources included, are read before anything is evaluated.",
    "type zone = 'zone-${1}'",
    "type zone = 'zone-1'",
)
INTERPOLATED_TYPE = BCP047.message("A type cannot use interpolation. Write it out.")

BCP124 = Code(
    "BCP124",
    "Decorator on the wrong type",
    "@minValue and @maxValue apply to an int, @minLength and @maxLength to a string or an "
    "array, and @secure to a string or an object.",
    "@maxLength(5)\nparam port int",
    "@maxValue(65535)\nparam port int",
)
DECORATOR_TARGET_TYPE = BCP124.message(
    "@{name:public} applies to {expected:public}, not to {found:public}."
)

_WRONG_PLACE = "@{name:public} cannot be put on {place:public}. It belongs on {places:public}."

BCP125 = Code(
    "BCP125",
    "Decorator not for a parameter or a type",
    "This decorator has no meaning on a parameter, a type or metadata.",
    "@batchSize(2)\nparam port int",
    "param port int",
)
NOT_FOR_OTHERS = BCP125.message(_WRONG_PLACE)

BCP126 = Code(
    "BCP126",
    "Decorator not for a variable",
    "A variable takes only @description. One that is made from a secure parameter stays hidden "
    "without being told to.",
    "@minValue(1)\nvar port = 514",
    "@minValue(1)\nparam port int = 514",
)
NOT_FOR_VARIABLE = BCP126.message(_WRONG_PLACE)

BCP127 = Code(
    "BCP127",
    "Decorator not for a resource",
    "A resource takes @description and @metadata, and a resource loop @batchSize as well.",
    "@secure()\nresource hub 'VirtualMetric/directors@2026-09-27' existing = { name: 'hub' }",
    "resource hub 'VirtualMetric/directors@2026-09-27' existing = { name: 'hub' }",
)
NOT_FOR_RESOURCE = BCP127.message(_WRONG_PLACE)

BCP129 = Code(
    "BCP129",
    "Decorator not for an output",
    "An output takes @description, @metadata and @secure.",
    "@allowed(['udp'])\noutput protocol string = 'udp'",
    "output protocol 'udp' = 'udp'",
)
NOT_FOR_OUTPUT = BCP129.message(_WRONG_PLACE)

BCP302 = Code(
    "BCP302",
    "Unknown or invalid type",
    "Types are built from the declared ones and five others: array, bool, int, object and string. "
    "The members of a union are literals, all of one kind.",
    "param enabled boolean",
    "param enabled bool",
)
UNKNOWN_TYPE = BCP302.message("There is no type '{name:public}'.{hint:public}")
NOT_A_TYPE = BCP302.message("'{name:public}' is {what:public}, not a type.")
EXPECTED_TYPE = BCP302.message("Expected a type, such as string or int, but found {found:public}.")
MIXED_UNION = BCP302.message(
    "The members of a union must be literals of one kind, such as 'udp' | 'tcp'."
)
UNKNOWN_TYPE_MEMBER = BCP302.message("This type has nothing at {name:public}.")

VM006 = Code(
    "VM006",
    "Decorator given twice",
    "A declaration takes each decorator once.",
    "@minValue(1)\n@minValue(1024)\nparam port int",
    "@minValue(1024)\nparam port int",
)
REPEATED_DECORATOR = VM006.message("@{name:public} is given twice.")
