"""What to call a resource of a module: `site[2]/dev[0]`, and not its name in the built text."""

from bicepvm.analysis.arguments import value_of_variable
from bicepvm.analysis.built import PathStep
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.model.values import Array, Object, Value, reveal_all


def written_label(path: tuple[PathStep, ...], index: int | None, evaluator: Evaluator) -> str:
    """`index` is the item's position in the one loop that the build made of all those around it."""
    labels = []
    position: Value = index
    for step in reversed(path):
        own = position
        if step.entries is not None:
            entries, entry = reveal_all(value_of_variable(evaluator, step.entries)), None
            if (
                isinstance(entries, Array)
                and isinstance(position, int)
                and position < len(entries.items)
            ):
                entry = entries.items[position]
            own, position = (
                (entry.get("index"), entry.get("outer"))
                if isinstance(entry, Object)
                else (None, None)
            )
        labels.append(f"{step.name}[{'*' if own is None else own}]" if step.is_loop else step.name)
    return "/".join(reversed(labels))
