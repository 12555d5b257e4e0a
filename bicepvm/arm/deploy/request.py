"""Reads the body of a deployment, which a client sends or a nested deployment's resource has."""

import re
from dataclasses import dataclass

from bicepvm.arm import shapes
from bicepvm.arm.deploy.links import Link, Links, content_link_error
from bicepvm.arm.errors import ArmError, InvalidTemplateError, UndecidedError, bad_request
from bicepvm.arm.ids import Scope
from bicepvm.arm.storage.history import Slot
from bicepvm.arm.storage.provider import is_location
from bicepvm.model import kinds, types
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    EMPTY_OBJECT,
    UNKNOWN,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    kind_of,
    reveal_all,
    unfold,
    unknown_from,
)

_NAME = r"[-\w.()]{1,64}"


@dataclass(frozen=True, kw_only=True)
class Request:
    """A deployment as it is asked for.

    `base` is where relative paths start. `echoed` are the properties that are answered back.
    `new_group` is the resource group that is created for it, if there is none yet.
    """

    scope: Scope
    name: str
    tenant_id: str
    template: Object
    parameters: dict[str, Value]
    location: Value = None
    tags: Value = None
    base: Link | None = None
    new_group: Object | None = None
    is_outer: bool = False
    echoed: Object = EMPTY_OBJECT

    @property
    def id(self) -> str:
        return self.scope.deployment_id(self.name)

    @property
    def slot(self) -> Slot:
        return Slot(self.scope, self.name, self.tenant_id)

    @property
    def is_linked(self) -> bool:
        return self.echoed.get("templateLink") is not None


def check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise ArmError(
            400,
            "InvalidDeployment",
            "A deployment's name has 1 to 64 letters, digits, '-', '_', '.' and parentheses.",
        )


def read_request(slot: Slot, body: Object, links: Links, base: Link | None = None) -> Request:
    scope, name, tenant_id = slot
    check_name(name)
    properties = _known(body.get("properties"))
    if not isinstance(properties, Object):
        raise bad_request("A deployment needs a 'properties' object, with its mode and template.")
    _check_mode(properties)
    location = None if scope.group else _known(body.get("location"))
    if not scope.group and not is_location(location):
        message = f"A deployment to a {scope.level} needs a 'location', where its data is kept."
        raise ArmError(400, "LocationRequired", message)
    tags = body.get("tags")
    if not kind_of(tags) & (kinds.OBJECT | kinds.NULL):
        raise bad_request("A deployment's tags must be an object.")
    template, link, echoed = _template(properties, links, base)
    for key in ("parametersLink", "debugSetting"):
        if isinstance(given := properties.get(key), Object):
            echoed[key] = shapes.without(given, ["queryString"])
    return Request(
        scope=scope,
        name=name,
        tenant_id=tenant_id,
        template=template,
        parameters=_parameters(properties, links),
        location=location,
        tags=tags,
        base=link or base,
        is_outer=link is None and _evaluation_scope(properties) == "outer",
        echoed=Object(echoed),
    )


def _known(value: Value) -> Value:
    """A part of the request that must be known before the deployment starts."""
    if isinstance(value, Unknown):
        raise UndecidedError(f"This is needed before the deployment starts, but {value.cause}.")
    value = unfold(value)
    if isinstance(value, Secret) and value.kind == kinds.OBJECT:
        raise InvalidTemplateError(
            "A part of this deployment is an object computed from a secret, which could show in "
            "its keys. Write the object out, and use the secret only in its values."
        )
    return value


def _check_mode(properties: Object) -> None:
    mode = reveal_all(_known(properties.get("mode")))
    folded = mode.lower() if isinstance(mode, str) else mode
    if folded == "complete":
        raise ArmError(
            400,
            "DeploymentModeNotSupported",
            "bicepvm does not support Complete mode. Use Incremental.",
        )
    if folded not in (None, "incremental"):
        raise bad_request("A deployment's mode is 'Incremental' or 'Complete'.")
    for key in ("onErrorDeployment", "externalInputs", "extensionConfigs"):
        if isinstance(given := properties.get(key), Object) and given.entries:
            raise InvalidTemplateError("This is not supported by bicepvm.", ("properties", key))


