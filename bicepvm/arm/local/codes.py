"""The codes that `bicepvm arm whatif` and `deploy` print, for `explain`. Most are Azure's."""

from bicepvm.diagnostics.finding import Code, Severity

OTHER_SCOPE = Code(
    "SchemaOfAnotherScope",
    "The ARM template is not meant for a resource group",
    "Its $schema names a subscription, a management group or a tenant, but --resource-group sends "
    "it to a group. Leave that option out, and the $schema decides.",
    severity=Severity.WARNING,
)
NOT_JSON = Code(
    "InvalidRequestContent",
    "The ARM template or a resource's body cannot be read",
    "A template is a JSON object, in which comments and line breaks inside strings are allowed. A "
    "resource's properties are an object too.",
)
_OTHERS = (
    Code(
        "InvalidTemplate",
        "The ARM template or a parameter's value is refused",
        "The message names the cause: a section or an expression that is wrong, a value that does "
        "not fit its parameter, a cycle, a limit, or a feature that bicepvm lacks. All that can be "
        "known beforehand is checked before the first write.",
    ),
    Code(
        "RefusedByAzure",
        "The ARM template runs here, but Azure would refuse it",
        "For example, it calls utcNow() or newGuid() outside a parameter's default, reads a "
        "variable in a default, or has more than 800 resources. Change it before you deploy it to "
        "Azure.",
        severity=Severity.WARNING,
    ),
    Code(
        "StandIn",
        "A property that only Azure would know was made up",
        "The template reads a property that was not written to the resource. In Azure its service "
        "may supply it; here it reads as text that begins with bicepvm-stand-in. If the name is "
        "misspelt, the deployment will fail in Azure.",
        severity=Severity.WARNING,
    ),
    Code(
        "InvalidContentLink",
        "A linked ARM template or parameter file cannot be used",
        "The link must answer 200 within 30 seconds, with a JSON object of at most 4 MB and the "
        "contentVersion that the link names. A host other than loopback needs --allow-host.",
    ),
    Code(
        "InvalidDeployment",
        "An ARM deployment's name is not allowed",
        "A name has 1 to 64 letters, digits, '-', '_', '.' and parentheses.",
    ),
    Code(
        "InvalidDeploymentLocation",
        "An ARM deployment exists in another location",
        "Above a resource group, a deployment's name stays tied to the location that it first had. "
        "Give that one with --location, or choose another --name.",
    ),
    Code(
        "LocationRequired",
        "A resource group or an ARM deployment has no location",
        "Every resource group needs one, and so does a nested deployment to a subscription or the "
        "tenant. Add 'location' to the resource.",
    ),
    Code(
        "InvalidResourceGroup",
        "A resource group's name is not allowed",
        "A name has up to 90 letters, digits, '-', '_', '.' and parentheses, and does not end "
        "in '.'.",
    ),
    Code(
        "InvalidResourceGroupLocation",
        "A resource group exists in another location",
        "A group cannot move. Keep its location, or give the group another name.",
    ),
    Code(
        "DeploymentModeNotSupported",
        "An ARM deployment asks for Complete mode",
        "Complete mode deletes what the template leaves out, and bicepvm does not model that. Set "
        "the mode to Incremental.",
    ),
    Code(
        "DeploymentActive",
        "An ARM deployment of that name is still running",
        "Another process runs it on the same state file. Wait for it, or choose another --name.",
    ),
    Code(
        "DeploymentFailed",
        "An ARM deployment stopped at a resource",
        "The error before this one names the resource and the cause. What was written until then "
        "stays, and the resources after it are skipped.",
    ),
    Code(
        "ResourceDeploymentFailure",
        "An Azure resource or a nested deployment did not succeed",
        "A resource ends so when its body sets properties.provisioningState to Failed or Canceled, "
        "which is the way to rehearse a failure.",
    ),
    Code(
        "DeploymentOutputEvaluationFailed",
        "An ARM template's outputs cannot be evaluated",
        "Every resource was deployed. Often an output reads a property that only the real service "
        "would add to a resource.",
    ),
    Code(
        "DeploymentTimeout",
        "An ARM deployment ran for too long",
        "A run is stopped after 30 minutes. What was written until then stays.",
    ),
    Code(
        "DeploymentNotFound",
        "An ARM template reads a deployment that does not exist",
        "Check its name and scope. To read one from an earlier command, use the same --state.",
    ),
    Code(
        "ResourceNotFound",
        "An ARM template needs a resource that does not exist",
        "Only what was deployed here exists, and without --state each command starts empty. If the "
        "template deploys it too, add it to dependsOn: an id in reference() sets no order.",
    ),
    Code(
        "ParentResourceNotFound",
        "An Azure resource's parent does not exist",
        "A child does not wait for its parent unless dependsOn names it. If another template "
        "deploys the parent, deploy that first, with the same --state.",
    ),
    Code(
        "ResourceGroupNotFound",
        "A nested deployment targets a resource group that does not exist",
        "Only the group that --resource-group names is created for you. Deploy the other one "
        "first, as a resource of a subscription template or with the same --state.",
    ),
    Code(
        "ServiceUnavailable",
        "The ARM state file cannot be used",
        "It is locked, damaged, or on a disk that is full. The message says which.",
    ),
    Code(
        "InternalServerError",
        "bicepvm failed while it ran an ARM deployment",
        "The fault is in bicepvm and not in the template. Please report it, with the message.",
    ),
)
ARM_CODES = {each.id: each for each in sorted((OTHER_SCOPE, NOT_JSON, *_OTHERS))}
