"""Which resources `--only` and `--exclude` leave out of a deployment, and why."""

from collections.abc import Iterator, Sequence

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Resource, Symbol
from bicepvm.deploy.prepared import Prepared, new_evaluator
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.instances import Expansion, Instance
from bicepvm.syntax import tree
from bicepvm.text import count_of, shorten

_NOT_SELECTED = "it is left out, as --only does not name it and nothing that it names needs it"


def select(prepared: Prepared, only: Sequence[str], exclude: Sequence[str]) -> Prepared:
    """Apply both options. Raises `InputError` for an unknown symbol, or one that is in both."""
    if prepared.rehearsal is None or not (only or exclude):
        return prepared
    graph = _Graph(new_evaluator(prepared.rehearsal), prepared.rehearsal.written_labels)
    excluded = {each for symbol in exclude for each in graph.named(symbol, "--exclude")}
    reasons = dict.fromkeys(excluded, "it is left out by --exclude")
    for label, needs in graph.needs.items():
        if label not in reasons and (lost := next((n for n in needs if n in reasons), None)):
            reasons[label] = f"it is left out, as it depends on '{lost}', which is left out"
    if only:
        wanted: set[str] = set()
        for symbol in only:
            named = graph.named(symbol, "--only")
            if named and all(each in reasons for each in named):
                raise InputError(
                    f"--only names '{symbol}', but {reasons[named[0]]}. Drop one of the options."
                )
            wanted.update(each for each in named if each not in reasons)
        for label in reversed(graph.needs):
            if label in wanted:
                wanted.update(graph.needs[label])
            else:
                reasons.setdefault(label, _NOT_SELECTED)
    return prepared._replace(left_out=reasons)


def _is_under(path: str, wanted: str) -> bool:
    """Whether `site[2]/dev[0]` is in what is wanted: `site`, `site[2]`, `site/dev` or itself."""
    steps, wanted_steps = path.split("/"), wanted.split("/")
    pairs = zip(steps, wanted_steps, strict=False)
    return len(wanted_steps) <= len(steps) and all(b in (a, a.partition("[")[0]) for a, b in pairs)


class _Graph:
    """The dependencies. `needs` maps each label, in deployment order, onto those that it reads."""

    def __init__(self, evaluator: Evaluator, paths: dict[str, str]) -> None:
        self._paths = paths
        self._evaluator, self._bindings = evaluator, evaluator.bindings
        self._labels: dict[Symbol, list[str]] = {each: [] for each in self._bindings.resources}
        self._behind: dict[Symbol, dict[Symbol, None]] = {}
        self._mentions: dict[tree.Node, list[tuple[Symbol, tree.Node | None]]] = {}
        for symbol in self._bindings.ordered:
            if isinstance(symbol, Resource):
                self._behind[symbol] = {symbol: None}
            else:
                self._behind[symbol] = {r: None for s in symbol.uses for r in self._behind[s]}
        self.needs: dict[str, list[str]] = {}
        for instance in Expansion(evaluator):
            self.needs[instance.label] = list(dict.fromkeys(self._needed_by(instance)))
            self._labels[instance.symbol].append(instance.label)

    def named(self, symbol: str, option: str) -> list[str]:
        declared = {each.label: self._labels[each] for each in self._bindings.resources}
        if symbol in declared or symbol in self.needs:
            return declared.get(symbol, [symbol])
        if found := [label for label, path in self._paths.items() if _is_under(path, symbol)]:
            return found
        declared |= {path: [] for path in self._paths.values()}
        whole = symbol if "/" in symbol else symbol.partition("[")[0]
        if whole not in declared:
            nested = [each for each in declared if each.endswith(f"::{whole}")]
            hint = did_you_mean(nested or close_matches(whole, list(declared)))
            hint = hint or " To see the symbols, run: bicepvm graph FILE"
        elif declared[whole] == [whole]:
            hint = f" '{whole}' is not a loop, so leave the index out."
        else:
            hint = f" '{whole}' has {count_of(len(declared[whole]), 'item')}, counted from 0."
        raise InputError(f"{option} names '{shorten(symbol)}', which is no resource here.{hint}")

    def _needed_by(self, instance: Instance) -> Iterator[str]:
        symbol = instance.symbol
        parts = [symbol.condition, symbol.loop.source if symbol.loop else None]
        if instance.deploys is not False:
            parts += [each.value for each in symbol.fields.values()]
        if isinstance(instance.parent, Instance):
            yield instance.parent.label
        elif symbol.parent is not None:
            yield from self._labels[symbol.parent]
        for part in filter(None, parts):
            if part not in self._mentions:
                self._mentions[part] = list(self._mentioned_in(part, symbol))
            for resource, key in self._mentions[part]:
                labels = self._labels[resource]
                index = self._evaluator.run(key, on_trial=True).value if key else None
                if type(index) is int and 0 <= index < len(labels):
                    yield labels[index]
                else:
                    yield from labels

    def _mentioned_in(
        self, part: tree.Node, owner: Resource
    ) -> Iterator[tuple[Symbol, tree.Node | None]]:
        """Each resource, with the index of the item where only one item of a loop is read."""
        bindings = self._bindings
        indexed: dict[tree.Node, tree.Node] = {}
        for node in part.walk():
            resource, steps = bindings.resource_at(node)
            if isinstance(node, tree.Access) and resource and resource.loop and steps:
                nested = node.steps[: len(node.steps) - len(steps)]
                name, key = (nested[-1].key if nested else node.base), steps[0].key
                if name and key and steps[0].operator == "[" and self._is_fixed(key, owner):
                    indexed[name] = key
        for node in part.walk():
            target = bindings.targets.get(node)
            if target and target is not owner:
                for each in self._behind.get(target, ()):
                    yield each, indexed.get(node)

    def _is_fixed(self, index: tree.Node, owner: Resource) -> bool:
        """Whether an index has one value in each instance: no inner loop or lambda varies it."""
        targets = self._bindings.targets
        own = [targets[each] for each in owner.loop.variables] if owner.loop else []
        used = (targets[each] for each in index.walk() if each in targets)
        return all(each.kind != symbols.LOCAL or each in own for each in used)
