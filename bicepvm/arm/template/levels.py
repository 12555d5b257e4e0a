"""Which of Microsoft's types live outside a resource group. A namespace stands for all in it."""

from bicepvm.arm.ids import DEPLOYMENTS, GROUPS
from bicepvm.model.strings import lower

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


def lives_at(level: str, resource_type: str) -> bool:
    """Another publisher's type gets the benefit of the doubt."""
    namespace, kind, *_ = lower(resource_type).split("/")
    if level not in _FOLDED or not namespace.startswith("microsoft."):
        return True
    return not _FOLDED[level].isdisjoint((namespace, f"{namespace}/{kind}"))
