"""Takes out of a deployment what no history may keep.

Secure values are `***` already. This adds the literals that they are written with, wherever
those were copied to, and the one-time outputs.
"""

import re
from dataclasses import replace

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding import symbols
from bicepvm.deploy.history.records import Inputs, Record
from bicepvm.deploy.reports import ErrorDetail, Operation
from bicepvm.diagnostics.excerpt import masked_text
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.model.masking import SecretMasker, secret_texts
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import Value


class Redaction:
    """Masks the secrets of one deployment in each thing that is stored about it."""

    def __init__(self, rehearsal: Rehearsal, secrets: SourceSecrets) -> None:
        self._secrets = secrets
        self._rehearsal = rehearsal
        written = secrets.texts(rehearsal.template.source)
        unescaped = {re.sub(r"\\(.)", r"\1", each) for each in written}
        bound = {text for v in rehearsal.parameters.values.values() for text in secret_texts(v)}
        self.masker = SecretMasker(written | unescaped | bound)

    def inputs(self) -> Inputs:
        template, values = self._rehearsal.template, self._rehearsal.parameters.values
        metadata = template.bindings.of_kind(symbols.METADATA)
        return Inputs(
            self.masker.mask(masked_text(template.source, self._secrets)),
            {each.name: self.shown(value) for each, value in values.items()},
            {each.name: self.shown(template.constants.get(each)) for each in metadata},
        )

    def shown(self, value: Value) -> Plain:
        return self.masker.mask_data(without_yaml_secrets(to_plain(value)))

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
