"""Where a declared resource goes: its type, its name and its scope."""

from bicepvm.arm import ids
from bicepvm.arm.errors import InvalidTemplateError, at
from bicepvm.arm.ids import DEPLOYMENTS, GROUPS, Address, Scope
from bicepvm.arm.template.documents import Expander
from bicepvm.arm.template.reader import Declaration
from bicepvm.model import kinds
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.strings import lower
from bicepvm.model.values import Secret

# Which of Microsoft's types live outside a resource group. A namespace stands for all in it.
_AT_BOTH = (
    DEPLOYMENTS,
    "Microsoft.Authorization/roleAssignments",
    "Microsoft.Authorization/roleDefinitions",
    "Microsoft.Billing",
    "Microsoft.Capacity",
    "Microsoft.Consumption",
    "Microsoft.CostManagement",
    "Microsoft.Subscription",
)
_AT_LEVEL = {
    "subscription": (
        *_AT_BOTH,
        GROUPS,
        "Microsoft.Addons",
        "Microsoft.Advisor",
        "Microsoft.AlertsManagement/alerts",
        "Microsoft.Authorization",
        "Microsoft.Automanage/configurationProfileAssignments",
        "Microsoft.Blueprint",
        "Microsoft.ChangeAnalysis",
        "Microsoft.EventGrid/eventSubscriptions",
        "Microsoft.Features",
        "Microsoft.Insights/dataCollectionRuleAssociations",
        "Microsoft.Insights/diagnosticSettings",
        "Microsoft.Insights/logProfiles",
        "Microsoft.Maintenance/configurationAssignments",
        "Microsoft.ManagedServices",
        "Microsoft.Network/networkManagerConnections",
        "Microsoft.Peering/peerAsns",
        "Microsoft.PolicyInsights",
        "Microsoft.ProviderHub",
        "Microsoft.Quota",
        "Microsoft.Resources/deploymentStacks",
        "Microsoft.Resources/links",
        "Microsoft.Resources/tags",
        "Microsoft.Security",
        "Microsoft.SerialConsole",
        "Microsoft.Support",
    ),
    "tenant": (
        *_AT_BOTH,
        "Microsoft.AADIAM",
        "Microsoft.BillingBenefits",
        "Microsoft.Intune",
        "Microsoft.Management",
        "Microsoft.Marketplace",
        "Microsoft.Portal/tenantConfigurations",
    ),
}
_FOLDED = {level: frozenset(map(lower, each)) for level, each in _AT_LEVEL.items()}


def _type_and_names(declaration: Declaration, expander: Expander) -> tuple[str, list[str]]:
    body, place, parent = declaration.body, declaration.place, declaration.parent
    if isinstance(expander.value(body.get("type"), (*place, "type")), Secret):
        raise InvalidTemplateError("A resource's type cannot be a secret.", (*place, "type"))
    kind, name = (expander.text(body.get(key), (*place, key)) for key in ("type", "name"))
    # Inside its parent too, a child may have its full type, and then has its full name.
    if parent is None or ids.starts_with_namespace(kind):
        return kind, name.split("/")
    above, names = _type_and_names(parent, expander)
    return f"{above}/{kind}", [*names, *name.split("/")]


def has_secret_name(declaration: Declaration, expander: Expander) -> bool:
    body, place, parent = declaration.body, declaration.place, declaration.parent
    name = expander.value(body.get("name"), (*place, "name"))
    return isinstance(name, Secret) or (parent is not None and has_secret_name(parent, expander))


def address_of(declaration: Declaration, expander: Expander, *, deploys: bool = True) -> Address:
    """A resource's address. If not deployed its name may be empty, and `dependsOn` finds it."""
    kind, names = _type_and_names(declaration, expander)
    root = declaration
    while root.parent and not ids.starts_with_namespace(str(root.body.get("type"))):
        root = root.parent
    holder = _holder(root, expander, is_deployment=ids.same(kind, ids.DEPLOYMENTS))
    with at((*declaration.place, "name")):
        address = ids.address_in(holder, kind, names)
    if deploys and not all(names):
        problem = "A resource's name cannot be empty, nor can a segment of it."
        raise InvalidTemplateError(problem, (*declaration.place, "name"))
    scope, is_existing = address.scope, declaration.is_existing
    if deploys and holder == scope.id and not is_existing and not _lives_at(scope.level, kind):
        raise InvalidTemplateError(
            f"A resource of the type {brief(kind)} cannot be deployed to a {scope.level}. Put it "
            "in a nested deployment that names its subscriptionId or its resourceGroup.",
            (*declaration.place, "type"),
        )
    if address.is_group and scope.subscription:
        return ids.group_address(Scope(scope.subscription, address.name))
    return address


def _holder(declaration: Declaration, expander: Expander, *, is_deployment: bool) -> str:
    """The id of the scope that it is deployed to, or of the resource that it extends."""
    body, place = declaration.body, declaration.place
    own = expander.names.context.scope

    def given(key: str) -> str:
        value = expander.known(body.get(key), kinds.STRING | kinds.NULL, (*place, key))
        return expander.work.masker.opened(value) if isinstance(value, str | Secret) else ""

    subscription, group, extended = given("subscriptionId"), given("resourceGroup"), given("scope")
    if "/" in subscription + group:
        raise InvalidTemplateError("subscriptionId and resourceGroup are names, not ids.", place)
    scope = Scope(subscription or own.subscription, group) if subscription or group else own
    if scope.group and not scope.subscription:
        problem = "At tenant scope, a resourceGroup needs a subscriptionId beside it."
        raise InvalidTemplateError(problem, (*place, "resourceGroup"))
    if not is_deployment and not declaration.is_existing and not ids.same(scope.id, own.id):
        problem = "Only a nested deployment can go to another subscription or resource group."
        raise InvalidTemplateError(problem, place)
    return _extended(extended, scope, (*place, "scope"), is_deployment) if extended else scope.id


def _extended(written: str, scope: Scope, place: Path, is_deployment: bool) -> str:
    is_management = lower(written).startswith("microsoft.management/")
    above = "" if is_management else scope.id
    path = written if written.startswith("/") else f"{above}/providers/{written}"
    target, rest = ids.split_scope(path)
    if not rest:
        return target.id
    if is_deployment:
        raise InvalidTemplateError(
            "A nested deployment can go to a resource group, a subscription or the tenant. "
            "Management groups are not supported by bicepvm.",
            place,
        )
    address = ids.parse_address(path)
    if address is None or address.is_collection:
        raise InvalidTemplateError("A scope is an id, or 'Namespace/type/name'.", place)
    return address.id


def _lives_at(level: str, resource_type: str) -> bool:
    """Another publisher's type gets the benefit of the doubt."""
    namespace, kind, *_ = lower(resource_type).split("/")
    if level not in _FOLDED or not namespace.startswith("microsoft."):
        return True
    return not _FOLDED[level].isdisjoint((namespace, f"{namespace}/{kind}"))
