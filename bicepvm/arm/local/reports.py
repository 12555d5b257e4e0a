"""Predicts or runs a loaded template, and reports it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bicepvm.arm import ids, shapes
from bicepvm.arm.deploy import whatif
from bicepvm.arm.deploy.run import Outcome
from bicepvm.arm.deploy.whatif import Difference, Prediction
from bicepvm.arm.errors import STAND_IN, ArmError
from bicepvm.arm.language.work import Work
from bicepvm.arm.local.loader import Loaded
from bicepvm.arm.storage.provider import missing_parent_code, needed_parent
from bicepvm.arm.storage.state import key_of
from bicepvm.arm.template.resources import Resource
from bicepvm.deploy.diff import additions, delta_of
from bicepvm.deploy.reports import (
    Change,
    ChangeKind,
    Delta,
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
    WhatIf,
)
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Severity
from bicepvm.model.paths import path_text
from bicepvm.model.plain import to_plain
from bicepvm.model.values import EMPTY_OBJECT, HIDDEN_TEXT, Object
from bicepvm.text import listing

_MOST_DROPPED_SHOWN = 5


def _names(resource: Resource, above: tuple[Resource, ...] = ()) -> tuple[str, str, str | None]:
    """A resource's symbol, type and name."""
    masker, address = resource.names.work.masker, resource.address
    symbol = "::".join(masker.text(each.label) for each in (*above, resource))
    kind = address.type if address else str(resource.declaration.body.get("type"))
    return symbol, kind, masker.text(address.name) if address else None


def _resting_kind(resource: Resource) -> ChangeKind:
    return ChangeKind.READ if resource.deploys else ChangeKind.IGNORED


def predict(loaded: Loaded) -> WhatIf:
    report = WhatIf(tenant=loaded.label, diagnostics=list(loaded.diagnostics), changes=[])
    if (plan := loaded.plan) is None:
        return report
    predictions = {each.resource: each for each in whatif.predict(plan)}
    written: set[str] = set()
    follows_nested = False
    for resource in plan.order:
        change = _change(resource, predictions.get(resource))
        report.changes.append(change)
        if not resource.is_written:
            continue
        address = resource.locate()
        parent = needed_parent(address)
        if parent and key_of(parent.id) not in written and not loaded.service.provider.find(parent):
            message = plan.work.masker.text(
                f"'{address.name}' needs '{parent.label}', which does not exist by then. "
                "Deploy that first, or name it in dependsOn."
            )
            if follows_nested:
                change.warnings.append(f"Unless a nested deployment creates it: {message}")
            else:
                code, place = missing_parent_code(address, parent), resource.declaration.place
                report.diagnostics.append(loaded.places.diagnostic(code, message, place))
        written.add(key_of(address.id))
        follows_nested |= resource.is_deployment
    report.diagnostics.extend(_stand_in_warnings(loaded, plan.work))
    return report


def _stand_in_warnings(loaded: Loaded, work: Work) -> list[Diagnostic]:
    messages = map(work.masker.text, work.stand_in_warnings)
    return [loaded.places.warning(STAND_IN, each, ()) for each in messages]


def _change(resource: Resource, prediction: Prediction | None) -> Change:
    symbol, kind, name = _names(resource)
    if prediction is None:
        reason = None if resource.deploys else "its condition is false"
        change = _resting_kind(resource)
        return Change(symbol=symbol, type=kind, name=name, change=change, reason=reason)
    masker = resource.names.work.masker
    return Change(
        symbol=symbol,
        type=kind,
        name=name,
        change=prediction.change,
        reason=masker.text(prediction.reason) or None,
        delta=[
            replace(each, before=masker.json(each.before), after=masker.json(each.after))
            for each in _deltas(prediction)
        ],
        warnings=list(_dropped(prediction)),
    )


def _deltas(prediction: Prediction) -> list[Delta]:
    if prediction.before is None and prediction.written is not None:
        body = shapes.without(prediction.written, ("id", "name", "type")).entries.items()
        added = (leaf for key, each in body for leaf in additions(each, (key,)))
        return [delta_of(None, value, path_text(path)) for path, value in added]
    return [delta_of(old, new, path_text(path)) for path, old, new in prediction.differences]


