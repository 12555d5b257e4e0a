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
from bicepvm.evaluate.secret_copies import SHORTEST_TRACKED_SECRET, secret_texts
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import HIDDEN_TEXT


class Redaction:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal = rehearsal
        source = rehearsal.template.source
        written = {source.text[start:end] for start, end in source.secret_spans}
        unescaped = {re.sub(r"\\(.)", r"\1", each) for each in written}
        bound = {text for v in rehearsal.parameters.values.values() for text in secret_texts(v)}
        secrets = (s for s in written | unescaped | bound if len(s) >= SHORTEST_TRACKED_SECRET)
        self._secrets = sorted(secrets, key=len, reverse=True)

    def inputs(self) -> Inputs:
        template, values = self._rehearsal.template, self._rehearsal.parameters.values
        metadata = template.bindings.of_kind(symbols.METADATA)
        return Inputs(
            self.text(masked_text(template.source)),
            {each.name: self.plain(to_plain(value)) for each, value in values.items()},
            {each.name: self.plain(to_plain(template.constants.get(each))) for each in metadata},
        )

    def record(self, record: Record) -> Record:
        return replace(
            record,
            diagnostics=[],
            error=self._error(record.error),
            outputs={name: self.plain(value) for name, value in record.outputs.items()},
            operations=[self.operation(each) for each in record.operations],
        )

    def operation(self, operation: Operation) -> Operation:
        return replace(
            operation,
            name=operation.name and self.text(operation.name),
            error=self._error(operation.error),
            warnings=[self.text(each) for each in operation.warnings],
            outputs={},
        )

    def _error(self, error: ErrorDetail | None) -> ErrorDetail | None:
        return ErrorDetail(error.code, self.text(error.message)) if error else None

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN_TEXT)
        return text

    def plain(self, value: Plain) -> Plain:
        if isinstance(value, dict):
            return {self.text(key): self.plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.plain(item) for item in value]
        if type(value) is int and str(value) in self._secrets:
            return HIDDEN_TEXT
        return self.text(value) if isinstance(value, str) else value
