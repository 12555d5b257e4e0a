"""The call that the cursor is in. It is found from tokens, as it is rarely closed yet."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.symbols import Imported, Namespace, Symbol, function_of
from bicepvm.functions.registry import Parameter
from bicepvm.ide.document import Document
from bicepvm.ide.markdown import prose
from bicepvm.model import kinds, types
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.parser import EXTENDED_KEYWORDS

_CLOSER_OF = {**tokens.CLOSER_OF, tokens.HEAD: tokens.TAIL}
_BEFORE_A_GROUP = ("if", "for", "in")


class SignatureHelp(NamedTuple):
    """A signature. Each parameter is a part of the label, and `documentation` is Markdown."""

    label: str
    documentation: str
    parameters: list[str]
    active: int


@dataclass
class _Bracket:
    """An open bracket, with the function that it calls and the commas in it so far."""

    closer: str
    callee: str = ""
    is_decorator: bool = False
    namespace: str = ""
    commas: int = 0


def signature_help(document: Document, offset: int) -> SignatureHelp | None:
    statements = document.file.statements
    index = bisect_right(statements, offset, key=lambda each: each.start)
    text = document.source.text[statements[index - 1].start : offset] if index else ""
    call = next((each for each in reversed(_open_brackets(text)) if each.callee), None)
    if call is None:
        return None
    symbol = document.bindings.scope.get(call.namespace or call.callee)
    if isinstance(symbol, Namespace):
        symbol = symbol.members.get(call.callee)
    if symbol and (declared := declared_help(symbol, call.commas)):
        return declared
    return callee_help(document, call.callee, call.is_decorator, call.commas)


def declared_help(symbol: Symbol, argument: int = 0) -> SignatureHelp | None:
    """The signature of a `func`. None for any other symbol."""
    declared = function_of(symbol)
    if declared is None:
        return None
    original = symbol.original if isinstance(symbol, Imported) else symbol
    parameters = [f"{each.name} {type_text(each.type)}" for each in declared[1]]
    label = f"{original.name}({', '.join(parameters)}) {type_text(original.type)}"
    active = max(min(argument, len(parameters) - 1), 0)
    return SignatureHelp(label, prose(original.description), parameters, active)


def callee_help(
    document: Document, name: str, is_decorator: bool, argument: int = 0
) -> SignatureHelp | None:
    """The signature of a function or a decorator. None if there is none of that name."""
    if is_decorator:
        return _decorator_help(name) if name in DECORATORS else None
    function = document.functions.get(name)
    if function is None:
        return None
    parameters = list(map(_parameter_text, function.parameters))
    label = f"{function.name}({', '.join(parameters)})"
    if isinstance(function.returns, types.Type):
        label += f": {type_text(function.returns)}"
    documentation = f"{function.summary}\n\n```bicep\n{function.example}\n```"
    active = max(min(argument, len(parameters) - 1), 0)
    return SignatureHelp(label, documentation, parameters, active)


def _decorator_help(name: str) -> SignatureHelp:
    decorator = DECORATORS[name]
    value = _parameter_text(Parameter("value", decorator.argument))
    parameters = [value] if decorator.argument else []
    return SignatureHelp(f"@{name}({''.join(parameters)})", decorator.summary, parameters, 0)


def _parameter_text(parameter: Parameter) -> str:
    is_lambda = parameter.kinds == kinds.LAMBDA
    accepted = "lambda" if is_lambda else type_text(types.of_kinds(parameter.kinds))
    name = f"{parameter.name}…" if parameter.repeated else parameter.name
    text = f"{name}: {accepted}"
    return f"[{text}]" if parameter.optional else text


def _open_brackets(text: str) -> list[_Bracket]:
    """The brackets that are still open at the end of the text, outermost first."""
    lexed = tokenize(text)
    # Padded, so that looking around a token needs no bounds.
    found, words = [*lexed.kinds, *[tokens.END] * 4], [*lexed.values, *[None] * 4]
    stack: list[_Bracket] = []
    for index, kind in enumerate(lexed.kinds):
        closers = [each.closer for each in stack] if kind in _CLOSER_OF.values() else []
        if kind == "(" and found[index - 1] == tokens.NAME:
            name = str(words[index - 1])
            before = found[index - 4] if found[index - 2] == "." else found[index - 2]
            namespace = str(words[index - 3]) if found[index - 2] == "." else ""
            callee = "" if name in _BEFORE_A_GROUP else name
            stack.append(_Bracket(")", callee, before == "@", namespace))
        elif kind in _CLOSER_OF:
            stack.append(_Bracket(_CLOSER_OF[kind]))
        elif kind in closers:
            while stack.pop().closer != kind:
                pass
        elif kind == "," and stack:
            stack[-1].commas += 1
        elif kind == tokens.NEWLINE and _ends_a_call(found, words, index + 1):
            stack.clear()
    return stack


def _ends_a_call(found: list[str], words: list[object], index: int) -> bool:
    """Whether the line that starts here shows that a call above it was left unclosed."""
    is_keyword = found[index] == tokens.NAME and words[index] in EXTENDED_KEYWORDS
    return found[index] == "@" or (is_keyword and found[index + 1] == tokens.NAME)
