"""Predicts or runs a loaded template, and reports it."""

from collections.abc import Callable, Iterator

from bicepvm.arm import ids
from bicepvm.arm.deploying import whatif
from bicepvm.arm.deploying.plan import Plan
from bicepvm.arm.deploying.run import Step
from bicepvm.arm.deploying.whatif import Difference, Prediction
from bicepvm.arm.errors import ArmError
from bicepvm.arm.local.loading import Loaded
from bicepvm.arm.storage.provider import needed_parent
from bicepvm.arm.storage.state import key_of
from bicepvm.arm.template import shapes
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
from bicepvm.diagnostics.finding import Severity
from bicepvm.model.paths import path_text
from bicepvm.model.plain import to_plain
from bicepvm.model.values import HIDDEN_TEXT, Object
from bicepvm.text import listing

_KINDS = {
    whatif.CREATE: ChangeKind.CREATE,
    whatif.MODIFY: ChangeKind.MODIFY,
    whatif.NO_CHANGE: ChangeKind.NO_CHANGE,
    whatif.UNSUPPORTED: ChangeKind.UNKNOWN,
}
_MOST_DROPPED_SHOWN = 5


def _names(resource: Resource, above: tuple[Resource, ...] = ()) -> tuple[str, str, str | None]:
    """Its symbol, type and name."""
    veil, address = resource.names.work.veil, resource.address
    symbol = "::".join(veil.text(each.label) for each in (*above, resource))
    kind = address.type if address else str(resource.declaration.body.get("type"))
    return symbol, kind, veil.text(address.name) if address else None


def _resting_kind(resource: Resource) -> ChangeKind:
    return ChangeKind.READ if resource.deploys else ChangeKind.IGNORED


def predict(loaded: Loaded) -> WhatIf:
    plan = loaded.plan
    predictions = {each.resource: each for each in loaded.service.predict(plan)} if plan else {}
    changes = []
    written: set[str] = set()
    for resource in plan.order if plan else ():
        symbol, kind, name = _names(resource)
        prediction = predictions.get(resource)
        if prediction is None:
            reason = None if resource.deploys else "its condition is false"
            change = _resting_kind(resource)
            changes.append(
                Change(symbol=symbol, type=kind, name=name, change=change, reason=reason)
            )
            continue
        veil = resource.names.work.veil
        warnings = [*_missing_parent(loaded, resource, written), *_dropped(prediction)]
        written.add(key_of(resource.locate().id))
        changes.append(
            Change(
                symbol=symbol,
                type=kind,
                name=name,
                change=_KINDS[prediction.change],
                reason=veil.text(prediction.reason) or None,
                delta=_deltas(prediction),
                warnings=[veil.text(each) for each in warnings],
            )
        )
    return WhatIf(tenant=loaded.label, diagnostics=loaded.diagnostics, changes=changes)


def _deltas(prediction: Prediction) -> list[Delta]:
    if prediction.before is None and prediction.written is not None:
        body = shapes.without(prediction.written, ("id", "name", "type")).entries.items()
        return [delta for key, each in body for delta in additions(each, path_text((key,)))]
    return [delta_of(old, new, path_text(path)) for path, old, new in prediction.differences]


def _missing_parent(loaded: Loaded, resource: Resource, written: set[str]) -> Iterator[str]:
    parent = needed_parent(resource.locate())
    if parent and key_of(parent.id) not in written and not loaded.service.provider.find(parent):
        yield (
            f"It needs '{parent.type}/{parent.name}', which does not exist. It fails unless a "
            "nested deployment creates that first."
        )


def _all_differences(before: Object, after: Object) -> list[Difference]:
    found = whatif.differences(before, after, is_whole=True)
    return [each for each in found if each.path[-1] != "provisioningState"]


def _dropped(prediction: Prediction) -> Iterator[str]:
    """A what-if compares only what the template sets, but a deployment replaces the document."""
    before, written = prediction.before, prediction.written
    if before is None or written is None:
        return
    compared = {each.path for each in prediction.differences}
    found = _all_differences(
        before, shapes.updated(written, {"properties": written.get("properties") or Object({})})
    )
    if paths := [path_text(each.path) for each in found if each.path not in compared]:
        paths[_MOST_DROPPED_SHOWN:] = ["more"] * (len(paths) > _MOST_DROPPED_SHOWN)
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
    if loaded.plan is not None:
        try:
            _run(loaded, loaded.plan, report, observe, is_interrupted)
        except ArmError as error:
            report.diagnostics.append(loaded.places.of_error(error))
    if report.status is DeploymentStatus.REFUSED:
        first = next(each for each in report.diagnostics if each.severity is Severity.ERROR)
        report.error = ErrorDetail(first.code, first.message)
    return report


def _run(
    loaded: Loaded,
    plan: Plan,
    report: Deployment,
    observe: Callable[[Operation], None],
    is_interrupted: Callable[[], bool],
) -> None:
    service, veil, tried = loaded.service, plan.work.veil, dict[Resource, Step]()

    def finished(step: Step) -> None:
        tried[step.resource] = step
        report.operations.append(_operation(step))
        observe(report.operations[-1])

    if plan.request.new_group is not None:
        service.provider.put(ids.group_address(plan.request.scope), plan.request.new_group)
    run = service.accept(plan, finished, is_interrupted)
    service.execute(run)
    report.id, report.status = veil.text(plan.request.id), DeploymentStatus(run.state.lower())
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
            is_secure = output.kind.startswith("Secure")
            report.outputs[output.name] = HIDDEN_TEXT if is_secure else veil.json(to_plain(value))
    if run.error is not None:
        report.error = ErrorDetail(run.error.code, veil.text(run.error.message))
        failed = next((each for each in plan.order if each in tried and tried[each].error), None)
        cause, place = run.error.cause, failed.declaration.place if failed else ()
        place = place if failed and failed.is_deployment else cause.place or place
        report.diagnostics.append(
            loaded.places.diagnostic(cause.code, veil.text(cause.message), place)
        )


def _operation(step: Step) -> Operation:
    above, resource, written, error = step
    veil = resource.names.work.veil
    symbol, kind, name = _names(resource, above)
    change = ChangeKind.RUN if resource.is_deployment else ChangeKind.UNKNOWN
    if written is not None:
        document, before = written
        is_same = before is not None and not _all_differences(before, document)
        change = (
            ChangeKind.NO_CHANGE if is_same else ChangeKind.MODIFY if before else ChangeKind.CREATE
        )
    return Operation(
        symbol=symbol,
        type=kind,
        name=name,
        change=change,
        id=veil.text(resource.locate().id),
        status=OperationStatus.FAILED if error else OperationStatus.SUCCEEDED,
        error=ErrorDetail(error.code, veil.text(error.message)) if error else None,
    )
