"""What is reported about parameters, evaluation and deployments."""

from bicepvm.diagnostics.finding import Code, warning

VM014 = Code(
    "VM014",
    "Constant cannot be evaluated",
    "Metadata, a decorator's argument or a default that refers to nothing has no value.",
    "param port int = int('syslog')",
    "param port int = int('514')",
)
CONSTANT_FAILS = VM014.message("{reason}")

VM015 = Code(
    "VM015",
    "Internal error",
    "bicepvm itself failed, and the template may well be fine. Please report it with the "
    "message, the version and, if you can, the template.",
)
INTERNAL_ERROR = VM015.message(
    "bicepvm failed here ({fault:public}). The template may be fine; please report this."
)

VM030 = Code(
    "VM030",
    "Parameter without a value",
    "A parameter with no default must be given a value, unless its type is nullable. Use "
    "--params FILE, -p NAME=VALUE or, for a secret, --param-env NAME=VARIABLE.",
)
MISSING_VALUE = VM030.message(
    "The parameter '{name:public}' has no value. Give it one with {how:public}."
)
NOT_IN_FILE = VM030.message(
    "The parameter '{name:public}' has no value. Add the line: param {name:public} = …"
)
NOT_IN_ENVIRONMENT = "The parameter '{name:public}' has no value. Add it to a parameter file."
UNSET_VARIABLE = VM030.message(
    "The parameter '{name:public}' has no value, because {cause:public}. Set it and run the "
    "command again."
)

VM031 = Code(
    "VM031",
    "Parameter value refused",
    "A value or a default must fit the parameter's type, @allowed list, range and length. A "
    "secure value cannot be ***, which is only what is shown in a secret's place.",
    "@minValue(1024)\nparam port int = 514",
    "@minValue(1024)\nparam port int = 1514",
)
DEFAULT_FAILS = VM031.message("{reason}")
DEFAULT_REFUSED = VM031.message("The default of '{name:public}' is refused: {problem}.")
VALUE_REFUSED = VM031.message(
    "The value of '{name:public}' from {origin:public} is refused: {problem}."
)
NO_TEMPLATE = VM031.message("{reason}")
BAD_PARAMETER_FILE = VM031.message("This parameter file cannot be used: {problem}")

VM032 = Code(
    "VM032",
    "Undeclared parameter",
    "A value is given for a parameter that the template does not have. Names are case-sensitive.",
)
UNDECLARED = VM032.message(
    "The template has no parameter '{name}' (given in {origin:public}).{hint:public}"
)
MORE_UNDECLARED = VM032.message("{count:public} more parameters are given that the template lacks.")

_FLOW = "resource flow 'VirtualMetric/pipelines@2026-09-27' = {{ name: {} }}"
VM041 = Code(
    "VM041",
    "Expression fails",
    "An expression that a resource needs has no value, so the deployment is refused before it "
    "starts. Nothing is converted on its own: + adds ints only, and a condition must be a bool.",
    _FLOW.format("'flow_' + 'east'"),
    _FLOW.format("concat('flow_', 'east')"),
)
EXPRESSION_FAILS = VM041.message("{reason}")

ALWAYS_FAILS = warning(
    "always-fails",
    "Expression always fails",
    "No resource needs this expression, so the backend accepts the template. An output that "
    "fails makes the deployment fail at its very end, after everything is written.",
    "output first string = split('a,b', ',')[2]",
    "output first string = split('a,b', ',')[0]",
)
UNNEEDED_FAILS = ALWAYS_FAILS.message("{reason}")

MAY_FAIL = warning(
    "may-fail",
    "Fails for some parameter values",
    "This is under a condition, a branch or a loop that depends on values not known here. The "
    "deployment is refused whenever it is reached.",
    "param east bool\n" + _FLOW.format("east ? 'flow_' + 'east' : 'flow'"),
    "param east bool\n" + _FLOW.format("east ? 'flow_east' : 'flow'"),
)
FAILS_IF_REACHED = MAY_FAIL.message("If this is reached, it fails. {reason}")
SECRET_MAY_BE_PLAIN = MAY_FAIL.message("For some values this is refused. {reason}")

FAILS_WITH_DEFAULTS = warning(
    "fails-with-defaults",
    "Fails with the default values",
    "Other parameter values may work, but a deployment that leaves the defaults as they are is "
    "refused.",
    "param site string = 'East'\n" + _FLOW.format("'flow_${site}'"),
    "param site string = 'East'\n" + _FLOW.format("'flow_${toLower(site)}'"),
)
WITH_DEFAULTS = FAILS_WITH_DEFAULTS.message("With the default parameter values: {reason}")

# Under the code of the finding itself.
WITH_VALUES_OF = "With the values in {path:public}: {reason}"

SECRET_ON_COMMAND_LINE = warning(
    "secret-on-command-line",
    "Secure value given with -p",
    "Shells keep their history and other users can list a command's arguments. Put the value in "
    "an environment variable and name that with --param-env NAME=VARIABLE.",
    "",
    "",
)
GIVEN_AS_ARGUMENT = SECRET_ON_COMMAND_LINE.message(
    "'{name:public}' is secure, but your shell keeps what is given with -p. Use --param-env "
    "{name:public}=VARIABLE."
)

WRONG_ENVIRONMENT = warning(
    "wrong-environment",
    "Another environment's parameter file",
    "The configuration gives this parameter file to one environment, and the command gives it to "
    "another. That would deploy one tenant's values, such as its SIEM's address, to the other. "
    "Name the template in place of the file: --env brings its own parameter files.",
    "",
    "",
)
OF_ANOTHER_ENVIRONMENT = WRONG_ENVIRONMENT.message(
    "This file has the parameters of the environment '{owner:public}', and is given to "
    "'{chosen:public}'. Leave it out, or use --env {owner:public}."
)

# The causes of failures that a fix, or the ARM emulator, looks for.
WRONG_OPERANDS = "'{symbol:public}' takes {wanted:public}, not {found:public}.{hint:public}"
NO_PROPERTY = "The object has no property {key}.{hint}"
NOT_READABLE = "This reads {part} of {kind:public}.{hint:public}"
