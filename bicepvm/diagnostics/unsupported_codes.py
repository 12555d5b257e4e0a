"""Bicep features that DataStream templates do not have."""

from bicepvm.diagnostics.finding import Code, Fix

# Advice without edits, for what a build would compile away.
OPT_IN = Fix("To have bicepvm compile it away, set [build] enabled = true in bicepvm.toml")

VM001 = Code(
    "VM001",
    "Functions cannot be declared",
    "DataStream has no func. Write the expression where it is needed, or apply a lambda with "
    "map().",
    "func label(port int) string => 'udp-${port}'",
    "var labels = map([514], port => 'udp-${port}')",
)
FUNC = VM001.message("DataStream templates cannot declare functions. Write the expression out.")

VM002 = Code(
    "VM002",
    "No modules",
    "A template is one file. Declare the module's resources in it, or deploy the other file "
    "first and refer to what it made with existing.",
    "module hub 'hub.bicep' = {\n  name: 'hub'\n}",
    "resource hub 'VirtualMetric/directors@2026-09-27' existing = {\n  name: 'hub'\n}",
)
MODULE = VM002.message("DataStream templates have no modules. Declare the resources in this file.")

VM003 = Code(
    "VM003",
    "Unsupported declaration",
    "A template stands alone, so import, using, extension, provider, test, assert and @export() "
    "are refused. A using line belongs in a .bicepparam file.",
    "import { transport } from 'types.bicep'",
    "type transport = 'udp' | 'tcp'",
)
UNSUPPORTED = VM003.message("DataStream templates do not support {what:public}.")

VM004 = Code(
    "VM004",
    "Wrong target scope",
    "Every DataStream resource belongs to the tenant. The line can also be left out.",
    "targetScope = 'subscription'",
    "targetScope = 'tenant'",
)
WRONG_SCOPE = VM004.message("The only target scope is 'tenant'.")

VM005 = Code(
    "VM005",
    "No file functions",
    "The backend gets the template's text and no other file. Put the content in a ''' string, "
    "or take it as a parameter and call loadTextContent() in the .bicepparam file, which is "
    "evaluated on your machine.",
    "var yaml = loadTextContent('parse.yaml')",
    "param yaml string",
)
FILE_FUNCTION = VM005.message(
    "A template cannot read files, so it has no {name:public}(). Put the text in a ''' string, or "
    "load "
    "it in a .bicepparam file."
)

VM008 = Code(
    "VM008",
    "No spread operator",
    "Merge objects with union() and join arrays with concat().",
    "var base = { port: 514 }\nvar settings = { ...base, protocol: 'tcp' }",
    "var base = { port: 514 }\nvar settings = union(base, { protocol: 'tcp' })",
)
SPREAD = VM008.message(
    "DataStream templates have no spread operator. Use {function:public}() instead."
)
