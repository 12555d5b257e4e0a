"""What the binder reports about names, references and calls."""

from bicepvm.diagnostics.finding import Code

BCP025 = Code(
    "BCP025",
    "Property declared twice",
    "An object has each key once, and keys that differ only in case are the same key.",
    "var settings = { port: 514, Port: 1514 }",
    "var settings = { port: 1514 }",
)
DUPLICATE_KEY = BCP025.message(
    "The property {key:public} is declared more than once (keys ignore case)."
)

BCP028 = Code(
    "BCP028",
    "Name declared twice",
    "Parameters, variables, resources and types share one set of names. Outputs have a set of "
    "their own, and so has metadata. The names sys and az are reserved.",
    "param port int\nvar port = 514",
    "param port int\nvar defaultPort = 514",
)
DUPLICATE_NAME = BCP028.message("The name '{name:public}' is declared more than once.")
RESERVED_NAME = BCP028.message("The name '{name:public}' is reserved. Choose another.")

BCP032 = Code(
    "BCP032",
    "Constant expected",
    "Metadata and the arguments of decorators are read before anything is bound, so they cannot "
    "refer to a name, to deployment() or to tenant().",
    "var lowest = 1024\n@minValue(lowest)\nparam port int",
    "@minValue(1024)\nparam port int",
)
NOT_CONSTANT = BCP032.message("This value must be a constant, so it cannot use '{name:public}'.")

BCP057 = Code(
    "BCP057",
    "Unknown name",
    "Nothing of this name is declared where it is used. Names are case-sensitive, outputs "
    "cannot be read, and a nested resource is parent::child outside its parent.",
    "var port = 514\noutput listening int = prot",
    "var port = 514\noutput listening int = port",
)
UNKNOWN_NAME = BCP057.message("The name '{name:public}' does not exist here.{hint:public}")
UNKNOWN_HIDDEN_NAME = BCP057.message(
    "This name does not exist here. It is not shown, as it may be a secret. If it is text, put it "
    "in single quotes."
)
NOT_A_VALUE = BCP057.message("'{name:public}' is {what:public}, which cannot be used as a value.")
UNKNOWN_CHILD = BCP057.message(
    "'{parent:public}' has no nested resource '{name:public}'.{hint:public}"
)

BCP059 = Code(
    "BCP059",
    "Not a function",
    "Only built-in functions can be called. An array's item is read with square brackets.",
    "var ports = [514]\noutput port int = ports(0)",
    "var ports = [514]\noutput port int = ports[0]",
)
NOT_A_FUNCTION = BCP059.message("'{name:public}' is {what:public}, not a function.")

BCP065 = Code(
    "BCP065",
    "Only for a parameter's default",
    "newGuid() and utcNow() answer differently each time, so they are called once, as the "
    "parameters are bound. Use the parameter wherever the value is needed.",
    "var stamp = utcNow()",
    "param stamp string = utcNow()",
)
ONLY_IN_DEFAULT = BCP065.message("{name:public}() can be called only in a parameter's default.")

BCP070 = Code(
    "BCP070",
    "Argument of the wrong kind",
    "filter, map, reduce, sort and toObject take lambdas with a set number of parameters, and "
    "no other function takes one. Each decorator takes one kind of value.",
    "@maxValue('65535')\nparam port int",
    "@maxValue(65535)\nparam port int",
)
LAMBDA_EXPECTED = BCP070.message("{name:public}() takes a lambda here, such as x => x.")
LAMBDA_UNEXPECTED = BCP070.message("{name:public}() does not take a lambda here.")
LAMBDA_ARITY = BCP070.message(
    "This lambda of {name:public}() takes {expected:public}, not {found:public}."
)
DECORATOR_ARGUMENT = BCP070.message(
    "@{name:public} takes {expected:public}, but this is {found:public}."
)

BCP071 = Code(
    "BCP071",
    "Wrong number of arguments",
    "The function or decorator is given more or fewer arguments than it takes.",
    "var name = replace('a-b', '-')",
    "var name = replace('a-b', '-', '_')",
)
ARGUMENT_COUNT = BCP071.message(
    "{signature:public} takes {expected:public}, but is given {found:public}."
)

BCP072 = Code(
    "BCP072",
    "Default refers to more than parameters",
    "Parameters are bound before variables, resources or the deployment exist. A default may "
    "use other parameters and tenant().",
    "var base = 500\nparam port int = base + 14",
    "param base int = 500\nparam port int = base + 14",
)
DEFAULT_REFERS = BCP072.message("A default can refer only to other parameters, and {what:public}.")

BCP079 = Code(
    "BCP079",
    "Refers to itself",
    "A declaration's value cannot depend on that same declaration. A type can hold itself only "
    "through an array or an optional property.",
    "var tags = concat(tags, ['edge'])",
    "var common = ['secops']\nvar tags = concat(common, ['edge'])",
)
SELF_REFERENCE = BCP079.message("'{name:public}' refers to itself.")

BCP080 = Code(
    "BCP080",
    "Cycle",
    "Each of these declarations needs another of them first, so none can be worked out. A child "
    "resource always waits for its parent.",
    "var low = high - 1\nvar high = low + 1",
    "var low = 514\nvar high = low + 1",
)
CYCLE = BCP080.message("These refer to each other in a cycle: {cycle:public}.")

BCP082 = Code(
    "BCP082",
    "Unknown function",
    "DataStream has a subset of Bicep's functions and decorators, and none that is about Azure. "
    "Their names are case-sensitive.",
    "var name = tolower('EDGE')",
    "var name = toLower('EDGE')",
)
UNKNOWN_FUNCTION = BCP082.message("DataStream has no function '{name:public}'.{hint:public}")
UNKNOWN_DECORATOR = BCP082.message("DataStream has no decorator '{name:public}'.{hint:public}")

BCP107 = Code(
    "BCP107",
    "Unknown namespace",
    "Every function is in the namespace sys, which can be left out. Values and resources have "
    "no methods.",
    "var name = az.trim(' edge ')",
    "var name = sys.trim(' edge ')",
)
FOREIGN_NAMESPACE = BCP107.message(
    "'{name:public}' cannot be called on this: the only namespace of functions is 'sys'."
)

BCP242 = Code(
    "BCP242",
    "Misplaced lambda",
    "A lambda is not a value. Write it directly as an argument of filter, map, reduce, sort or "
    "toObject.",
    "var twice = n => n * 2",
    "var twice = map([1, 2], n => n * 2)",
)
MISPLACED_LAMBDA = BCP242.message(
    "A lambda can only be an argument of filter, map, reduce, sort or toObject."
)
