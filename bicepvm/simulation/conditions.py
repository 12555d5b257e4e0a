"""Evaluates a condition with expr's meaning."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bicepvm.embedded.languages.condition_tokens import BeyondUsError
from bicepvm.embedded.languages.conditions import Node, parse_condition
from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.simulation import condition_functions as functions
from bicepvm.simulation.condition_functions import WrongKindError, is_number, require
from bicepvm.simulation.endings import CannotTellError, StepError
from bicepvm.simulation.matching import matcher_of
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.settings import require_final
from bicepvm.simulation.state import State, is_same

_ORDERING = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
    # Go's remainder has the sign of the left side.
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
}
_OF_TEXT: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "notcontains": lambda text, part: part not in text,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
}
_EVENT_NAMES = ("ctx", "logEntry")
# What a `?.` gives for the rest of its chain.
_CUT_SHORT: Any = object()


@lru_cache(maxsize=1024)
def _parsed(text: str) -> tuple[Node, bool]:
    """The tree, and whether it reads `service`."""
    require_final(text)
    try:
        root = parse_condition(text)
    except LanguageError as error:
        raise StepError(f"its condition is not valid. {error}") from None
    except BeyondUsError:
        raise CannotTellError("its condition has syntax that is not simulated") from None
    return root, any(each.kind == "name" and each.value == "service" for each in root.walk())


def holds(text: str, state: State) -> bool:
    """Raises `StepError` where the product's evaluation would fail."""
    root, reads_service = _parsed(text)
    if not reads_service:
        return _Evaluation(state, _EVENT_NAMES).truth(root)
    outcomes: list[bool | StepError] = []
    for names in (_EVENT_NAMES, (*_EVENT_NAMES, "service")):
        try:
            outcomes.append(_Evaluation(state, names).truth(root))
        except StepError as error:
            outcomes.append(error)
    if isinstance(outcomes[0], StepError) and isinstance(outcomes[1], StepError):
        raise outcomes[0]
    if outcomes[0] is not outcomes[1]:
        raise CannotTellError("the docs use service both as a field and as the whole event")
    return outcomes[0] is True


