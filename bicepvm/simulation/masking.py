"""Keeps the credentials that are written in pipelines out of a result."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bicepvm.embedded.yaml_secrets import find_secrets
from bicepvm.model.masking import SecretMasker
from bicepvm.simulation.results import RunResult


def masker_for(pipelines: Iterable[str], secrets: Iterable[str] = ()) -> SecretMasker:
    written = (
        text[a:b].strip().strip("'\"") for text in pipelines for (a, b), _ in find_secrets(text)
    )
    return SecretMasker([*written, *secrets])


def masked(result: RunResult, masker: SecretMasker) -> RunResult:
    if not masker:
        return result

    def mask(data: Any) -> Any:
        return masker.mask_data(data)

    steps = [
        replace(each, name=mask(each.name), note=mask(each.note), changes=mask(each.changes))
        for each in result.steps
    ]
    deliveries = [each._replace(event=mask(each.event)) for each in result.deliveries]
    return result._replace(
        event=mask(result.event), reason=mask(result.reason), steps=steps, deliveries=deliveries
    )
