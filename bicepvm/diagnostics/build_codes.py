"""The mistakes of a project of many files. Where Bicep has a code for one, it is Bicep's."""

from bicepvm.diagnostics import name_codes, resource_codes, syntax_codes, type_codes
from bicepvm.diagnostics.finding import Code

BCP051 = Code(
    "BCP051",
    "Absolute path",
    "A module, an import or a loaded file is named by a path from the file that names it.",
)
ABSOLUTE_PATH = BCP051.message("This path is absolute. Write it from this file's folder.")

BCP098 = Code("BCP098", "Backslash in a path", "Paths are written with /, on Windows too.")
BACKSLASH = BCP098.message("This path has a backslash. Write / between folders.")

BCP091 = Code(
    "BCP091",
    "File cannot be read",
    "The file is missing, is no text, or is too large. Its path starts at the file that names it.",
)
UNREADABLE = BCP091.message("{reason:public}")

PATH_REFUSED = Code(
    "BUILD_PATH_REFUSED",
    "Not a file of the project",
    "A build reads only files below the folder of bicepvm.toml, also through links, so that a "
    "pull request cannot put another file of the machine into a template. It fetches nothing.",
)
OUTSIDE_PROJECT = PATH_REFUSED.message(
    "This path leads out of the project, {root:public}. Move the file into it."
)
NOT_LOCAL = PATH_REFUSED.message(
    "A registry or a template spec cannot be used. Give the path of a .bicep file of the project."
)
NOT_BICEP = PATH_REFUSED.message("This must be the path of a {suffix:public} file.")

BCP095 = Code(
    "BCP095",
    "Files in a circle",
    "A file cannot lead back to itself through module, import or extends. Move what both need to "
    "a third file.",
)
FILE_CYCLE = BCP095.message("These files use each other in a circle: {cycle:public}.")

BCP053 = Code(
    "BCP053",
    "No such member",
    "A module has a name and outputs, and a namespace has what its file marks with @export().",
)
NO_MEMBER = BCP053.message("{owner:public} has no {noun:public} '{name:public}'.{hint:public}")

BCP360 = Code("BCP360", "Not exported", "Only what a file marks with @export() can be imported.")
NOT_EXPORTED = BCP360.message("{path:public} does not export '{name:public}'.{hint:public}")

BCP372 = Code(
    "BCP372",
    "Export that is not constant",
    "An import deploys nothing and has no parameters, so an exported variable cannot read a "
    "parameter, a resource or a module.",
)
EXPORT_READS = BCP372.message(
    "An exported variable cannot depend on '{name:public}', {what:public}."
)

BCP402 = Code(
    "BCP402",
    "Spread of the wrong kind",
    "An array takes the items of arrays, and an object the properties of objects.",
)
SPREAD_KIND = BCP402.message("Only {expected:public} can be spread here, not {found:public}.")

BCP417 = Code(
    "BCP417",
    "Spread in a body",
    "The body of a resource or a module lists its own keys. Spread inside properties or params.",
)
SPREAD_IN_BODY = BCP417.message("A body cannot have a spread. Put it inside '{key:public}'.")

BCP186 = Code(
    "BCP186", "Loaded file is malformed", "The file is not the JSON or YAML that it is loaded as."
)
MALFORMED = BCP186.message("{path:public} cannot be read as {form:public}. {reason}")

BCP235 = Code("BCP235", "Nothing at the path", "The JSONPath is invalid, or selects nothing.")
NOTHING_SELECTED = BCP235.message("This JSONPath is invalid, or selects nothing in {path:public}.")

TOO_DEEP = syntax_codes.VM010.message(
    "{what:public} nest more than {limit:public} deep here. Use fewer levels."
)
TOO_LARGE = syntax_codes.VM010.message(
    "With its modules, functions and loaded files, the template grows past the limit of "
    "{limit:public}. Each use of one is a copy: use fewer, or split the template."
)
NOT_IN_FUNCTION = name_codes.BCP057.message(
    "A function cannot read '{name:public}', {what:public}. Pass it as an argument."
)
NO_FUNCTION = name_codes.BCP107.message(
    "'{namespace:public}' has no function '{name:public}'.{hint:public}"
)
WRONG_ENCODING = name_codes.BCP070.message("The encoding must be {known:public}.")
ARGUMENT_MISFIT = name_codes.BCP070.message(
    "The argument '{name:public}' of {function:public}() does not fit its type: {problem}."
)
ONCE_ONLY_DEFAULT = name_codes.BCP065.message(
    "The default of '{name:public}' calls {function:public}(), which a module cannot. Pass it from "
    "a parameter of the root template."
)
UNKNOWN_MODULE_KEY = resource_codes.BCP037.message(
    "A module's body takes only name, params and dependsOn, not {key:public}.{hint:public}"
)
UNKNOWN_PARAMETER = resource_codes.BCP037.message(
    "{path:public} has no parameter '{name:public}'.{hint:public}"
)
MISSING_ARGUMENTS = resource_codes.BCP035.message(
    "The module '{module:public}' needs a value for {names:public}. Add it to params."
)
PARAMETER_MISFIT = resource_codes.BCP036.message(
    "The module's parameter '{name:public}' refuses this: {problem}."
)
PLAIN_ARGUMENT = resource_codes.VM042.message(
    "The module's parameter '{name:public}' is secure, and this value would be stored in the "
    "template. Pass it from a @secure() parameter of the root template."
)
TYPE_RULE_BROKEN = type_codes.BCP033.message(
    "The value of '{name:public}' breaks a rule of its type: {problem}."
)
NOT_CONSTANT = name_codes.BCP032.message(
    "The arguments of {name:public}() must be constant text, as the file is read before any "
    "parameter has a value."
)
