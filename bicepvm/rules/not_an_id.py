"""A name, a whole resource or a literal where an id belongs."""

from collections.abc import Iterator

from bicepvm.analysis.links import Link, links_of, owner_of, whole_resource
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings
from bicepvm.diagnostics.finding import Edit, Finding, Fix, replacement, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import path_text
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

CODE = warning(
    "not-an-id",
    "Something else where an id belongs",
    "Resources point at each other by the ids that the tenant gave them. A name is not looked up, "
    "and an id that is written out holds on one tenant only. Declare the resource, with "
    "`existing` if the template does not manage it, and read its `.id`.",
    examples.route_to("lake.name"),
    examples.route_to("lake.id"),
)
_NAME = CODE.message("{path:public} takes an id, but this is a name. Read the resource's .id.")
_WHOLE = CODE.message(
    "{path:public} is given the whole of '{label:public}'. Give it {wanted:public}."
)
_LITERAL = CODE.message(
    "{path:public} takes an id, which differs from tenant to tenant. Declare the resource as "
    "'existing' and read its .id."
)


def check(context: RuleContext) -> Iterator[Finding]:
    named = {(e.type.short_name, e.name): e for e in context.instances if isinstance(e.name, str)}
    for instance, _, _ in context.written:
        for link in links_of(instance):
            if link.value not in (None, "") and owner_of(link.value) is None:
                namesake = None
                if isinstance(link.value, str):
                    keys = [(each, link.value) for each in link.wanted_types]
                    namesake = next((named[key] for key in keys if key in named), None)
                yield from _judge(context, instance, link, namesake)


def _judge(
    context: RuleContext, instance: Instance, link: Link, namesake: Instance | None
) -> Iterator[Finding]:
    """Report what stands in the id's place. `namesake` is a resource with that as its name."""
    node, path = context.value_node(instance, link.path), path_text(link.path)
    written = context.past_names(node)
    resource, steps = context.bindings.resource_at(written)
    if whole := whole_resource(link.value):
        is_bare = link.holder is not None or link.path[1] not in ("relations", "directors")
        fix = Fix("Read its id", (Edit(node.end, node.end, ".id"),))
        can_fix = is_bare and resource is not None
        wanted = "its .id" if is_bare else "an object with its .id as 'id'"
        yield _WHOLE.at(
            node, path=path, label=whole.label, wanted=wanted, fix=fix if can_fix else None
        )
    elif resource and [each.name for each in steps if each.operator == "."] == ["name"]:
        key = steps[-1].key if written is node else None
        yield _NAME.at(node, path=path, fix=replacement(key, "id") if key else None)
    elif namesake is not None:
        can_fix = isinstance(node, tree.Literal) and namesake.symbol.loop is None
        reading = replacement(node, f"{namesake.label}.id") if can_fix else None
        yield _NAME.at(node, path=path, fix=reading)
    elif _is_picked(context.bindings, written):
        yield _NAME.at(node, path=path)
    elif isinstance(written, tree.Literal) and written.value == link.value:
        yield _LITERAL.at(node, path=path)


def _is_picked(bindings: Bindings, node: Node) -> bool:
    """A parameter with a `picker` holds the name of what was picked, as does `directorName`."""
    symbol = bindings.targets.get(node)
    if symbol is None or symbol.kind != symbols.PARAMETER or symbol.declaration is None:
        return False
    if symbol.name.endswith(("Name", "_name")):
        return True
    parts = (part for each in symbol.declaration.decorators for part in each.walk())
    return any(isinstance(each, tree.Property) and each.name == "picker" for each in parts)
