"""What can be known of a template without parameters: its shape, and that its calls exist."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bicepvm.arm import shapes
from bicepvm.arm.errors import InvalidTemplateError, TemplateWarning, at
from bicepvm.arm.ids import DEPLOYMENTS, same
from bicepvm.arm.language import table
from bicepvm.arm.language.expressions import Call, calls_in, is_bracketed
from bicepvm.arm.language.work import Work
from bicepvm.arm.template.documents import Loop, loops_of
from bicepvm.arm.template.schemas import Schemas
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.strings import lower
from bicepvm.model.types import Type
from bicepvm.model.values import Array, Object, Value

_SECTIONS = (
    "$schema",
    "apiProfile",
    "contentVersion",
    "definitions",
    "functions",
    "languageVersion",
    "metadata",
    "outputs",
    "parameters",
    "resources",
    "variables",
)
_UNSUPPORTED_SECTIONS = ("imports", "extensions")
_TEMPLATE_ONLY = (
    "@options",
    "apiVersion",
    "comments",
    "condition",
    "copy",
    "dependsOn",
    "existing",
    "metadata",
    "name",
    "resourceGroup",
    "resources",
    "scope",
    "subscriptionId",
    "type",
)
_NEVER_EVALUATED = ("comments", "metadata")


class TypedName(NamedTuple):
    """A parameter or an output. `kind` is its type's name as Azure reports it."""

    name: str
    kind: str
    type: Type
    declaration: Object
    place: Path

    @property
    def is_secure(self) -> bool:
        return self.kind.startswith("Secure")


class UserFunction(NamedTuple):
    name: str
    parameters: list[TypedName]
    output: TypedName


class Declaration(NamedTuple):
    """A resource as written. `sent` is the part of its body that its provider gets."""

    body: Object
    sent: Object
    place: Path
    symbol: str
    parent: "Declaration | None"

    @property
    def is_existing(self) -> bool:
        return self.body.get("existing") is True

    @property
    def is_create_only(self) -> bool:
        """Whether it has `onlyIfNotExists`: a resource that exists is left as it is."""
        options = self.body.get("@options")
        return isinstance(options, Object) and options.spelling("onlyIfNotExists") is not None


class Variable(NamedTuple):
    name: str
    value: Value | Loop
    place: Path


