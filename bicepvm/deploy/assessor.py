"""Decides what one resource needs. A what-if and a deployment share it, so they cannot differ."""

from collections.abc import Hashable, Iterator

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import ResourceChecker, identity_of
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import (
    as_read_back,
    items_of,
    requested_properties,
    with_plain_secrets_hidden,
    with_secrets_kept,
)
from bicepvm.deploy.diff import ROOT, Comparison, Difference, additions
from bicepvm.deploy.kinds import kind_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.kinds.ledger import Ledger
from bicepvm.deploy.kinds.pipelines import names_clone
from bicepvm.deploy.leftovers import Leftovers
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant, Write
from bicepvm.deploy.unset_secrets import UnsetSecrets, with_unset_hidden
from bicepvm.diagnostics import operation_codes, resource_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.instances import Instance
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.model.conformance import brief
from bicepvm.model.values import (
    EMPTY_OBJECT,
    UNKNOWN,
    Array,
    Object,
    Unknown,
    first_unknown,
    marks_of,
)
from bicepvm.text import count_of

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
        bindings, catalog = rehearsal.template.bindings, rehearsal.config.catalog
        self._checker = ResourceChecker(
            bindings, catalog, allow_secret_references=rehearsal.config.allow_secret_references
        )
        self._catalog = catalog
        self._unset = UnsetSecrets(catalog, rehearsal.parameters.values.values())
        self._assessed: dict[Instance, Assessment] = {}
        self._writers: dict[Hashable, Assessment] = {}
        self._planning = Planning(
            tenant, catalog, bindings, self._assessed, is_running, Ledger(tenant)
        )
        self._leftovers = Leftovers(self._planning)
        # A resource that could not be looked up may yet turn out to supply a secret.
        self._has_unknown = False

    def find_secrets(self) -> SourceSecrets:
        """Find the literals that the instances so far, with the tenant's facts, made secrets of."""
        return find_literal_secrets(self._planning.bindings, self._checker.secret_expressions)

    def assess(self, instance: Instance) -> Assessment:
        result = self._assess(instance)
        if not self._planning.is_running:
            self._planning.ledger.record(result)
            self._leftovers.note(result)
            self._has_unknown |= result.change is ChangeKind.UNKNOWN
        return result

    def _assess(self, instance: Instance) -> Assessment:
        result = self._assessed[instance] = Assessment(instance)
        if instance.deploys is False:
            why = instance.ignored_because
            result.change, result.reason = ChangeKind.IGNORED, f"{why[:1].upper()}{why[1:]}."
            return result
        for failure in (each for each in instance.failures if each.certain):
            result.fail(operation_codes.EXPRESSION_FAILED.id, str(failure.reason), failure.node)
        errors = [each for each in self._checker.check(instance) if each.severity is Severity.ERROR]
        if errors and result.error is None:
            result.refuse(errors, blocks_start=False)
        if not self._planning.is_running and not self._has_unknown:
            result.findings += self._checker.foresee_plain_secrets(instance)
        result.reason = result.error.message if result.error else self._why_unknown(instance)
        if result.reason is None:
            try:
                self._look_up(result)
            except OperationError as error:
                place = self._planning.origin(result, "name").value
                result.change = ChangeKind.UNKNOWN
                result.fail(error.code, error.message, place, blocks_start=True)
        return result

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
        directives = _directives(instance, requested or EMPTY_OBJECT)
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
        # A write to a staging clone is not what `existing` reads.
        if not names_clone(address):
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
            advice = self._planning.tenant.how_to_add(address)
            raise OperationError(operation_codes.NOT_FOUND.id, f"{missing} {advice}")
        result.change = ChangeKind.READ

    def _plan_unknown_body(self, result: Assessment) -> None:
        instance = result.instance
        unknown = first_unknown(instance.properties)
        assert unknown is not None
        result.reason = f"Its body is known only as the deployment runs: {unknown.cause}."
        if result.current is None:
            result.change = ChangeKind.RUN if instance.type.is_action else ChangeKind.CREATE
            result.differences = [Difference("", None, unknown)]
        else:
            instance.settle(result.current.id, unknown)

    def _plan_create(self, result: Assessment, address: Address, requested: Object) -> None:
        resource_type = result.instance.type
        desired = kind_of(resource_type).desired(self._planning, result, requested)
        result.change = ChangeKind.RUN if resource_type.is_action else ChangeKind.CREATE
        result.differences = [
            Difference(key, None, with_unset_hidden(value), below=below)
            for key, each in desired.entries.items()
            for below, value in additions(each)
        ]
        result.write = Write(address, desired, None)
        place = self._planning.origin(result, ROOT).key
        for key in resource_type.missing_to_create(requested):
            finding = resource_codes.NEEDED_TO_CREATE.at(place, noun=resource_type.noun, key=key)
            result.refuse([finding], blocks_start=True)

    def _plan_update(self, result: Assessment, current: Stored, requested: Object) -> None:
        instance, resource_type = result.instance, result.instance.type
        desired = kind_of(resource_type).desired(self._planning, result, requested)
        if self._keep_secrets:
            desired = with_secrets_kept(self._catalog, resource_type, desired, current.properties)
        desired, result.uncompared = self._unset.kept(resource_type, desired, current.properties)
        comparison = Comparison(self._catalog, resource_type, current.properties, desired)
        result.differences = comparison.differences
        result.change = ChangeKind.MODIFY if result.differences else ChangeKind.NO_CHANGE
        result.reason = _BLIND if comparison.is_blind else None
        result.write = Write(current.address, desired, current) if result.differences else None
        result.warnings += _cleared_lists(current.properties, requested, desired)
        instance.settle(current.id, as_read_back(self._catalog, resource_type, desired))
        if not result.differences:
            return
        for key, declared in resource_type.properties.items():
            old, new = current.properties.get(key), desired.get(key)
            if not declared.create_only or comparison.is_same(old, new):
                continue
            if old is None:
                result.warnings.append(_FIXED_BUT_UNSET.format(key=key, noun=resource_type.noun))
            elif not marks_of(new) & UNKNOWN:
                finding = resource_codes.FIXED_PROPERTY.at(
                    self._planning.origin(result, ROOT, key).value,
                    key=key,
                    noun=resource_type.noun,
                    before=brief(old if not marks_of(new) else new),
                    after=brief(new),
                )
                result.refuse([finding], blocks_start=True)


def _directives(instance: Instance, requested: Object) -> Object:
    names = [name for name, each in instance.type.properties.items() if each.directive]
    return Object({name: requested.get(name) for name in names if requested.get(name) is not None})


def _cleared_lists(stored: Object, requested: Object, desired: Object) -> Iterator[str]:
    for key, old in stored.entries.items():
        new = desired.get(key)
        if items_of(old) and (new is None or (isinstance(new, Array) and not new.items)):
            cause = "empties it" if requested.spelling(key) else "leaves it out"
            size = count_of(len(items_of(old)), "item")
            yield f"The list '{key}' is cleared of its {size}, as the template {cause}."
