"""Expands resource declarations: their loops and their conditions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bicepvm.arm import ids, shapes
from bicepvm.arm.errors import InvalidTemplateError, UndecidedError
from bicepvm.arm.ids import Address
from bicepvm.arm.language.evaluator import Loops, Reader
from bicepvm.arm.template.addresses import address_of
from bicepvm.arm.template.documents import Expander, Loop, Usage
from bicepvm.arm.template.names import TemplateNames
from bicepvm.arm.template.reader import Declaration, nested_template
from bicepvm.model import kinds
from bicepvm.model.strings import lower
from bicepvm.model.values import Array, Object, Secret, Unknown, reveal_all, unfold

_STEPS_PER_RESOURCE = 100


@dataclass(eq=False, slots=True)
class Resource:
    """One resource of a deployment.

    It has no `address` if its name cannot be worked out and need not be: it is not deployed, or it
    is `existing` and named by what is deployed before it.
    """

    declaration: Declaration
    names: TemplateNames
    loops: Loops
    # Its symbolic name, with its index in a loop.
    symbol: str
    deploys: bool = True
    address: Address | None = None
    depends_on: list["Resource"] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        return self.deploys and not self.declaration.is_existing

    @property
    def is_deployment(self) -> bool:
        return self.address is not None and ids.same(self.address.type, ids.DEPLOYMENTS)

    @property
    def label(self) -> str:
        name = self.address.name if self.address else self.declaration.body.get("name")
        return self.symbol or (name if isinstance(name, str) else "?")

    def expander(self, reader: Reader | None = None, usage: Usage | None = None) -> Expander:
        return Expander(self.names, usage or self.names.usage, reader, self.loops)

    def locate(self, reader: Reader | None = None) -> Address:
        return self.address or address_of(self.declaration, self.expander(reader))

    def body(self, reader: Reader, usage: Usage) -> Object:
        """What is sent to its provider."""
        written, place = self.declaration.body, self.declaration.place
        body = self.expander(reader, usage).with_loops(self.declaration.sent, place)
        if not isinstance(body, Object):
            raise UndecidedError("A resource's own keys must be known, and not secret.", place)
        usage.hand_on(body, place)
        template = nested_template(written)
        if template is None:
            return body
        return shapes.with_properties(body, {"template": template})

    def waits_for(self) -> list[str | Secret]:
        """Its `dependsOn` entries."""
        expander, place = self.expander(), (*self.declaration.place, "dependsOn")
        written = self.declaration.body.get("dependsOn")
        entries = unfold(expander.known(written, kinds.ARRAY | kinds.NULL, place))
        if not isinstance(entries, Array):
            return []
        found: list[str | Secret] = []
        for index, each in enumerate(entries.items):
            if isinstance(each, Unknown):
                raise UndecidedError(
                    "This is needed before the deployment starts.", (*place, index)
                )
            if not isinstance(each, str | Secret) or not isinstance(reveal_all(each), str):
                raise InvalidTemplateError("This must be a resource's name or id.", (*place, index))
            found.append(each)
        return found


class Resources:
    """The resources of one template, and the ways to name them."""

    def __init__(self, names: TemplateNames, loops: Loops) -> None:
        self.names = names
        self.all: list[Resource] = []
        self._loops: dict[str, list[Resource]] = {}
        self._by_symbol: dict[str, list[Resource]] = {}
        self._by_name: dict[str, list[Resource]] = {}
        self._by_last_name: dict[str, list[Resource]] = {}
        expander = Expander(names, names.usage, None, loops)
        for declaration in names.template.resources:
            for resource in self._instances(declaration, expander):
                names.work.budget.spend(_STEPS_PER_RESOURCE)
                self._add(_settled(resource))

    def named(self, text: str) -> list[Resource]:
        """The resources with this symbolic name, id, name, or type and name."""
        key = _key(text)
        return self._by_symbol.get(key) or self._by_name.get(key) or self._by_last_name.get(key, [])

    def awaited(self, text: str) -> list[Resource] | None:
        """What a `dependsOn` entry stands for. None if it is not in the template."""
        if lower(text) in self._loops:
            return self._loops[lower(text)] + self._by_name.get(_key(text), [])
        return self.named(text) or None

    def labels(self) -> list[str]:
        return [*self._loops, *(each.label for each in self.all[:200])]

    def _instances(self, declaration: Declaration, expander: Expander) -> Iterator[Resource]:
        body, place, symbol = declaration.body, declaration.place, declaration.symbol
        if body.get("copy") is None:
            yield Resource(declaration, self.names, expander.loops, symbol)
            return
        place = (*place, "copy")
        copy = shapes.as_object(body.get("copy"), place)
        loop = Loop(expander.text(shapes.required(copy, "name", place), place), copy, place, True)
        _check_mode(loop, expander)
        count, _ = expander.count(loop)
        if isinstance(count, Unknown):
            raise UndecidedError(f"The count is needed now, but {count.cause}.", (*place, "count"))
        expander.usage.iterate(count, place)
        groups = [
            self._loops.setdefault(each, []) for each in {lower(loop.name), lower(symbol)} if each
        ]
        for number in range(count):
            loops = expander.inside(loop, number).loops
            resource = Resource(declaration, self.names, loops, symbol and f"{symbol}[{number}]")
            for group in groups:
                group.append(resource)
            yield resource

    def _add(self, resource: Resource) -> None:
        self.all.append(resource)
        if resource.symbol:
            self._by_symbol[lower(resource.symbol)] = [resource]
        address = resource.address
        if address is None:
            return
        resource.names.usage.hand_on(address.name, resource.declaration.place)
        twins = self._by_name.get(_key(address.id), ()) if resource.is_written else ()
        if any(each.is_written for each in twins):
            raise InvalidTemplateError(
                f"The resource '{address.label}' is declared more than once. "
                "In a loop, make its name depend on copyIndex().",
                resource.declaration.place,
            )
        forms = (address.id, address.name, address.label, address.relative_id)
        for key in set(map(_key, forms)):
            self._by_name.setdefault(key, []).append(resource)
        self._by_last_name.setdefault(lower(address.names[-1]), []).append(resource)


def _key(text: str) -> str:
    address = ids.parse_address(text) if text.startswith("/") else None
    return lower(address.id if address and not address.is_collection else text.rstrip("/"))


def _check_mode(loop: Loop, expander: Expander) -> None:
    """Check a loop's mode and batch size. Creating one resource at a time suits any of them."""
    mode, size = loop.declaration.get("mode"), loop.declaration.get("batchSize")
    place = (*loop.place, "mode")
    if mode is not None and expander.text(mode, place).lower() not in ("serial", "parallel"):
        raise InvalidTemplateError("A loop's mode is 'serial' or 'parallel'.", place)
    place = (*loop.place, "batchSize")
    known = 1 if size is None else reveal_all(expander.known(size, kinds.INT, place))
    if isinstance(known, int) and known < 1:
        raise InvalidTemplateError("A batch size is at least 1.", place)


def _settled(resource: Resource) -> Resource:
    declaration, expander = resource.declaration, resource.expander()
    body, place = declaration.body, declaration.place
    for key in ("type", "name"):
        shapes.required(body, key, place)
    if key := body.spelling("import") or body.spelling("extension") or "":
        raise InvalidTemplateError("Extensions are not supported by bicepvm.", (*place, key))
    if declaration.is_existing and not resource.names.template.has_symbols:
        problem = """'existing' needs "languageVersion": "2.0"."""
        raise InvalidTemplateError(problem, (*place, "existing"))
    resource.deploys = expander.holds(body, place)
    if resource.deploys and not resource.names.template.document.get("apiProfile"):
        expander.text(shapes.required(body, "apiVersion", place), (*place, "apiVersion"))
    try:
        resource.address = address_of(declaration, expander, deploys=resource.deploys)
    except InvalidTemplateError:
        if resource.is_written:
            raise
    return resource
