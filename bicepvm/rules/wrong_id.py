"""The id of one type of resource where that of another belongs."""

from collections.abc import Iterator

from bicepvm.analysis.links import Link, links_of, possible_owners
from bicepvm.diagnostics.finding import Finding, replacement, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import path_text
from bicepvm.model.values import Unknown
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.syntax import tree

CODE = warning(
    "wrong-id",
    "Id of another type of resource",
    "Every id is a string, so any of them passes the type check. The tenant looks for the id "
    "among the resources of one type, which for a relation is the one that its `type` names.",
    examples.route_to("lake.id", lake_type="devices"),
    examples.route_to("lake.id"),
)
_OTHER_TYPE = CODE.message(
    "{path:public} takes an id from {wanted:public}, but '{label:public}' is {found:public}."
)
_OTHER_RELATION = CODE.message(
    "The id is that of a {noun:public}, so the relation's type is '{noun:public}'."
)


def check(context: RuleContext) -> Iterator[Finding]:
    for instance, _, _ in context.written:
        for link in links_of(instance):
            owners = possible_owners(link.value)
            odd = next((each for each in owners if not _fits(each, link)), None)
            if odd is not None:
                yield _OTHER_TYPE.at(
                    context.value_node(instance, link.path),
                    path=path_text(link.path),
                    wanted=" or ".join(link.wanted_types),
                    label=odd.label,
                    found=odd.type.a_noun[0].lower() + odd.type.a_noun[1:],
                )
            elif owners and link.path[1] == "relations":
                yield from _relation(context, instance, link, owners)


def _fits(owner: Instance, link: Link) -> bool:
    # A pipeline's children and its clone are pipelines too.
    name = owner.type.short_name
    return name in link.wanted_types or name.partition("/")[0] in link.wanted_types


def _relation(
    context: RuleContext, instance: Instance, link: Link, owners: list[Instance]
) -> Iterator[Finding]:
    stated = link.holder.get("type") if link.holder else None
    noun = owners[0].type.noun
    options = link.value.options if isinstance(link.value, Unknown) else ()
    is_sure = len(owners) >= len(options) and all(each.type.noun == noun for each in owners)
    # A type that is merely misspelt is another rule's finding.
    if is_sure and isinstance(stated, str) and stated.lower() in {"director", "cluster"} - {noun}:
        node = context.value_node(instance, (*link.path[:-1], "type"))
        fix = replacement(node, f"'{noun}'") if isinstance(node, tree.Literal) else None
        yield _OTHER_RELATION.at(node, noun=noun, fix=fix)
