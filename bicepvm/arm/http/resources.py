"""The routes of subscriptions, resource groups and resources."""

from bicepvm.arm import ids
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import Json
from bicepvm.arm.http.calls import ApiCall, Reply, no_such_path
from bicepvm.arm.ids import Address, Scope
from bicepvm.arm.language.scopes import subscription_document, tenant_document
from bicepvm.model.plain import to_plain


def answer(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """Route a request. `segments` follow the scope in the path."""
    match scope.level, [each.lower() for each in segments]:
        case "tenant", ["tenants"]:
            call.allow("GET")
            return Reply(200, {"value": [tenant_document(call.tenant_id)]})
        case "tenant", ["subscriptions"]:
            call.allow("GET")
            known = service.provider.subscriptions()
            return Reply(200, {"value": [_subscription(each, call) for each in known]})
        case "subscription", []:
            call.allow("GET")
            return Reply(200, _subscription(scope.subscription, call))
        case "subscription", ["resourcegroups"]:
            call.allow("GET")
            call.filter_on()
            return _list(service, call, scope, scope.id, ids.GROUPS)
        case "subscription" | "resource group", ["resources"]:
            kind, group = call.filter_on("resourceType", "resourceGroup")
            call.allow("GET")
            scope = Scope(scope.subscription, scope.group or group)
            return _list(service, call, scope, scope.id, kind)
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


def _subscription(subscription: str, call: ApiCall) -> Json:
    return {**subscription_document(subscription, call.tenant_id), "state": "Enabled"}


def _list(service: Service, call: ApiCall, scope: Scope, holder: str, kind: str) -> Reply:
    service.provider.require_group(scope)

    def fetch(after: int, most: int) -> list[tuple[int, object]]:
        found = service.provider.page(holder, kind, after, most)
        return [(position, to_plain(each)) for position, each in found]

    return call.paged(fetch)


def _resource(service: Service, call: ApiCall, address: Address) -> Reply:
    call.allow("PUT", "GET", "HEAD", "PATCH", "DELETE")
    if call.method == "PUT":
        document, before = service.provider.put(address, call.body())
        return Reply(201 if before is None else 200, to_plain(document))
    if call.method == "PATCH":
        return Reply(200, to_plain(service.provider.patch(address, call.body())))
    if call.method == "DELETE":
        return Reply(200 if service.delete(address) else 204)
    document = service.provider.get(address)
    return Reply(204) if call.method == "HEAD" else Reply(200, to_plain(document))
