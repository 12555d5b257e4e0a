"""Each decorator declared once, and the checks on where one stands."""

from typing import Final, NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.references import CONSTANT, Resolver, argument_count
from bicepvm.binding.symbols import (
    FUNCTION,
    METADATA,
    OUTPUT,
    PARAMETER,
    RESOURCE,
    TYPE,
    VARIABLE,
    Symbol,
)
from bicepvm.diagnostics import name_codes, syntax_codes, unsupported_codes
from bicepvm.diagnostics import type_codes as codes
from bicepvm.diagnostics.finding import Finding, replacement
from bicepvm.model import kinds, types
from bicepvm.syntax import tree
from bicepvm.text import Span, listing

RESOURCE_LOOP: Final = "resource loop"
MEMBER: Final = "type's property"
_TYPES: Final = (TYPE, MEMBER)
EXPORTABLE: Final = (VARIABLE, TYPE, FUNCTION)


class Decorator(NamedTuple):
    """What a decorator takes, and where it may stand.

    `argument` has the kinds of its argument, or 0 if it takes none; `target` those of what it
    decorates. `bicep_places` are valid in Bicep, but outside the subset. In `built_places` a build
    takes it out of the text.
    """

    summary: str
    argument: int
    places: tuple[str, ...]
    bicep_places: tuple[str, ...] = ()
    target: int = kinds.ANY
    built_places: tuple[str, ...] = ()


_SIZED: Final = kinds.STRING | kinds.ARRAY
DECORATORS: Final = {
    "description": Decorator(
        "Says what it is for, in the console's form and in the editor.",
        kinds.STRING,
        (PARAMETER, VARIABLE, RESOURCE, RESOURCE_LOOP, OUTPUT, *_TYPES),
        built_places=(FUNCTION,),
    ),
    "export": Decorator("Lets other files import it.", 0, (), built_places=EXPORTABLE),
    "allowed": Decorator(
        "Lists the values that it, or each of its items, may have.", kinds.ARRAY, (PARAMETER,)
    ),
    "minValue": Decorator(
        "The lowest value.", kinds.INT, (PARAMETER,), (MEMBER,), kinds.INT, (TYPE,)
    ),
    "maxValue": Decorator(
        "The highest value.", kinds.INT, (PARAMETER,), (MEMBER,), kinds.INT, (TYPE,)
    ),
    "minLength": Decorator(
        "The fewest characters or items.", kinds.INT, (PARAMETER,), (MEMBER,), _SIZED, (TYPE,)
    ),
    "maxLength": Decorator(
        "The most characters or items.", kinds.INT, (PARAMETER,), (MEMBER,), _SIZED, (TYPE,)
    ),
    "secure": Decorator(
        "Keeps the value out of all output, logs and history.",
        0,
        (PARAMETER, OUTPUT),
        (MEMBER,),
        kinds.STRING | kinds.OBJECT,
    ),
    "metadata": Decorator(
        "Free-form data. On a string parameter, picker makes the console's form offer resources.",
        kinds.OBJECT,
        (PARAMETER, RESOURCE, RESOURCE_LOOP, OUTPUT),
        (MEMBER,),
        built_places=(FUNCTION, TYPE),
    ),
    "batchSize": Decorator(
        "Has no effect: resources always deploy one at a time.", kinds.INT, (RESOURCE_LOOP,)
    ),
    "sealed": Decorator(
        "Refuses properties that the type does not list.",
        0,
        (),
        (PARAMETER, OUTPUT, *_TYPES),
        kinds.OBJECT,
    ),
    "discriminator": Decorator(
        "Names the property that tells the objects of a union apart.",
        kinds.STRING,
        (),
        (PARAMETER, OUTPUT, *_TYPES),
        kinds.OBJECT,
    ),
}

_WRONG_PLACE: Final = {
    VARIABLE: codes.NOT_FOR_VARIABLE,
    RESOURCE: codes.NOT_FOR_RESOURCE,
    RESOURCE_LOOP: codes.NOT_FOR_RESOURCE,
    OUTPUT: codes.NOT_FOR_OUTPUT,
}


def has_decorator(decorators: list[tree.Decorator], name: str) -> bool:
    return any(each.call.name.text == name for each in decorators)


def bind_decorators(
    resolver: Resolver, decorators: list[tree.Decorator], place: str, target: types.Declared | None
) -> None:
    """Check a declaration's decorators, and record the arguments that are to be evaluated."""
    bindings = resolver.bindings
    seen: set[str] = set()
    for node in decorators:
        call, name = node.call, node.call.name.text
        resolver.owner, resolver.place = Symbol(symbols.SKIPPED, None), CONSTANT
        resolver.arguments(call)
        if not resolver.is_in_sys(call) or call.incomplete:
            continue
        finding = _find_mistake(resolver, node, place, target)
        if finding is None and name in seen:
            finding = codes.REPEATED_DECORATOR.at(node, name=name)
        seen.add(name)
        if finding is not None:
            bindings.report(finding)
            continue
        if place in DECORATORS[name].built_places:
            bindings.needs_build = True
        elif place not in DECORATORS[name].places:
            what = f"@{name} on {_with_article(place)}"
            bindings.report(syntax_codes.UNDESCRIBED.at(call.name, what=what))
        shadow = None if call.namespace else bindings.scope.get(name)
        if shadow is not None and shadow.kind != symbols.SKIPPED:
            what = f"@{name} where {shadow.a_kind} has that name"
            fix = replacement(call.name, f"sys.{name}")
            bindings.report(syntax_codes.UNDESCRIBED.at(call.name, what=what, fix=fix))
        if call.arguments:
            bindings.decorations.append(symbols.Decoration(name, call.arguments[0], target))


def _with_article(place: str) -> str:
    if place == METADATA:
        return place
    return f"an {place}" if place == OUTPUT else f"a {place}"


def _find_mistake(
    resolver: Resolver, node: tree.Decorator, place: str, target: types.Declared | None
) -> Finding | None:
    call, name = node.call, node.call.name.text
    decorator = DECORATORS.get(name)
    is_extended = resolver.bindings.file.is_extended
    if name == "export" and not is_extended:
        return unsupported_codes.UNSUPPORTED.at(
            node, what="@export()", fix=unsupported_codes.OPT_IN
        )
    if decorator is None:
        hint, fix = resolver.bindings.speller.suggest(name, call.name, DECORATORS)
        return name_codes.UNKNOWN_DECORATOR.at(call.name, name=name, hint=hint, fix=fix)
    built_places = decorator.built_places if is_extended else ()
    if place not in decorator.places + decorator.bicep_places + built_places:
        allowed = decorator.places or decorator.bicep_places or built_places
        places = listing([_with_article(each) for each in allowed], "or")
        message = _WRONG_PLACE.get(place, codes.NOT_FOR_OTHERS)
        return message.at(call.name, name=name, place=_with_article(place), places=places)
    count = 1 if decorator.argument else 0
    if len(call.arguments) != count:
        return name_codes.ARGUMENT_COUNT.at(
            Span(call.opening, call.end),
            signature=f"@{name}",
            expected=argument_count(count, count),
            found=len(call.arguments),
        )
    if call.arguments and isinstance(tree.ungrouped(call.arguments[0]), tree.Lambda):
        return name_codes.LAMBDA_UNEXPECTED.at(call.arguments[0], name=f"@{name}")
    if target is not None and not target.kinds & decorator.target:
        expected, found = kinds.describe(decorator.target), kinds.describe(target.kinds)
        return codes.DECORATOR_TARGET_TYPE.at(node, name=name, expected=expected, found=found)
    return None
