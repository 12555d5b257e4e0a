"""Decides what one resource needs. A what-if and a deployment share it, so they cannot differ."""

from collections.abc import Hashable

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import ResourceChecker, identity_of
from bicepvm.binding.origins import Origin, origin_in_body
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import (
    as_read_back,
    requested_properties,
    with_plain_secrets_hidden,
    with_secrets_kept,
)
from bicepvm.deploy.diff import ROOT, Comparison, additions
from bicepvm.deploy.kinds import kind_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.kinds.ledger import Ledger
from bicepvm.deploy.leftovers import Leftovers, cleared_lists
from bicepvm.deploy.reports import ChangeKind, Delta, DeltaKind
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant, Write
from bicepvm.diagnostics import operation_codes, resource_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.instances import Instance
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.model.conformance import brief
from bicepvm.model.values import (
    EMPTY_OBJECT,
    UNKNOWN,
    UNKNOWN_TEXT,
    Object,
    Unknown,
    first_unknown,
    marks_of,
)

_BLIND = "This tenant cannot compare secrets, so each one that is supplied counts as changed."
_FIXED_BUT_UNSET = (
    "This {noun} was created without '{key}', which is fixed from then on. "
    "A live tenant refuses any value but the default that it chose."
)


class Assessor:
    """Takes the instances of one expansion in turn, and settles each with what it learns."""

    def __init__(
        self,
        rehearsal: Rehearsal,
        tenant: Tenant,
        *,
        is_running: bool = False,
        keep_secrets: bool = False,
    ) -> None:
        self._keep_secrets = keep_secrets
        self._bindings = rehearsal.template.bindings
        self._catalog = rehearsal.config.catalog
        self._checker = ResourceChecker(
            self._bindings,
            self._catalog,
            allow_secret_references=rehearsal.config.allow_secret_references,
        )
        self._tenant = tenant
        self._assessed: dict[Instance, Assessment] = {}
        self._writers: dict[Hashable, Assessment] = {}
        self._planning = Planning(
            tenant, self._catalog, self._bindings, self._assessed, is_running, Ledger(tenant)
        )
        self._leftovers = Leftovers(self._planning)

    def find_secrets(self) -> SourceSecrets:
        """Find the literals that the instances so far, with the tenant's facts, made secrets of."""
        return find_literal_secrets(self._bindings, self._checker.secret_expressions)

    def assess(self, instance: Instance) -> Assessment:
        result = self._assess(instance)
        if not self._planning.is_running:
            self._planning.ledger.record(result)
            self._leftovers.note(result)
        return result

    def _assess(self, instance: Instance) -> Assessment:
        result = self._assessed[instance] = Assessment(instance)
        if instance.deploys is False:
            result.change, result.reason = ChangeKind.IGNORED, _sentence(instance.ignored_because)
            return result
        for failure in (each for each in instance.failures if each.certain):
            result.fail(operation_codes.EXPRESSION_FAILED.id, str(failure.reason), failure.node)
        errors = [each for each in self._checker.check(instance) if each.severity is Severity.ERROR]
        if errors and result.error is None:
            result.refuse(operation_codes.TEMPLATE_INVALID.id, errors)
        result.reason = result.error.message if result.error else self._why_unknown(instance)
        if result.reason is None:
            try:
                self._look_up(result)
            except OperationError as error:
                place = self._origin(instance, "name").value
                result.change = ChangeKind.UNKNOWN
                result.fail(error.code, error.message, place, blocks_start=True)
        return result

    def _origin(self, instance: Instance, *path: str) -> Origin:
        return origin_in_body(self._bindings, instance.symbol, path)

    def _why_unknown(self, instance: Instance) -> str | None:
        parent = instance.parent
        if isinstance(instance.deploys, Unknown):
            return f"Its condition is known only as the deployment runs: {instance.deploys.cause}."
        if (name := first_unknown(instance.name)) is not None:
            return f"Its name is known only as the deployment runs: {name.cause}."
        if isinstance(parent, Unknown):
            return f"Its parent is known only as the deployment runs: {parent.cause}."
        if parent is not None and self._assessed[parent].change is ChangeKind.UNKNOWN:
            return f"Nothing is known yet of its parent, '{parent.label}'."
        return None

    def _look_up(self, result: Assessment) -> None:
        instance = result.instance
        parent = self._assessed[instance.parent] if isinstance(instance.parent, Instance) else None
        requested = requested_properties(instance.type, instance.properties)
        directives = _directives(instance, requested)
        address = Address(
            instance.type, instance.name, parent.current if parent else None, directives
        )
        kind = kind_of(instance.type)
        if not instance.type.is_action and (parent is None or parent.current is not None):
            found = kind.find(self._planning, result, address)
            result.current = found and with_plain_secrets_hidden(self._catalog, found)
        if instance.symbol.existing:
            self._read(result, address)
            return
        if kind.writes_itself(address):
            self._writers[identity_of(instance)] = result
        if requested is None:
            self._plan_unknown_body(result)
        elif result.current is None:
            self._plan_create(result, address, requested)
        else:
            self._plan_update(result, result.current, requested)
        if requested is not None:
            kind.review(self._planning, result, requested)

    def _read(self, result: Assessment, address: Address) -> None:
        instance = result.instance
        writer = self._writers.get(identity_of(instance))
        if writer is not None:
            # The same deployment has written it by then.
            instance.view = writer.instance.view
        elif result.current is not None:
            instance.settle(result.current.id, result.current.properties)
        else:
            missing = f"The {instance.type.noun} {brief(instance.name)} does not exist."
            advice = self._tenant.how_to_add(address)
            raise OperationError(operation_codes.NOT_FOUND.id, f"{missing} {advice}")
        result.change = ChangeKind.READ

    def _plan_unknown_body(self, result: Assessment) -> None:
        instance = result.instance
        unknown = first_unknown(instance.properties)
        assert unknown is not None
        result.reason = f"Its body is known only as the deployment runs: {unknown.cause}."
        if result.current is None:
            result.change = ChangeKind.RUN if instance.type.is_action else ChangeKind.CREATE
            result.deltas = [Delta(ROOT, DeltaKind.ADD, None, UNKNOWN_TEXT)]
        else:
            instance.settle(result.current.id, unknown)

    def _plan_create(self, result: Assessment, address: Address, requested: Object) -> None:
        instance, resource_type = result.instance, result.instance.type
        desired = kind_of(resource_type).desired(self._planning, result, requested)
        result.change = ChangeKind.RUN if resource_type.is_action else ChangeKind.CREATE
        result.deltas = list(additions(desired))
        result.write = Write(address, desired, None)
        place = self._origin(instance, ROOT).key
        for key in resource_type.missing_to_create(requested):
            finding = resource_codes.NEEDED_TO_CREATE.at(place, noun=resource_type.noun, key=key)
            result.refuse(operation_codes.TEMPLATE_INVALID.id, [finding], blocks_start=True)

    def _plan_update(self, result: Assessment, current: Stored, requested: Object) -> None:
        instance, resource_type = result.instance, result.instance.type
        desired = kind_of(resource_type).desired(self._planning, result, requested)
        if self._keep_secrets:
            desired = with_secrets_kept(self._catalog, resource_type, desired, current.properties)
        comparison = Comparison(self._catalog, resource_type, current.properties, desired)
        result.deltas = comparison.deltas
        result.change = ChangeKind.MODIFY if result.deltas else ChangeKind.NO_CHANGE
        result.reason = _BLIND if comparison.is_blind else None
        result.write = Write(current.address, desired, current) if result.deltas else None
        result.warnings += cleared_lists(current.properties, requested, desired)
        instance.settle(current.id, as_read_back(self._catalog, resource_type, desired))
        if not result.deltas:
            return
        for key, declared in resource_type.properties.items():
            old, new = current.properties.get(key), desired.get(key)
            if not declared.create_only or comparison.is_same(old, new):
                continue
            if old is None:
                result.warnings.append(_FIXED_BUT_UNSET.format(key=key, noun=resource_type.noun))
            elif not marks_of(new) & UNKNOWN:
                finding = resource_codes.FIXED_PROPERTY.at(
                    self._origin(instance, ROOT, key).value,
                    key=key,
                    noun=resource_type.noun,
                    before=brief(old if not marks_of(new) else new),
                    after=brief(new),
                )
                result.refuse(operation_codes.TEMPLATE_INVALID.id, [finding], blocks_start=True)


def _directives(instance: Instance, requested: Object | None) -> Object:
    names = [name for name, each in instance.type.properties.items() if each.directive]
    if not names or requested is None:
        return EMPTY_OBJECT
    return Object({name: requested.get(name) for name in names if requested.get(name) is not None})


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