class Template:
    """The declarations of a template, keyed in lower case.

    `inherited` are the functions of an outer scope.
    """

    def __init__(
        self, document: Object, work: Work, inherited: Mapping[str, UserFunction] | None = None
    ) -> None:
        self.document, self._work = document, work
        self.warnings: list[TemplateWarning] = []
        self.has_symbols = self._check_sections()
        self._schemas = Schemas(document, is_typed_freely=self.has_symbols)
        for _, schema, place in shapes.members_of(document, "definitions", ()):
            self._schemas.type_of(schema, place)
        self.parameters, self.outputs = self._typed("parameters"), self._typed("outputs")
        self.variables = self._variables()
        self._own_functions = list(self._functions())
        self.functions = {lower(each.name): each for each in self._own_functions}
        self.functions |= inherited or {}
        self.resources = list(self._resources(document, (), None))
        self._check_calls()

    def _check_sections(self) -> bool:
        document = self.document
        for key in document.entries:
            if key.lower() in _UNSUPPORTED_SECTIONS:
                raise InvalidTemplateError("Extensions are not supported by bicepvm.", (key,))
            if key.lower() not in map(str.lower, _SECTIONS):
                hint = did_you_mean(close_matches(key, _SECTIONS))
                problem = f"A template has no section {brief(key)}.{hint}"
                if hint:
                    raise InvalidTemplateError(problem, (key,))
                self.warnings.append(TemplateWarning(problem, (key,)))
        if not document.spelling("resources"):
            problem = "A template needs a 'resources' section, even if it is empty."
            if not document.spelling("outputs"):
                raise InvalidTemplateError(problem)
            self.warnings.append(TemplateWarning(problem, ()))
        version = document.get("languageVersion")
        if version not in (None, "1.0", "2.0"):
            problem = f"bicepvm supports '1.0' and '2.0', not {brief(version)}."
            raise InvalidTemplateError(problem, ("languageVersion",))
        return version == "2.0"

    def _declared(self, name: str, schema: Object, place: Path) -> TypedName:
        declared = self._schemas.type_of(schema, place)
        return TypedName(name, self._schemas.name_of(schema, place), declared, schema, place)

    def _typed(self, section: str) -> dict[str, TypedName]:
        members = shapes.members_of(self.document, section, ())
        return {lower(each[0]): self._declared(*each) for each in members}

    def _variables(self) -> dict[str, Variable]:
        section, place = shapes.object_at(self.document, "variables", ()), ("variables",)
        loops = loops_of(section, place)
        plain = shapes.without(section, ["copy"] if loops else [])
        found = {lower(k): Variable(k, v, (*place, k)) for k, v in plain.entries.items()}
        for loop in loops:
            if lower(loop.name) in found:
                problem = f"The variable {brief(loop.name)} is declared twice."
                raise InvalidTemplateError(problem, loop.place)
            found[lower(loop.name)] = Variable(loop.name, loop, loop.place)
        return found

    def _functions(self) -> Iterator[UserFunction]:
        seen = set()
        for group, group_place in shapes.objects_in(self.document, "functions", ()):
            namespace = shapes.text_at(group, "namespace", group_place)
            for member, body, place in shapes.members_of(group, "members", group_place):
                name = f"{namespace}.{member}"
                if lower(name) in seen:
                    raise InvalidTemplateError(f"{brief(name)} is declared twice.", place)
                seen.add(lower(name))
                yield self._function(name, body, place)

    def _function(self, name: str, body: Object, place: Path) -> UserFunction:
        parameters = []
        for schema, here in shapes.objects_in(body, "parameters", place):
            if schema.spelling("defaultValue"):
                raise InvalidTemplateError("A function's parameter cannot have a default.", here)
            parameters.append(self._declared(shapes.text_at(schema, "name", here), schema, here))
        here = (*place, "output")
        output = shapes.as_object(shapes.required(body, "output", place), here)
        shapes.required(output, "value", here)
        return UserFunction(name, parameters, self._declared("", output, here))

    def _resources(
        self, holder: Object, place: Path, parent: Declaration | None
    ) -> Iterator[Declaration]:
        """The declarations, each child right after its parent."""
        if isinstance(holder.get("resources"), Object):
            if not self.has_symbols:
                problem = 'Symbolic names need "languageVersion": "2.0". Otherwise use an array.'
                raise InvalidTemplateError(problem, (*place, "resources"))
            declared = [*shapes.members_of(holder, "resources", place)]
        else:
            declared = [("", *each) for each in shapes.objects_in(holder, "resources", place)]
        for symbol, body, here in declared:
            if parent and (body.get("copy") is not None or parent.body.get("copy") is not None):
                raise InvalidTemplateError(
                    "Neither a child that is declared inside its parent nor that parent can have "
                    "a copy loop. Declare the child outside, with its parent's name in its own.",
                    here,
                )
            sent = shapes.without(_without_template(body), _TEMPLATE_ONLY)
            declaration = Declaration(body, sent, here, symbol, parent)
            yield declaration
            yield from self._resources(body, here, declaration)

    def _check_calls(self) -> None:
        for each in self.parameters.values():
            place = (*each.place, "defaultValue")
            for call, here in self._calls(each.declaration.get("defaultValue"), place):
                if call.key == "variables":
                    self.warnings.append(TemplateWarning("A default cannot read a variable.", here))
        for function in self._own_functions:
            place = (*function.output.place, "value")
            for call, here in self._calls(function.output.declaration.get("value"), place):
                if problem := self._broken_restriction(function, call):
                    raise InvalidTemplateError(f"A user-defined function {problem}.", here)
        for node, place in self._evaluated_parts():
            for call, here in self._calls(node, place):
                if call.key in ("newguid", "utcnow"):
                    problem = f"{call.name}() can only be used in a parameter's default."
                    self.warnings.append(TemplateWarning(problem, here))

    def _evaluated_parts(self) -> Iterator[tuple[Value, Path]]:
        yield self.document.get("variables"), ("variables",)
        for resource in self.resources:
            body = shapes.without(resource.body, ("resources", *_NEVER_EVALUATED))
            yield _without_template(body), resource.place
        for output in self.outputs.values():
            for key in ("condition", "value", "copy"):
                yield output.declaration.get(key), (*output.place, key)

    def _broken_restriction(self, function: UserFunction, call: Call) -> str:
        if call.key == "reference" or table.is_list(call):
            return f"cannot use {call.name}(). Pass the value as a parameter"
        if call.key == "parameters" and isinstance(name := call.arguments[0], str):
            is_own = any(same(each.name, name) for each in function.parameters)
            return "" if is_own else f"reads only its own parameters, and {brief(name)} is not one"
        # Bicep compiles functions that do both of these to languageVersion 2.0.
        if call.key == "variables" and not self.has_symbols:
            return "cannot read the template's variables. Pass the value as a parameter"
        if table.is_user_defined(call) and not self.has_symbols:
            return "cannot call another user-defined function"
        return ""

    def _calls(self, node: Value, place: Path) -> Iterator[tuple[Call, Path]]:
        """Each is known to exist, and to have the right number of arguments."""
        if isinstance(node, str) and is_bracketed(node):
            with at(place):
                calls = list(calls_in(self._work.expression(node)))
                for call in calls:
                    self._check_call(call)
            yield from ((call, place) for call in calls)
        elif isinstance(node, Array):
            for index, item in enumerate(node.items):
                yield from self._calls(item, (*place, index))
        elif isinstance(node, Object):
            for key, item in node.entries.items():
                yield from self._calls(key, (*place, key))
                yield from self._calls(item, (*place, key))

    def _check_call(self, call: Call) -> None:
        if not table.is_user_defined(call):
            table.check_call(call)
        elif function := self.functions.get(lower(call.name)):
            table.check_count(call, len(function.parameters), len(function.parameters))
        else:
            hint = did_you_mean(close_matches(call.name, [f.name for f in self.functions.values()]))
            raise EvaluationError(f"The template declares no function {brief(call.name)}.{hint}")


def nested_template(body: Object) -> Object | None:
    """The one that a nested deployment has inline."""
    kind, properties = body.get("type"), body.get("properties")
    if isinstance(kind, str) and same(kind, DEPLOYMENTS) and isinstance(properties, Object):
        template = properties.get("template")
        return template if isinstance(template, Object) else None
    return None


def _without_template(body: Object) -> Object:
    """A nested template is evaluated by its own deployment."""
    properties = body.get("properties")
    if nested_template(body) is None or not isinstance(properties, Object):
        return body
    return shapes.updated(body, {"properties": shapes.without(properties, ["template"])})
