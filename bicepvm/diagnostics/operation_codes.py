"""The codes with which a tenant refuses a deployment, or one of its operations fails."""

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
PLAN_OUTDATED = Code(
    "DEPLOYMENT_PLAN_OUTDATED",
    "Saved plan no longer holds",
    "The template, the tenant, a parameter or a change differs from the saved plan, so nothing "
    "was written. Plan again with whatif --out, and review the new plan.",
)
OUTPUT_FAILED = Code(
    "DEPLOYMENT_OUTPUT_FAILED",
    "Output failed",
    "Every resource was deployed, but an output could not be evaluated afterwards.",
)
OUTPUT_FAILS = OUTPUT_FAILED.message("The output '{name:public}' has no value. {reason}")
INTERNAL_ERROR = Code(
    "DEPLOYMENT_INTERNAL_ERROR",
    "Internal error during the deployment",
    "The deployment stopped on a fault of its own, not the template's. What was written before "
    "stays. Please report it.",
)
CANCELED = Code(
    "DEPLOYMENT_CANCELED",
    "Deployment canceled",
    "Ctrl-C or bicepvm deployments cancel stopped the deployment before this point. The resource "
    "that was running finished, and what was written stays. Deploy again to carry on.",
)
TIMED_OUT = Code(
    "DEPLOYMENT_TIMED_OUT",
    "Deployment timed out",
    "A deployment may take 30 minutes. The resource that was running then finished, and the rest "
    "were skipped. Deploy again: what matches already is not written twice.",
)
INTERRUPTED = Code(
    "DEPLOYMENT_INTERRUPTED",
    "Deployment interrupted",
    "The process that ran the deployment is gone, or could no longer record its progress. The "
    "operation that was running may have been applied or not. Deploy again to settle it.",
)
OPERATION_UNFINISHED = Code(
    "DEPLOYMENT_OPERATION_UNFINISHED",
    "Operation unfinished",
    "The deployment ended while this operation ran, as after a second Ctrl-C, so its result is "
    "not known. A what-if shows whether it was applied.",
)
CHANGED_SINCE = Code(
    "ROLLBACK_OUTDATED",
    "Changed since the deployment",
    "A resource that the deployment modified has changed again, or is gone, and a rollback would "
    "undo that too. Roll back the later deployments first, or deploy the template as it should be.",
)
CANNOT_UNDO = Code(
    "NOT_REVERSIBLE",
    "Cannot be rolled back or retired",
    "A rollback needs the values from before, which only bicepvm's own engine keeps, in the "
    "history on the machine that deployed. A retirement needs a type that has a status.",
)
IN_USE = Code(
    "RESOURCE_IN_USE",
    "Resource still in use",
    "Another resource holds this one's id, so the sandbox does not remove it. Remove or change "
    "that one first. bicepvm retire lists the order.",
)

VM403 = Code(
    "VM403",
    "Permission or feature missing",
    "Your role lacks a permission, or the edition a feature, that a resource needs. Each is "
    "listed once, and nothing was read or written. A what-if needs only the read permissions "
    "and the features. On the sandbox, --role and --edition say what you have.",
)
LACKS_PERMISSION = VM403.message(
    "'{symbol:public}' needs the permission {key:public}, which your role lacks."
)
LACKS_FEATURE = VM403.message(
    "'{symbol:public}' needs the feature {key:public}, which this edition lacks."
)
VM500 = Code(
    "VM500",
    "Permissions could not be checked",
    "The tenant failed when it was asked what you may do, so nothing was read or written. The "
    "template is not at fault. Try again.",
)
ACCESS_UNCHECKED = VM500.message("Your permissions could not be checked: {reason}")
