"""The resources of a rehearsed template, as a simulation needs them."""

from bicepvm.analysis.links import links_of, owner_of, pointee
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding.origins import origin_in_body
from bicepvm.catalog.resource_types import CHILD_PIPELINES, GROK_PATTERNS, PIPELINES
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.instances import Instance
from bicepvm.model.masking import SecretMasker, secret_texts
from bicepvm.model.plain import to_plain
from bicepvm.model.values import EMPTY_OBJECT, Unknown, Value, marks_of
from bicepvm.rules.support.text_origins import text_templates_of
from bicepvm.rules.support.yaml_documents import texts_of
from bicepvm.simulation.endings import CannotTellError
from bicepvm.simulation.engine import Pipeline, Stubs, Surroundings
from bicepvm.simulation.masking import masker_for
from bicepvm.text import listing, shorten


def name_of(instance: Instance) -> str:
    return str(to_plain(instance.name))


def setting_of(instance: Instance, key: str) -> Value:
    """A property's value, or None. Raises `CannotTellError` if only the tenant has it."""
    what = f"the {instance.type.noun} {name_of(instance)}"
    properties = known_properties(instance)
    if instance.symbol.existing:
        raise CannotTellError(f"{what} is 'existing', so its settings are not known here")
    if instance.deploys is not True or properties is None:
        raise CannotTellError(f"{what} depends on a value that is not known here")
    return properties.get(key)


def text_setting(instance: Instance, key: str) -> str:
    value = setting_of(instance, key)
    if marks_of(value):
        raise CannotTellError(f"the {key} of {name_of(instance)} is secret, or not known here")
    return value if isinstance(value, str) else ""


class Estate:
    def __init__(self, rehearsal: Rehearsal, stubs: Stubs) -> None:
        self._rehearsal = rehearsal
        # Of a resource that is also declared as `existing`, the one that is written counts.
        deployed = (each for each in rehearsal.instances if each.deploys is not False)
        self._instances = sorted(deployed, key=lambda each: each.symbol.existing)
        self._named = {(e.type, e.parent, e.name): e for e in reversed(self._instances)}
        self._pipelines: dict[Instance, Pipeline] = {}
        self._owners: dict[Pipeline, Instance] = {}
        patterns = {}
        for each in self.all(GROK_PATTERNS):
            text = (known_properties(each) or EMPTY_OBJECT).get("pattern")
            if isinstance(text, str):
                patterns[name_of(each)] = text
        self._around = Surroundings(self._called, patterns, stubs)

    @property
    def masker(self) -> SecretMasker:
        """It knows the secure parameters, and the credentials that are written in pipelines."""
        texts = map(self._text_of, self.all(PIPELINES, CHILD_PIPELINES))
        values = self._rehearsal.parameters.values.values()
        return masker_for(filter(None, texts), (e for each in values for e in secret_texts(each)))

    def all(self, *types: ResourceType) -> list[Instance]:
        return [each for each in self._instances if each.type in types]

    def find(self, kind: ResourceType, name: str) -> Instance | None:
        return self._named.get((kind, None, name))

    def require(self, kind: ResourceType, name: str) -> Instance:
        """Raises `InputError`. A child pipeline is found too."""
        known = self.all(kind, CHILD_PIPELINES if kind is PIPELINES else kind)
        if found := self.find(kind, name) or next((e for e in known if e.name == name), None):
            return found
        names = list(map(name_of, known))
        hint = did_you_mean(close_matches(name, names))
        hint = hint or f" It has {shorten(listing(names), 200) or 'none'}."
        raise InputError(f"The template deploys no {kind.noun} '{shorten(name)}'.{hint}")

    def linked(self, instance: Instance, key: str) -> Instance | None:
        """The resource whose id a property has. None if it is not set."""
        value = setting_of(instance, key)
        if value in (None, ""):
            return None
        owner = owner_of(value)
        if owner is None:
            raise CannotTellError(f"the {key} of {name_of(instance)} is not a declared resource's")
        return self._named.get((owner.type, owner.parent, owner.name), owner)

    def share_a_director(self, device: Instance, route: Instance) -> bool:
        """Whether an advanced route runs where a device does. One that names none runs anywhere."""
        if isinstance(setting_of(route, "relations"), Unknown):
            raise CannotTellError(f"the directors of {name_of(route)} are not known here")
        own, others = ([e.value for e in links_of(each, "relations")] for each in (device, route))
        if not others or (set(map(pointee, own)) - {None}) & set(map(pointee, others)):
            return True
        owners = list(map(owner_of, own + others))
        if not own or any(each is None or each.type.noun != "director" for each in owners):
            raise CannotTellError(
                f"it is not known here whether {name_of(route)} runs on its director"
            )
        return False

    def pipeline(self, instance: Instance) -> Pipeline:
        if instance not in self._pipelines:
            made = Pipeline(name_of(instance), self._text_of(instance), self._around)
            self._pipelines[instance], self._owners[made] = made, instance
        return self._pipelines[instance]

    def _text_of(self, instance: Instance) -> str | None:
        """A secret in it is never opened: it has a stand-in there."""
        properties, bindings = known_properties(instance), self._rehearsal.template.bindings
        if properties is None or instance.symbol.existing:
            return None
        _, node, is_exact = origin_in_body(bindings, instance.symbol, ("properties", "content"))
        supplied = self._rehearsal.parameters.supplied
        loaded = {name: each.loaded for name, each in supplied.items() if each.loaded}
        origins = text_templates_of(bindings, node, loaded) if is_exact else []
        texts = texts_of(properties.get("content"), origins if len(origins) == 1 else [])
        return texts[0] if texts else None

    def _called(self, caller: Pipeline, name: str) -> Pipeline | None:
        owner = self._owners[caller]
        child = self._named.get((CHILD_PIPELINES, owner.parent or owner, name))
        found = child or self.find(PIPELINES, name)
        return self.pipeline(found) if found else None