class _Evaluation:
    """`event_names` stand for the whole event."""

    def __init__(self, state: State, event_names: tuple[str, ...]) -> None:
        self._state, self._event_names = state, event_names

    def truth(self, node: Node) -> bool:
        try:
            value = self._value(node)
        except WrongKindError:
            raise StepError("its condition meets a value of the wrong kind, or none") from None
        except (ArithmeticError, ValueError):
            raise CannotTellError("its condition has arithmetic without a result") from None
        if not isinstance(value, bool):
            raise CannotTellError(
                "its condition is neither true nor false, and the docs are silent"
            )
        return value

    def _value(self, node: Node) -> Any:
        value = self._link(node)
        if isinstance(value, Doubtful):
            raise CannotTellError(
                f"its condition reads a value that is not certain: {value.reason}"
            )
        return None if value is _CUT_SHORT else value

    def _link(self, node: Node) -> Any:
        """As `_value`, but inside a chain of members."""
        kind, operands = node.kind, node.operands
        match kind:
            case "constant":
                return node.value
            case "name":
                return self._named(node)
            case "." | "?.":
                return self._member(node)
            case "optional":
                holder = self._link(operands[0])
                return _CUT_SHORT if holder is None else holder
            case "method" | "call":
                return self._call(node)
            case "group":
                return self._value(operands[0])
            case "list":
                return [self._value(each) for each in operands]
            case "!":
                return not require(self._value(operands[0]), bool)
            case "?":
                is_true = require(self._value(operands[0]), bool)
                return self._value(operands[1 if is_true else 2])
            case "-" | "+" if len(operands) == 1:
                return self._binary(kind, 0, self._value(operands[0]))
            case "opaque":
                raise CannotTellError("its condition has a form that is not simulated")
        if kind != "??" and operands[0].kind == "??":
            raise CannotTellError("its condition has ?? beside another operator, without brackets")
        left = self._value(operands[0])
        if kind == "??":
            return self._value(operands[1]) if left is None else left
        if kind in ("&&", "||"):
            is_decided = require(left, bool) is (kind == "||")
            return left if is_decided else self._value(operands[1])
        if kind in _ORDERING and operands[0].kind in _ORDERING:
            # `1 < x < 3` is a chain.
            middle = self._value(operands[0].operands[1]) if left else None
            return left and self._binary(kind, middle, self._value(operands[1]))
        return self._binary(kind, left, self._value(operands[1]))

    def _named(self, node: Node) -> Any:
        state, name = self._state, node.value
        if name in self._event_names:
            if name in _EVENT_NAMES and name in state.event:
                raise CannotTellError(f"{name} is both a field and a name for the whole event")
            return state.event
        if name == "_ingest":
            return state.ingest
        if name in state.event:
            return state.event[name]
        if name == "device" and state.device is not None:
            return state.device
        state.confirm_missing(str(name))
        return None

    def _member(self, node: Node) -> Any:
        holder = self._link(node.operands[0])
        if holder is _CUT_SHORT or (holder is None and node.kind == "?."):
            self._confirm_missing(node)
            return _CUT_SHORT
        key = self._value(node.operands[1])
        if isinstance(holder, list) and type(key) is int:
            if not -len(holder) <= key < len(holder):
                raise StepError("its condition reads past the end of a list")
            return holder[key]
        if isinstance(holder, dict) and isinstance(key, str) and key in holder:
            return holder[key]
        self._confirm_missing(node)
        if holder is None:
            raise StepError("its condition reads a member of a missing field. Write ?. there")
        if not isinstance(holder, dict) or holder is self._state.device:
            raise CannotTellError("its condition reads a member that is not simulated")
        return None

    def _confirm_missing(self, node: Node) -> None:
        parts = []
        while node.kind in (".", "?."):
            node, key = node.operands
            parts.append(str(key.value))
        if node.kind == "name":
            root = [] if node.value in self._event_names else [str(node.value)]
            self._state.confirm_missing(".".join([*root, *reversed(parts)]))

    def _call(self, node: Node) -> Any:
        table = functions.METHODS if node.kind == "method" else functions.FUNCTIONS
        function = table.get((str(node.value), len(node.operands)))
        if function is None:
            raise CannotTellError(f"{node.value}() in its condition is not simulated")
        if node.kind == "method" and self._link(node.operands[0]) is _CUT_SHORT:
            return _CUT_SHORT
        return function(*map(self._value, node.operands))

    def _binary(self, kind: str, left: Any, right: Any) -> Any:
        if kind in ("==", "!="):
            return is_same(left, right) is (kind == "==")
        if kind == "in":
            if isinstance(right, str):
                raise WrongKindError
            return right is not None and functions.contains(right, left)
        if kind in _OF_TEXT or kind == "matches":
            if left is None or right is None:
                if kind == "notcontains":
                    raise CannotTellError("the docs do not say what notcontains gives for null")
                return False
            text, other = require(left, str), require(right, str)
            if kind == "matches":
                return matcher_of(other).search(text, self._state.trace) is not None
            return _OF_TEXT[kind](text, other)
        return self._computed(kind, left, right)

    def _computed(self, kind: str, left: Any, right: Any) -> Any:
        if kind == ".." and type(left) is type(right) is int:
            self._state.trace.spend(8 * max(right - left, 0))
            return list(range(left, right + 1))
        if kind not in _ORDERING and kind not in _ARITHMETIC:
            raise CannotTellError(f"{kind} in its condition is not simulated")
        are_texts = isinstance(left, str) and isinstance(right, str)
        if are_texts and kind == "+":
            self._state.trace.spend(len(left) + len(right))
        elif not (are_texts and kind in _ORDERING) and not (is_number(left) and is_number(right)):
            raise WrongKindError
        if kind == "%" and float in (type(left), type(right)):
            raise WrongKindError
        result = (_ORDERING.get(kind) or _ARITHMETIC[kind])(left, right)
        if type(result) is int and result.bit_length() > 63:
            raise OverflowError
        return result
