"""Takes out of a deployment what no history may keep.

Secure values are `***` already. This adds the literals that they are written with, wherever
those were copied to, and the one-time outputs.
"""

import re
from dataclasses import replace

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding import symbols
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.delta_masks import DeltaMasker
from bicepvm.deploy.desired import given
from bicepvm.deploy.history.modifications import Modification, saved_state
from bicepvm.deploy.history.records import Inputs, Record
from bicepvm.deploy.kinds.ledger import pipeline_of
from bicepvm.deploy.reports import ErrorDetail, Operation
from bicepvm.deploy.tenant import Write
from bicepvm.deploy.unset_secrets import with_unset_hidden
from bicepvm.diagnostics.excerpt import masked_text
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.model.masking import SecretMasker, secret_texts
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import HIDDEN, Value, marks_of


class Redaction:
    """Masks the secrets of one deployment in each thing that is stored about it."""

    def __init__(self, rehearsal: Rehearsal, secrets: SourceSecrets) -> None:
        self._secrets = secrets
        self._rehearsal = rehearsal
        written = secrets.texts(rehearsal.template.source)
        unescaped = {re.sub(r"\\(.)", r"\1", each) for each in written}
        bound = {text for v in rehearsal.parameters.values.values() for text in secret_texts(v)}
        self.masker = SecretMasker(written | unescaped | bound)
        self._delta_masker = DeltaMasker(rehearsal)

    def inputs(self) -> Inputs:
        template, values = self._rehearsal.template, self._rehearsal.parameters.values
        metadata = template.bindings.of_kind(symbols.METADATA)
        return Inputs(
            self.masker.mask(masked_text(template.source, self._secrets)),
            {each.name: self.shown(value) for each, value in values.items()},
            {each.name: self.shown(template.constants.get(each)) for each in metadata},
        )

    def shown(self, value: Value) -> Plain:
        return self.masker.mask_data(without_yaml_secrets(to_plain(with_unset_hidden(value))))

    def modification(self, assessment: Assessment, write: Write) -> Modification:
        assert write.current is not None
        before, after = write.current.properties, write.properties
        hidden = [
            each.delta
            for each in assessment.differences
            if marks_of(each.old) & HIDDEN
            or marks_of(each.new) & HIDDEN
            or self.shown(each.old) != to_plain(each.old)
        ]
        deltas = self._delta_masker.deltas(assessment.instance.label, hidden)
        # A child's commit goes where its pipeline's does.
        instance = assessment.instance
        directing = pipeline_of(instance)
        directives = (key for key, each in directing.type.properties.items() if each.directive)
        return Modification(
            saved_state(before, after, self._is_plain),
            saved_state(after, before, self._is_plain),
            [self.masker.mask(each.path) for each in deltas],
            None if directing is instance else str(self.shown(directing.name)),
            {key: self.shown(value) for key in directives if (value := given(directing, key))},
        )

    def _is_plain(self, text: str) -> bool:
        return text not in self._rehearsal.secure_keys and self.shown(text) == text

    def record(self, record: Record) -> Record:
        return replace(
            record,
            diagnostics=[],
            error=self._error(record.error),
            outputs={name: self.masker.mask_data(value) for name, value in record.outputs.items()},
            operations=[self.operation(each) for each in record.operations],
        )

    def operation(self, operation: Operation) -> Operation:
        return replace(
            operation,
            name=operation.name and self.masker.mask(operation.name),
            error=self._error(operation.error),
            warnings=[self.masker.mask(each) for each in operation.warnings],
            outputs={},
        )

    def _error(self, error: ErrorDetail | None) -> ErrorDetail | None:
        return ErrorDetail(error.code, self.masker.mask(error.message)) if error else None
