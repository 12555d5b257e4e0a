"""`bicepvm sandbox`: manage the local tenant."""

import json

from bicepvm.catalog.resource_types import require_type
from bicepvm.catalog.schema import PROVIDER
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output, table_lines
from bicepvm.cli.render.reports import tenant_line
from bicepvm.cli.tenants import choose_tenant, open_sandbox, open_tenant, own_sandbox_path
from bicepvm.deploy.repairs.patch import RefusedRepairError
from bicepvm.deploy.review.inventory import Inventory, Place
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.functions.json_text import parse_json
from bicepvm.library.rest_api import tenant_of
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.plain import Plain, to_plain
from bicepvm.project.files import file_identity
from bicepvm.sandbox import tokens
from bicepvm.sandbox.removal import remove
from bicepvm.sandbox.seed import describe
from bicepvm.sandbox.tenant import Sandbox

# What an action did, as JSON and as text.
Result = tuple[dict[str, object], list[Line]]


def run(options: Options, output: Output) -> int:
    # The environment of a pull is its source.
    path = options.sandbox if options.action == "pull" else own_sandbox_path(options)
    with open_sandbox(path, options) as sandbox:
        if options.action == "token":
            output.line(tokens.mint(sandbox.store, options.role, options.caller))
            return exit_codes.OK
        actions = {"add": _add, "remove": _remove, "list": _list, "pull": _pull, "reset": _reset}
        try:
            data, lines = actions[options.action](sandbox, options)
        except RefusedRepairError as error:
            output.errors.error(str(error), error.code)
            return exit_codes.FAILED
        label = sandbox.identify().label
    if options.format == "json":
        output.json({"version": 1, "tenant": label, **data})
    else:
        output.lines([tenant_line(label), *lines])
    return exit_codes.OK


def _add(sandbox: Sandbox, options: Options) -> Result:
    type_name, noun = describe(options.type)
    properties = None if options.properties is None else _json_object(options.properties)
    new_id = sandbox.add(
        options.type,
        options.name,
        parent=options.parent,
        properties=properties,
        duplicate=options.duplicate,
    )
    data: dict[str, object] = {"id": new_id, "type": type_name, "name": options.name}
    return data, [(f"The sandbox has the {noun} '{options.name}', with id {new_id}.",)]


def _remove(sandbox: Sandbox, options: Options) -> Result:
    resource_type = require_type("devices" if options.type == "agents" else options.type)
    if resource_type.parent_name is not None and options.parent is None:
        raise InputError(f"{resource_type.a_noun} belongs to a pipeline. Name it with --parent.")
    place = Place(resource_type, options.name, options.parent)
    removed = remove(sandbox.store, Inventory(sandbox, sandbox.identify()), place)
    data: dict[str, object] = {"id": removed.id, "type": resource_type.name, "name": place.name}
    return data, [(f"Removed the {place}.",)]


def _json_object(text: str) -> dict[str, Plain]:
    try:
        data = to_plain(parse_json(text, Budget()))
    except EvaluationError as error:
        raise InputError(f"--properties takes a JSON object. {error}") from None
    if not isinstance(data, dict):
        raise InputError('--properties takes a JSON object, such as {"status": "active"}.')
    return data


def _list(sandbox: Sandbox, options: Options) -> Result:
    resources = sandbox.resources()
    names = {each["id"]: str(each["name"]) for each in resources}
    rows = [
        [
            str(each["id"]),
            "agents" if "managedBy" in each else str(each["type"]).removeprefix(PROVIDER),
            str(each["name"]),
            names.get(each["parentId"], ""),
        ]
        for each in resources
    ]
    lines = table_lines(["ID", "TYPE", "NAME", "PARENT"], rows) if rows else []
    others = sandbox.surroundings()
    # Merged and rejected commits are history, which only the JSON has.
    other_rows = [
        [*(str(each[key] or "") for key in ("id", "type", "name", "parent")), json.dumps(details)]
        for each in others
        if isinstance(details := each["properties"], dict)
        and details.get("status", "pending") == "pending"
    ]
    if other_rows:
        if lines:
            lines.append(())
        lines += table_lines(["ID", "TYPE", "NAME", "PARENT", "DETAILS"], other_rows)
    return {"resources": resources, "surroundings": others}, lines or [("It is empty.",)]


def _pull(sandbox: Sandbox, options: Options) -> Result:
    choice = choose_tenant(options)
    with open_tenant(choice, options) as tenant:
        source = tenant_of(tenant, choice.config.catalog)
        own = file_identity(sandbox.path)
        if isinstance(source, Sandbox) and file_identity(source.path) == own:
            raise InputError("That environment is this sandbox. Name another with --sandbox.")
        label, counts, warnings = sandbox.pull(source, replace=options.force)
    total = sum(counts.values())
    noun = "resource" if total == 1 else "resources"
    lines: list[Line] = [(f"Copied {total} {noun} from {label}, without secrets.",)]
    lines += [(("warning: ", "bold yellow"), each) for each in warnings]
    return {"source": label, "counts": counts, "warnings": warnings}, lines


def _reset(sandbox: Sandbox, options: Options) -> Result:
    aside = sandbox.reset()
    note = "" if aside is None else f" The file could not be read, and is kept as {aside}."
    return {"setAside": aside and str(aside)}, [(f"It is empty now.{note}",)]
