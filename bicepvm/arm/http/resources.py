"""The routes of subscriptions, resource groups and resources."""

from bicepvm.arm import ids
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import Json
from bicepvm.arm.http.calls import ApiCall, Reply, no_such_path
from bicepvm.arm.ids import Address, Scope
from bicepvm.arm.language.scopes import subscription_document, tenant_document
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object


def answer(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """Route a request. `segments` follow the scope in the path."""
    match scope.level, [each.lower() for each in segments]:
        case "tenant", ["tenants"]:
            return call.choose(GET=lambda: Reply(200, {"value": [tenant_document(call.tenant_id)]}))
        case "tenant", ["subscriptions"]:
            return call.choose(GET=lambda: _subscriptions(service, call))
        case "subscription", []:
            return call.choose(GET=lambda: Reply(200, _subscription(scope.subscription, call)))
        case "subscription", ["resourcegroups"]:
            return call.choose(GET=lambda: _groups(service, call, scope))
        case "subscription" | "resource group", ["resources"]:
            kind, group = call.filter_on("resourceType", "resourceGroup")
            scope = Scope(scope.subscription, scope.group or group)
            return call.choose(GET=lambda: _list(service, call, scope, scope.id, kind))
    address = ids.parse_address(call.path)
    if address is None or ids.same(address.root.type, ids.DEPLOYMENTS):
        raise no_such_path()
    if not address.is_collection:
        return _resource(service, call, address)
    holder = address._replace(types=address.types[:-1])
    if call.method == "POST" and address.names and address.types[-1].lower().startswith("list"):
        return Reply(200, service.provider.action(holder, address.types[-1]))
    if call.method != "GET":
        raise no_such_path()
    if address.names:
        service.provider.get(address.root)
    return _list(service, call, scope, holder.id if address.names else address.holder, address.type)


def _shown(document: Object) -> Json:
    return {key: to_plain(each) for key, each in document.entries.items()}


def _subscription(subscription: str, call: ApiCall) -> Json:
    return {**subscription_document(subscription, call.tenant_id), "state": "Enabled"}


def _subscriptions(service: Service, call: ApiCall) -> Reply:
    known = service.provider.subscriptions()
    return Reply(200, {"value": [_subscription(each, call) for each in known]})


def _groups(service: Service, call: ApiCall, scope: Scope) -> Reply:
    call.filter_on()
    return _list(service, call, scope, scope.id, ids.GROUPS)


def _list(service: Service, call: ApiCall, scope: Scope, holder: str, kind: str) -> Reply:
    service.provider.require_group(scope)

    def fetch(after: int, most: int) -> list[tuple[int, Json]]:
        return [(at, _shown(each)) for at, each in service.provider.page(holder, kind, after, most)]

    return call.paged(fetch)


def _resource(service: Service, call: ApiCall, address: Address) -> Reply:
    provider = service.provider

    def put() -> Reply:
        document, before = provider.put(address, call.body())
        return Reply(201 if before is None else 200, _shown(document))

    def head() -> Reply:
        provider.get(address)
        return Reply(204)

    return call.choose(
        PUT=put,
        GET=lambda: Reply(200, _shown(provider.get(address))),
        HEAD=head,
        PATCH=lambda: Reply(200, _shown(provider.patch(address, call.body()))),
        DELETE=lambda: Reply(200 if service.delete(address) else 204),
    )
