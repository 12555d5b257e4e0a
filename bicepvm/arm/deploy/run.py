"""Runs a plan: one resource after another, until the end, a failure or a cancel."""

import logging
import time
from collections.abc import Callable
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm import ids, shapes
from bicepvm.arm.deploy import records
from bicepvm.arm.deploy.plan import Plan, within_budget
from bicepvm.arm.errors import ArmError, InvalidTemplateError, Json, own_fault
from bicepvm.arm.ids import Address
from bicepvm.arm.language.stand_ins import Outputs
from bicepvm.arm.storage.history import ACCEPTED, RUNNING, Slot
from bicepvm.arm.storage.provider import (
    CANCELED,
    ENDED,
    FAILED,
    SUCCEEDED,
    PutResult,
    provisioning_state,
)
from bicepvm.arm.storage.state import key_of
from bicepvm.arm.template.documents import Usage
from bicepvm.arm.template.masked_template import kept_template
from bicepvm.arm.template.reader import TypedName
from bicepvm.arm.template.references import References
from bicepvm.arm.template.resources import Resource
from bicepvm.model.plain import from_plain, to_plain
from bicepvm.model.values import Object, Value

_SECONDS_BETWEEN_POLLS = 0.02
_OUTPUT_FAILED = "DeploymentOutputEvaluationFailed"
_log = logging.getLogger(__name__)
_SECURE_OUTPUTS = "listOutputsWithSecureValues"


class Deployed:
    """The resources and deployments that exist now, as `reference()` and `list*()` read them."""

    def __init__(self, plan: Plan) -> None:
        self._provider, self._history = plan.preparation.provider, plan.preparation.history
        self._tenant_id = plan.request.tenant_id
        # A record has no secrets, and a parent may need those of its nested deployments.
        self._outputs: dict[str, list[tuple[TypedName, Value]]] = {}
        self._deployments: dict[str, Object] = {}

    def remember(self, deployment_id: str, outputs: list[tuple[TypedName, Value]]) -> None:
        self._outputs[key_of(deployment_id)] = outputs
        self._deployments.pop(key_of(deployment_id), None)

    def get(self, address: Address) -> Object:
        if not ids.same(address.type, ids.DEPLOYMENTS):
            return self._provider.get(address)
        key = key_of(address.id)
        if key in self._deployments:
            return self._deployments[key]
        record = self._history.get(Slot(address.scope, address.name, self._tenant_id)).document
        document = shapes.as_object(from_plain(record), ())
        if key in self._outputs:
            outputs = Outputs(records.typed_values(self._outputs[key]).entries)
            document = shapes.with_properties(document, {"outputs": outputs})
            self._deployments[key] = document
        return document

    def action(self, address: Address, name: str) -> Value:
        outputs = self._outputs.get(key_of(address.id))
        if outputs is not None and ids.same(name, _SECURE_OUTPUTS):
            return Outputs({each.name: value for each, value in outputs})
        answer = self._provider.action(address, name)
        # An empty list is no guess at what a template reads there.
        return from_plain({key: each for key, each in answer.items() if each != []})


class Outcome(NamedTuple):
    """How one resource has fared. `above` are the nested deployments that it is in."""

    above: tuple[Resource, ...]
    resource: Resource
    written: PutResult | None
    error: ArmError | None


class RunContext(NamedTuple):
    """What a deployment and those nested in it have in common."""

    world: Deployed
    observe: Callable[[Outcome], None]
    is_interrupted: Callable[[], bool]
    correlation_id: str
    deadline: float


class _CanceledError(Exception):
    pass