def _evaluation_scope(properties: Object) -> str:
    options = _known(properties.get("expressionEvaluationOptions"))
    scope = reveal_all(_known(options.get("scope"))) if isinstance(options, Object) else None
    folded = "outer" if scope is None else str(scope).lower().replace("notspecified", "outer")
    if folded not in ("inner", "outer"):
        place = ("properties", "expressionEvaluationOptions", "scope")
        raise InvalidTemplateError("This must be 'inner' or 'outer'.", place)
    return folded


def _template(
    properties: Object, links: Links, base: Link | None
) -> tuple[Object, Link | None, dict[str, Value]]:
    inline, written = (_known(properties.get(key)) for key in ("template", "templateLink"))
    if (inline is None) == (written is None):
        raise InvalidTemplateError("A deployment has either a 'template' or a 'templateLink'.")
    if written is None:
        return shapes.as_object(inline, ("properties", "template")), None, {}
    place = ("properties", "templateLink")
    written = shapes.as_object(written, place)
    if written.get("id") is not None:
        raise InvalidTemplateError("Template specs are not supported by bicepvm. Use 'uri'.", place)
    link = _link(written, base, place)
    echoed = shapes.without(written, ["queryString"])
    if written.get("uri") is None:
        uri = link.uri.partition("?")[0]
        echoed = shapes.updated(echoed, {"uri": conceal(uri) if link.is_secret else uri})
    return links.content(link, written.get("contentVersion"), place), link, {"templateLink": echoed}


def _link(written: Object, base: Link | None, place: Path) -> Link:
    if written.marks & UNKNOWN:
        raise UndecidedError("The link is needed before the deployment starts.", place)
    parts = [written.get(key) for key in ("uri", "relativePath", "queryString")]
    uri, relative_path, query = map(reveal_all, parts)
    if relative_path is not None:
        if uri is not None or not isinstance(relative_path, str):
            raise InvalidTemplateError("A link has either a 'uri' or a 'relativePath'.", place)
        if base is None:
            raise InvalidTemplateError(
                "A relativePath needs a parent template that is linked too. This one was sent "
                "inline, so use 'uri'.",
                place,
            )
        link = base.sibling(relative_path, (*place, "relativePath"))
    elif isinstance(uri, str) and uri:
        link = Link(uri)
    else:
        raise content_link_error("The link has no 'uri'.", place)
    if isinstance(query, str) and query.strip("?"):
        link = link.with_query(query.lstrip("?"))
    is_secret = link.is_secret or any(isinstance(each, Secret) for each in parts[:2])
    return link._replace(is_secret=is_secret)


def _parameters(properties: Object, links: Links) -> dict[str, Value]:
    given, written = (_known(properties.get(key)) for key in ("parameters", "parametersLink"))
    place: Path = ("properties", "parameters")
    if written is not None:
        # Azure's own clients send an empty object beside a link.
        if given is not None and not (isinstance(given, Object) and not given.entries):
            problem = "A deployment has either 'parameters' or a 'parametersLink', not both."
            raise InvalidTemplateError(problem)
        place = ("properties", "parametersLink")
        written = shapes.as_object(written, place)
        given = links.content(_link(written, None, place), written.get("contentVersion"), place)
        given = _inside_file(given)
    entries = {} if given is None else shapes.as_object(given, place).entries
    return {name: _value(name, entry, (*place, name)) for name, entry in entries.items()}


def _inside_file(content: Object) -> Object:
    """The parameters in a linked file, which may or may not wrap them."""
    inner = content.get("parameters")
    is_marked = content.spelling("$schema") or content.spelling("contentVersion")
    if isinstance(inner, Object) and (is_marked or not inner.spelling("value")):
        return inner
    return content


def _value(name: str, entry: Value, place: Path) -> Value:
    if isinstance(entry, Secret) and isinstance(inner := entry.reveal(), Object):
        # A secret may choose the entry. None of its keys is ever shown.
        entry = Object({key: entry.part(item) for key, item in inner.entries.items()})
    if isinstance(entry, Unknown):
        return unknown_from(types.ANY, [entry])
    if isinstance(entry, Object) and entry.get("reference") is not None:
        raise InvalidTemplateError(
            "Key Vault references are not supported by bicepvm. Pass the value itself.", place
        )
    if not isinstance(entry, Object) or (entry.entries and not entry.spelling("value")):
        problem = f'The parameter {brief(name)} must be given as {{"value": …}}.'
        raise InvalidTemplateError(problem, place)
    return entry.get("value")
