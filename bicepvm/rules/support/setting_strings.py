"""Checks the properties whose text is in a language, such as a filter or a schedule."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import (
    ADVANCED_ROUTES,
    DEVICES,
    GROK_PATTERNS,
    PACK_ROUTES,
    TARGETS,
)
from bicepvm.catalog.secret_properties import Leaf, settings_for
from bicepvm.catalog.settings import Catalog
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.languages.checks import Surroundings, problems_in
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Object
from bicepvm.rules.support.text_origins import text_templates_of
from bicepvm.rules.support.yaml_documents import place_of, placed_finding
from bicepvm.text import Span

_ROUTES = (ADVANCED_ROUTES, PACK_ROUTES)
# The names of all that `_language` gives one for without a look at the text.
_KEYS = frozenset(("filter", "pattern", "cron", "interval"))
# A loop can make far more text than a template holds.
_MOST_CHARACTERS = 2_000_000


def string_findings(
    bindings: Bindings,
    catalog: Catalog,
    written: Iterable[tuple[Instance, Object, list[Leaf]]],
    patterns: Mapping[str, str],
) -> Iterator[Finding]:
    """`patterns` are the template's own grok patterns."""
    left, seen = _MOST_CHARACTERS, set()
    origins_of = cache(lambda node: text_templates_of(bindings, node))
    for instance, properties, leaves in written:
        for path, text, is_secret, _ in leaves:
            if (
                not isinstance(text, str)
                or is_secret
                or (path[-1] not in _KEYS and "{" not in text)
            ):
                continue
            language = _language(catalog, instance, properties, path)
            if language is None or (instance.symbol, path, text) in seen or len(text) > left:
                continue
            seen.add((instance.symbol, path, text))
            left -= len(text)
            name = instance.name if isinstance(instance.name, str) else ""
            for rule, problem in problems_in(text, language, Surroundings(None, patterns, name)):
                node = origin_in_body(bindings, instance.symbol, ("properties", *path)).value
                span, message = Span(problem.start, problem.end), own_words(problem.message)
                if placed := place_of(origins_of(node), text, span):
                    issue = YamlIssue(rule, message, span, problem.replacement)
                    yield placed_finding(bindings.file.source, text, issue, *placed)
                else:
                    yield Finding(rule, Severity.WARNING, message, node.start, node.end)


def _language(
    catalog: Catalog, instance: Instance, properties: Object, path: tuple[str | int, ...]
) -> str | None:
    kind = instance.type
    if path == ("filter",) and kind.find("filter"):
        return "condition"
    if path == ("pattern",) and kind is GROK_PATTERNS:
        return "grok"
    if path[0] != "properties" or kind not in (DEVICES, TARGETS, *_ROUTES):
        return None
    # The catalogue lists no settings of routes, nor an agent's schedule.
    if path[1:] == ("cron",) or (path[1:] == ("interval",) and kind in _ROUTES):
        return str(path[1])
    setting = settings_for(catalog, kind, properties)
    for key in path[1:]:
        setting = settings.member(setting, key) if isinstance(key, str) else setting
    return setting.language or ("target-template" if kind is TARGETS else "tokens")
