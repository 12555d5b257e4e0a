"""Tells a pipeline's file from other YAML, and finds it in the templates that load it."""

import re
from collections.abc import Callable

from bicepvm.binding.origins import origin_in_body
from bicepvm.catalog.processors import PIPELINE
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.source_map import written_at
from bicepvm.ide.declared import Declared, declared_in
from bicepvm.ide.disk_state import identity_of
from bicepvm.ide.document import TemplateDocument
from bicepvm.rules.support.text_origins import TextTemplate, text_templates_of
from bicepvm.text import Span

_PROCESSORS_AS_A_MAP = r"(?m)^processors:\s*?\n\s++[\w/]+:"


def is_pipeline(text: str, is_in_project: bool, is_loaded: Callable[[], bool]) -> bool:
    """`is_loaded` says whether a template or a parameter file loads it, which takes a search.

    Other products' files have `processors` too, but beside keys of their own, or as a map.
    """
    keys = set(re.findall(r"(?m)^([\w-]+):", text))
    if "processors" in keys:
        looks_ours = keys <= PIPELINE.members.keys() and not re.search(_PROCESSORS_AS_A_MAP, text)
        return (is_in_project and looks_ours) or is_loaded()
    is_just_begun = re.fullmatch(r"\s*+\w*+\s*+", text) is not None
    return is_just_begun and is_loaded()


def content_texts(template: TemplateDocument, pipeline: Declared, path: str) -> list[TextTemplate]:
    """The texts from the file at `path` that a pipeline's content is made from."""
    rehearsal = template.best_rehearsal
    if rehearsal is None or pipeline.type not in (PIPELINES, CHILD_PIPELINES):
        return []
    bindings, supplied = rehearsal.template.bindings, rehearsal.parameters.supplied
    loaded = {name: each.loaded for name, each in supplied.items() if each.loaded}
    content = origin_in_body(bindings, pipeline.resource, ("properties", "content")).value
    found = []
    for text in text_templates_of(bindings, content, loaded):
        inside = Span(text.start, text.start + 1)
        file = text.file or written_at(rehearsal.template.source, inside)[0]
        if identity_of(file.path) == identity_of(path):
            found.append(text)
    return found


def fills_in_placeholders(templates: list[TemplateDocument], path: str) -> bool:
    """Whether one of the templates replaces parts of a pipeline's file before it deploys that."""
    for template in templates:
        for each in declared_in(template):
            if any(text.placeholders for text in content_texts(template, each, path)):
                return True
    return False


def diagnostics_in_file(templates: list[TemplateDocument], path: str) -> list[Diagnostic]:
    """Those of the templates' diagnostics that lie in the file at `path`."""
    wanted = identity_of(path)
    found = (each for template in templates for each in template.shown_diagnostics)
    return [each for each in found if identity_of(each.file) == wanted]
