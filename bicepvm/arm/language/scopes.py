"""The functions that answer for the place that is deployed to, and those that build ids."""

from bicepvm.arm.ids import GROUPS, Scope, address_in, same
from bicepvm.arm.language.functions import function
from bicepvm.evaluate.contexts import random_guid
from bicepvm.functions.registry import Context, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.plain import from_plain
from bicepvm.model.values import EMPTY_OBJECT, Object, Value

_SEGMENTS = Parameter("segments", kinds.STRING | kinds.INT, repeated=True)
_TYPE = Parameter("type", kinds.STRING)
# What `environment()` answers: the endpoints of Azure's public cloud. None is ever contacted.
_AZURE_CLOUD = {
    "name": "AzureCloud",
    "gallery": "https://gallery.azure.com/",
    "graph": "https://graph.windows.net/",
    "portal": "https://portal.azure.com",
    "graphAudience": "https://graph.windows.net/",
    "activeDirectoryDataLake": "https://datalake.azure.net/",
    "batch": "https://batch.core.windows.net/",
    "media": "https://rest.media.azure.net",
    "sqlManagement": "https://management.core.windows.net:8443/",
    "vmImageAliasDoc": "https://raw.githubusercontent.com/Azure/azure-rest-api-specs/master/"
    "arm-compute/quickstart-templates/aliases.json",
    "resourceManager": "https://management.azure.com/",
    "authentication": {
        "loginEndpoint": "https://login.microsoftonline.com/",
        "audiences": ["https://management.core.windows.net/", "https://management.azure.com/"],
        "tenant": "common",
        "identityProvider": "AAD",
    },
    "suffixes": {
        "acrLoginServer": ".azurecr.io",
        "azureDatalakeAnalyticsCatalogAndJob": "azuredatalakeanalytics.net",
        "azureDatalakeStoreFileSystem": "azuredatalakestore.net",
        "azureFrontDoorEndpointSuffix": "azurefd.net",
        "keyvaultDns": ".vault.azure.net",
        "sqlServerHostname": ".database.windows.net",
        "storage": "core.windows.net",
    },
}
_CLOUD = from_plain(_AZURE_CLOUD)


class DeploymentContext(Context):
    """What a template's functions know of its deployment.

    `group` is the resource group's document, once it is looked up.
    """

    def __init__(
        self, scope: Scope, tenant_id: str, deployment: Value, now: float, budget: Budget
    ) -> None:
        super().__init__(deployment=deployment, tenant=None, now=now, new_guid=random_guid)
        self.scope, self.tenant_id, self.budget = scope, tenant_id, budget
        self.group: Object = EMPTY_OBJECT


def subscription_document(subscription: str, tenant_id: str) -> dict[str, str]:
    return {
        "id": Scope(subscription).id,
        "subscriptionId": subscription,
        "tenantId": tenant_id,
        "displayName": "bicepvm",
    }


def tenant_document(tenant_id: str) -> dict[str, str]:
    return {
        "id": f"/tenants/{tenant_id}",
        "tenantId": tenant_id,
        "countryCode": "US",
        "displayName": "bicepvm",
    }


def _not_here(name: str, scope: Scope) -> EvaluationError:
    return EvaluationError(
        f"{name} has no answer in a deployment to a {scope.level}. "
        "Use it in a nested deployment whose expressionEvaluationOptions.scope is 'inner'."
    )


@function(
    "resourceGroup",
    summary="The resource group that is deployed to.",
    example=f"equals(resourceGroup().type, '{GROUPS}')",
)
def _resource_group(context: DeploymentContext) -> Value:
    if not context.scope.group:
        raise _not_here("resourceGroup()", context.scope)
    return context.group


@function(
    "subscription",
    summary="The subscription that is deployed to.",
    example="endsWith(subscription().id, subscription().subscriptionId)",
)
def _subscription(context: DeploymentContext) -> Value:
    if not context.scope.subscription:
        raise _not_here("subscription()", context.scope)
    return from_plain(subscription_document(context.scope.subscription, context.tenant_id))


