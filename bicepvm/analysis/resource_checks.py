"""The specification's checks on evaluated resources: VM011, VM025, VM040 and VM042."""

import re
from collections.abc import Hashable, Iterator

from bicepvm import limits
from bicepvm.binding.origins import Origin, OriginWalker, origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog import secret_properties, settings
from bicepvm.catalog.schema import Property
from bicepvm.catalog.settings import Catalog
from bicepvm.diagnostics import evaluation_codes
from bicepvm.diagnostics import resource_codes as codes
from bicepvm.diagnostics.finding import Finding, replacement
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.instances import Instance
from bicepvm.model.conformance import brief, find_mismatch
from bicepvm.model.paths import Path, path_phrase
from bicepvm.model.values import (
    BROKEN,
    HIDDEN,
    RUNTIME,
    SECURE,
    Object,
    Secret,
    Unknown,
    UnknownOf,
    Value,
    kind_of,
    reveal_all,
    unfold,
)
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import listing
from bicepvm.typecheck.type_checks import BODY_KINDS, wrong_body_kind

_MOST_UNKNOWN_KEYS = 100


def known_properties(instance: Instance) -> Object | None:
    """The entries that `properties` is sure to have, or None if that is not known."""
    value = unfold(instance.properties)
    if isinstance(value, Unknown):
        return value.certain
    if value is None:
        return Object({})
    return value if isinstance(value, Object) else None


def identity_of(instance: Instance) -> Hashable | None:
    """What makes two declarations the same resource. None while that is not known."""
    name, parent = reveal_all(instance.name), instance.parent
    if not isinstance(name, str) or isinstance(parent, Unknown):
        return None
    if parent is None:
        return instance.type, name
    above = identity_of(parent)
    return None if above is None else (instance.type, name, above)


