"""The codes with which an operation of a deployment fails."""

from bicepvm.diagnostics.finding import Code

NOT_FOUND = Code(
    "RESOURCE_NOT_FOUND",
    "Existing resource not found",
    "The template declares a resource as existing, and the tenant has none of that name. A "
    "sandbox starts empty: add the resource with bicepvm sandbox add TYPE NAME.",
)
OPERATION_FAILED = Code(
    "DEPLOYMENT_OPERATION_FAILED",
    "Operation failed",
    "The tenant could not carry the operation out, for a reason that has no code of its own, "
    "such as a full disk. What was written before stays. Deploy again once the cause is gone.",
)
EXPRESSION_FAILED = Code(
    "DEPLOYMENT_EXPRESSION_FAILED",
    "Expression failed during the deployment",
    "An expression failed on a value that only the running deployment knew, such as a property "
    "of another resource. Use .? where a property may be missing.",
)
TEMPLATE_INVALID = Code(
    "DEPLOYMENT_TEMPLATE_INVALID",
    "Resource refused",
    "With its values known, a resource turned out to be invalid (VM040), to hold a plain secret "
    "(VM042), to be declared twice (VM025) or to need a change that it cannot take (VM043).",
)
OUTPUT_FAILED = Code(
    "DEPLOYMENT_OUTPUT_FAILED",
    "Output failed",
    "Every resource was deployed, but an output could not be evaluated afterwards.",
)
OUTPUT_FAILS = OUTPUT_FAILED.message("The output '{name}' has no value. {reason}")
INTERNAL_ERROR = Code(
    "DEPLOYMENT_INTERNAL_ERROR",
    "Internal error during the deployment",
    "The deployment stopped on a fault of its own, not the template's. What was written before "
    "stays. Please report it.",
)