def _all_differences(before: Object, after: Object) -> list[Difference]:
    found = whatif.differences(before, after, is_whole=True)
    return [each for each in found if each.path[-1] != "provisioningState"]


def _dropped(prediction: Prediction) -> Iterator[str]:
    """A warning if deploying drops properties, which a what-if does not compare."""
    before, written = prediction.before, prediction.written
    if before is None or written is None:
        return
    compared = {each.path for each in prediction.differences}
    # A stored document always has properties, if only for its provisioning state.
    properties = written.get("properties") or EMPTY_OBJECT
    found = _all_differences(before, shapes.updated(written, {"properties": properties}))
    if paths := [path_text(each.path) for each in found if each.path not in compared]:
        if len(paths) > _MOST_DROPPED_SHOWN:
            paths[_MOST_DROPPED_SHOWN:] = [f"{len(paths) - _MOST_DROPPED_SHOWN} more"]
        yield f"Deploying drops what the template does not set: {listing(paths)}."


def deploy(
    loaded: Loaded, observe: Callable[[Operation], None], is_interrupted: Callable[[], bool]
) -> Deployment:
    report = Deployment(
        id=None,
        name=loaded.name,
        tenant=loaded.label,
        status=DeploymentStatus.REFUSED,
        diagnostics=list(loaded.diagnostics),
    )
    if loaded.plan is None:
        first = next(each for each in report.diagnostics if each.severity is Severity.ERROR)
        report.error = ErrorDetail(first.code, first.message)
        return report
    plan, service = loaded.plan, loaded.service
    masker = plan.work.masker
    tried: dict[Resource, Outcome] = {}

    def finished(step: Outcome) -> None:
        tried[step.resource] = step
        report.operations.append(_operation(step))
        observe(report.operations[-1])

    try:
        if plan.request.new_group is not None:
            service.provider.put(ids.group_address(plan.request.scope), plan.request.new_group)
        run = service.accept(plan, finished, is_interrupted)
        service.execute(run)
    except ArmError as error:
        report.diagnostics.append(loaded.places.of_error(error))
        report.error = ErrorDetail(error.code, error.problem)
        return report
    report.id, report.status = masker.text(plan.request.id), DeploymentStatus(run.state.lower())
    report.diagnostics.extend(_stand_in_warnings(loaded, plan.work))
    for resource in (each for each in plan.order if each not in tried):
        symbol, kind, name = _names(resource)
        change = ChangeKind.UNKNOWN if resource.is_written else _resting_kind(resource)
        is_read = change is ChangeKind.READ and report.status is DeploymentStatus.SUCCEEDED
        status = OperationStatus.SUCCEEDED if is_read else OperationStatus.SKIPPED
        report.operations.append(
            Operation(symbol=symbol, type=kind, name=name, change=change, status=status)
        )
    if report.status is DeploymentStatus.SUCCEEDED:
        for output, value in run.outputs:
            shown = HIDDEN_TEXT if output.is_secure else masker.json(to_plain(value))
            report.outputs[output.name] = shown
    if run.error is not None:
        report.error = ErrorDetail(run.error.code, masker.text(run.error.message))
        failed = next((each for each in plan.order if each in tried and tried[each].error), None)
        cause = run.error.cause
        # A place inside a nested deployment is not one of this file.
        place = cause.place
        if failed and (failed.is_deployment or not place):
            place = failed.declaration.place
        report.diagnostics.append(
            loaded.places.diagnostic(cause.code, masker.text(cause.message), place)
        )
    return report


def _operation(step: Outcome) -> Operation:
    above, resource, written, error = step
    masker = resource.names.work.masker
    symbol, kind, name = _names(resource, above)
    change = ChangeKind.RUN if resource.is_deployment else ChangeKind.UNKNOWN
    if written is not None:
        document, before = written
        if before is None:
            change = ChangeKind.CREATE
        elif _all_differences(before, document):
            change = ChangeKind.MODIFY
        else:
            change = ChangeKind.NO_CHANGE
    return Operation(
        symbol=symbol,
        type=kind,
        name=name,
        change=change,
        id=masker.text(resource.locate().id),
        status=OperationStatus.FAILED if error else OperationStatus.SUCCEEDED,
        error=ErrorDetail(error.code, masker.text(error.message)) if error else None,
    )