class ResourceChecker:
    """Checks the instances of one expansion, in turn."""

    def __init__(
        self, bindings: Bindings, catalog: Catalog, *, allow_secret_references: bool
    ) -> None:
        self._bindings = bindings
        self._catalog = catalog
        self._allow_references = allow_secret_references
        self._written: dict[Hashable, Instance] = {}
        self.count = 0
        # Those that give a secret property a plain value.
        self.secret_expressions: list[Node] = []
        # Kept for the rules, which look at the same ones.
        self.leaves: dict[Instance, list[secret_properties.Leaf]] = {}

    def check(self, instance: Instance) -> list[Finding]:
        if instance.deploys is False:
            return []
        findings = list(self._name(instance))
        if not instance.symbol.existing:
            findings += self._properties(instance)
        return [*findings, *self.check_among_others(instance)]

    def _origin(self, instance: Instance, *path: str | int) -> Origin:
        return origin_in_body(self._bindings, instance.symbol, path)

    def check_among_others(self, instance: Instance) -> Iterator[Finding]:
        """Check for duplicates and the limit, which is all that other instances can change."""
        if instance.deploys is not True or instance.symbol.existing:
            return
        self.count += 1
        if self.count == limits.RESOURCES + 1:
            yield codes.TOO_MANY_RESOURCES.at(instance.symbol.node, limit=limits.RESOURCES)
        identity = identity_of(instance)
        first = instance if identity is None else self._written.setdefault(identity, instance)
        if first is not instance:
            yield codes.SAME_RESOURCE.at(
                self._origin(instance, "name").value,
                first=first.label,
                second=instance.label,
                noun=instance.type.noun,
                # A plain name that clashes with a secret one would tell what that is.
                name=brief(first.name if isinstance(first.name, Secret) else instance.name),
            )

    def _name(self, instance: Instance) -> Iterator[Finding]:
        name, rule = reveal_all(instance.name), instance.type.name_rule
        problem = None
        if not kind_of(name) & BODY_KINDS["name"]:
            yield wrong_body_kind("name", self._origin(instance, "name").value, kind_of(name))
        elif name == "":
            problem = "a resource is found by its name, so it cannot be empty"
        elif isinstance(name, str) and rule and not re.fullmatch(rule.pattern, name):
            # An existing resource is only looked up; its name is the tenant's business.
            is_looked_up = instance.symbol.existing and not instance.parent
            problem = None if is_looked_up else rule.wording
        if problem is not None:
            node = self._origin(instance, "name").value
            yield codes.REFUSED_NAME.at(node, name=brief(instance.name), rule=problem)

    def _properties(self, instance: Instance) -> Iterator[Finding]:
        found = kind_of(instance.properties)
        if not found & BODY_KINDS["properties"]:
            yield wrong_body_kind("properties", self._origin(instance, "properties").value, found)
        properties = known_properties(instance)
        if properties is None:
            yield from self._secret_object(instance)
            return
        resource_type = instance.type
        is_partly_known = isinstance(instance.properties, Unknown)
        meant: list[str] = []
        unknown_keys = 0
        for key, value in properties.entries.items():
            declared = resource_type.find(key)
            if declared is None and not resource_type.open_body:
                unknown_keys += 1
                if unknown_keys <= _MOST_UNKNOWN_KEYS:
                    yield self._unknown_property(instance, properties, key, meant)
            elif declared is not None and value is not None:
                yield from self._mismatch(instance, key, value, declared)
        for declared in resource_type.properties.values():
            is_missing = declared.required and properties.get(declared.name) is None
            if is_missing and declared.name not in meant and not is_partly_known:
                node = self._origin(instance, "properties").key
                yield codes.REQUIRED_PROPERTY.at(node, noun=resource_type.a_noun, key=declared.name)
        yield from self._secrets(instance, properties)

    def _secret_object(self, instance: Instance) -> Iterator[Finding]:
        """Check properties that are one secret, keys and all, as from `json(secret)`."""
        whole, resource_type = instance.properties, instance.type
        given = whole.reveal() if isinstance(whole, Secret) else None
        if not isinstance(whole, Secret) or not isinstance(given, Object):
            return
        origin, noun = self._origin(instance, "properties"), resource_type.a_noun
        for declared in resource_type.properties.values():
            value = given.get(declared.name)
            if reveal_all(value) is not None:
                yield from self._mismatch(instance, declared.name, whole.part(value), declared)
            elif declared.required:
                yield codes.REQUIRED_PROPERTY.at(origin.key, noun=noun, key=declared.name)
        if not resource_type.open_body and not all(map(resource_type.find, given.entries)):
            hint = f" It takes {listing(list(resource_type.properties)) or 'none'}."
            yield codes.UNKNOWN_PROPERTY.at(origin.value, noun=noun, key=brief(whole), hint=hint)

    def _unknown_property(
        self, instance: Instance, properties: Object, key: str, meant: list[str]
    ) -> Finding:
        resource_type, origin = instance.type, self._origin(instance, "properties", key)
        matches = close_matches(key, resource_type.properties)
        meant += matches
        matches = [each for each in matches if each not in properties.entries]
        known_settings = secret_properties.settings_for(self._catalog, resource_type, properties)
        if settings.member(known_settings, key) is not settings.NO_SETTINGS:
            hint, matches = " It is a setting: move it into the inner 'properties' object.", []
        elif key.lower() == "name":
            hint = " The name goes beside 'properties', not inside."
        else:
            known = listing(list(resource_type.properties)) or "none"
            hint = did_you_mean(matches) or f" It takes {known}."
        fix = replacement(origin.key, matches[0]) if matches and origin.is_exact else None
        return codes.UNKNOWN_PROPERTY.at(
            origin.nearest_key, noun=resource_type.a_noun, key=brief(key), hint=hint, fix=fix
        )

    def _mismatch(
        self, instance: Instance, key: str, value: Value, declared: Property
    ) -> Iterator[Finding]:
        if mismatch := find_mismatch(value, declared.type):
            node = self._origin(instance, "properties", key, *mismatch.path).value
            problem = mismatch.text((key,))
            yield codes.PROPERTY_MISFIT.at(node, noun=instance.type.a_noun, problem=problem)

    def _secrets(self, instance: Instance, properties: Object) -> Iterator[Finding]:
        leaves = self.leaves[instance] = secret_properties.leaves(
            self._catalog, instance.type, properties
        )
        for leaf in leaves:
            if not leaf.is_secret:
                continue
            risk = secret_properties.plain_secret_risk(
                leaf.value, allow_references=self._allow_references
            )
            if risk is not False:
                finding = self._plain_secret(instance, ("properties", *leaf.path), leaf.value)
                if risk and leaf.is_certain:
                    yield finding
                else:
                    yield evaluation_codes.SECRET_MAY_BE_PLAIN.at(finding, reason=finding.text)

    def foresee_plain_secrets(self, instance: Instance) -> Iterator[Finding]:
        """The VM042 that a checked instance will get at its turn, whatever ids it reads by then."""
        for path, value, is_secret, is_certain in self.leaves.get(instance, ()):
            if not (is_secret and is_certain and isinstance(value, Unknown)) or value.options:
                continue
            if instance.deploys is not True or value.marks & (SECURE | HIDDEN | BROKEN):
                continue
            node = self._origin(instance, "properties", *path).value
            start = _literal_start(OriginWalker(self._bindings).definition(node))
            is_id = isinstance(value, UnknownOf) and value.is_id
            if not value.marks & RUNTIME or (start is None and not is_id):
                continue
            phrase = path_phrase(("properties", *path))
            if not (start or "").startswith("$"):
                yield codes.PLAIN_SECRET.at(node, path=phrase)
            elif not self._allow_references:
                yield codes.SECRET_REFERENCE.at(node, path=phrase)

    def _plain_secret(self, instance: Instance, path: Path, value: Value) -> Finding:
        node = self._origin(instance, *path).value
        if secret_properties.is_reference(value):
            return codes.SECRET_REFERENCE.at(node, path=path_phrase(path))
        self.secret_expressions.append(node)
        return codes.PLAIN_SECRET.at(node, path=path_phrase(path))


def _literal_start(node: Node) -> str | None:
    """The text with which a built string begins. None if the string may be empty."""
    if isinstance(node, tree.Interpolation) and any(node.texts):
        return node.texts[0]
    if isinstance(node, tree.Call) and node.name.text in ("concat", "format") and node.arguments:
        first = node.arguments[0]
        text = first.value if isinstance(first, tree.Literal) else None
        if isinstance(text, str) and text and not text.startswith("{"):
            return text
    return None