@function("tenant", summary="The caller's tenant.", example="contains(tenant(), 'tenantId')")
def _tenant(context: DeploymentContext) -> Value:
    return from_plain(tenant_document(context.tenant_id))


@function(
    "deployment",
    summary="The running deployment.",
    example="equals(deployment().properties.mode, 'Incremental')",
)
def _deployment(context: DeploymentContext) -> Value:
    return context.deployment


@function(
    "environment",
    summary="The endpoints and suffixes of Azure's public cloud.",
    example="equals(environment().suffixes.storage, 'core.windows.net')",
)
def _environment(context: DeploymentContext) -> Value:
    return _CLOUD


def _split(
    name: str, arguments: tuple[str | int, ...], most_before: int
) -> tuple[list[str], str, list[str]]:
    """What stands before the type, the type, and the names after it."""
    texts = [str(each) for each in arguments]
    at = next((index for index, each in enumerate(texts[: most_before + 1]) if "/" in each), None)
    if at is None:
        raise EvaluationError(f"{name}() needs a resource type, such as 'Namespace/type'.")
    return texts[:at], texts[at], texts[at + 1 :]


def _id(context: Context, holder: str, resource_type: str, names: list[str]) -> str:
    context.budget.reserve_text(len(holder) + len(resource_type) + sum(map(len, names)))
    return address_in(holder, resource_type, names).path


@function(
    "resourceId",
    _SEGMENTS,
    summary="`resourceId([subscription], [group], type, name…)`, by default at this scope.",
    example="endsWith(resourceId('Contoso.Logs/sinks', 'a'), '/providers/Contoso.Logs/sinks/a')",
    returns=types.STRING,
)
def _resource_id(context: DeploymentContext, *arguments: str | int) -> str:
    before, resource_type, names = _split("resourceId", arguments, 2)
    scope = context.scope
    if len(before) == 1 and not scope.subscription:
        raise EvaluationError("At tenant scope, resourceId() needs the group's subscription too.")
    holder = scope.id
    if before:
        # Not through `Scope`, in which an empty group would mean the subscription.
        subscription = before[-2] if len(before) > 1 else scope.subscription
        holder = f"/subscriptions/{subscription}/resourceGroups/{before[-1]}"
    return _id(context, holder, resource_type, names)


@function(
    "subscriptionResourceId",
    _SEGMENTS,
    summary="`subscriptionResourceId([subscription], type, name…)`.",
    example="startsWith(subscriptionResourceId('s', 'A.B/c', 'd'), '/subscriptions/s/providers')",
    returns=types.STRING,
)
def _subscription_resource_id(context: DeploymentContext, *arguments: str | int) -> str:
    before, resource_type, names = _split("subscriptionResourceId", arguments, 1)
    subscription = before[0] if before else context.scope.subscription
    if not subscription:
        raise EvaluationError("Here subscriptionResourceId() needs a subscription's id first.")
    # This is how Bicep writes a resource group's `id`.
    if same(resource_type, GROUPS) and len(names) == 1:
        return context.budget.join([Scope(subscription).id, "/resourceGroups/", *names])
    return _id(context, Scope(subscription).id, resource_type, names)


@function(
    "tenantResourceId",
    _TYPE,
    _SEGMENTS,
    summary="The id of a resource of the tenant.",
    example="equals(tenantResourceId('A.B/c', 'd'), '/providers/A.B/c/d')",
    returns=types.STRING,
)
def _tenant_resource_id(context: Context, resource_type: str, *names: str | int) -> str:
    return _id(context, "", resource_type, [str(each) for each in names])


@function(
    "extensionResourceId",
    Parameter("extended", kinds.STRING),
    _TYPE,
    _SEGMENTS,
    summary="The id of a resource that extends another.",
    example="equals(extensionResourceId('/a', 'A.B/c', 'd'), '/a/providers/A.B/c/d')",
    returns=types.STRING,
)
def _extension_resource_id(
    context: Context, extended: str, resource_type: str, *names: str | int
) -> str:
    return _id(context, extended.rstrip("/"), resource_type, [str(each) for each in names])