class Execution:
    """A running deployment. Making one records it as accepted, or raises `ArmError`."""

    def __init__(
        self, plan: Plan, shared: RunContext, parent: "tuple[Execution, Resource] | None" = None
    ) -> None:
        self.plan, self._shared = plan, shared
        self._started = time.time()
        self._parent = parent[0] if parent else None
        self._above: tuple[Resource, ...] = (*parent[0]._above, parent[1]) if parent else ()
        self._history = plan.preparation.history
        self._masker = plan.work.masker
        self._usage = Usage()
        self._created: list[str] = []
        self.outputs: list[tuple[TypedName, Value]] = []
        self.state, self.correlation_id = ACCEPTED, shared.correlation_id
        self.error: ArmError | None = None
        self.document: Json = self._masker.json(
            records.deployment_document(plan, ACCEPTED, shared.correlation_id)
        )
        template = kept_template(plan.names)
        with self._history.state.transaction():
            plan.preparation.provider.require_group(plan.request.scope)
            self.position, self.replaces = self._history.begin(
                plan.request.slot, shared.correlation_id, self.document, template
            )

    def execute(self) -> None:
        self.plan.renew_budget()
        try:
            self._record(RUNNING)
            for resource in self.plan.written:
                self._check_time()
                self._deploy(resource)
            self._check_time()
            self._evaluate_outputs()
        except _CanceledError:
            pass
        except ArmError as failure:
            self.error = failure
        except Exception as fault:
            self.error = own_fault(fault)
            _log.error("error: %s", self.error.message)
        # In one transaction, so that a cancel is either refused or takes effect.
        with self._history.state.transaction():
            if self.error:
                self._record(FAILED)
            else:
                self._record(CANCELED if self._is_canceled() else SUCCEEDED)

    def _is_canceled(self) -> bool:
        if self._history.is_canceled(self.position):
            return True
        return self._parent._is_canceled() if self._parent else self._shared.is_interrupted()

    def _check_time(self) -> None:
        if self._is_canceled():
            raise _CanceledError
        if time.monotonic() > self._shared.deadline:
            minutes = limits.DEPLOYMENT_SECONDS // 60
            raise ArmError(408, "DeploymentTimeout", f"It ran for more than {minutes} minutes.")

    def _record(self, state: str) -> None:
        changes: Json = {"provisioningState": state, **records.timing(self._started)}
        if state == SUCCEEDED:
            changes["outputs"] = to_plain(records.typed_values(self.outputs))
            changes["outputResources"] = [{"id": each} for each in dict.fromkeys(self._created)]
        if self.error is not None:
            changes["error"] = self.error.to_json()
        if warnings := self.plan.work.stand_in_warnings:
            changes["diagnostics"] = records.diagnostics(self.plan, warnings)
        self.state = state
        properties = self.document["properties"] | self._masker.json(changes)
        self.document = self.document | {"properties": properties}
        self._history.update(self.position, self.document)

    def _deploy(self, resource: Resource) -> None:
        operation = records.Operation(self.plan, self.position, resource)
        references = self.plan.references(self._shared.world)
        operation.save(RUNNING)
        written = None
        try:
            body = self.plan.body(resource, references, self._usage)
            if resource.is_deployment:
                is_new = self._deploy_nested(resource, body, references)
            else:
                written = self._write(resource, body)
                is_new = written.before is None
        except _CanceledError:
            operation.save(CANCELED)
            raise
        except ArmError as error:
            operation.save(FAILED, error.status, error)
            self._shared.observe(Outcome(self._above, resource, None, error))
            raise _failed(error) from None
        operation.save(SUCCEEDED, 201 if is_new else 200)
        self._shared.observe(Outcome(self._above, resource, written, None))

    def _write(self, resource: Resource, body: Object) -> PutResult:
        provider, address = self.plan.preparation.provider, resource.locate()
        kept = provider.find(address) if resource.declaration.is_create_only else None
        document, before = (kept, kept) if kept else provider.put(address, body)
        while (state := provisioning_state(document)) not in ENDED:
            time.sleep(_SECONDS_BETWEEN_POLLS)
            self._check_time()
            document = provider.get(address)
        if state != SUCCEEDED:
            raise _ended_as(state, resource)
        self._created.append(address.id)
        return PutResult(document, before)

    def _deploy_nested(self, resource: Resource, body: Object, references: References) -> bool:
        """Run a nested deployment, and say whether it is new."""
        plan = self.plan
        plan.preparation.provider.require_group(resource.locate().scope)
        with within_budget():
            nested = plan.nested(resource, body, references, plan.preparation.afresh())
        run = Execution(nested, self._shared, (self, resource))
        run.execute()
        if run.state == CANCELED and self._is_canceled():
            raise _CanceledError
        if run.state != SUCCEEDED:
            raise _ended_as(run.state, resource, run.error)
        self._shared.world.remember(nested.request.id, run.outputs)
        self._created += run._created
        return not run.replaces

    def _evaluate_outputs(self) -> None:
        operation = records.Operation(self.plan, self.position, None)
        references = self.plan.references(self._shared.world)
        try:
            with within_budget():
                self.outputs = self.plan.outputs(references, self._usage)
        except InvalidTemplateError as error:
            message = f"The outputs cannot be evaluated. {error.placed_problem}"
            failure = ArmError(400, _OUTPUT_FAILED, message, place=error.place, details=(error,))
            operation.save(FAILED, failure.status, failure)
            raise failure from None
        except ArmError as error:
            operation.save(FAILED, error.status, error)
            raise _failed(error) from None
        operation.save(SUCCEEDED, 200)


def _failed(error: ArmError) -> ArmError:
    message = f"At least one resource deployment operation failed. {error.cause.message}"
    return ArmError(400, "DeploymentFailed", message, details=(error,))


def _ended_as(state: str, resource: Resource, cause: ArmError | None = None) -> ArmError:
    address = resource.locate()
    message = f"'{address.label}' ended in the provisioning state {state}."
    details = (cause,) if cause else ()
    return ArmError(409, "ResourceDeploymentFailure", message, details=details)
