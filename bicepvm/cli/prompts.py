"""Questions on a terminal: whether to go on, and the parameters that have no value."""

import getpass
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from bicepvm.analysis.template import Template
from bicepvm.binding.symbols import Symbol
from bicepvm.cli.output import Output
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.streams import is_terminal
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.parameters import Missing, ParameterBinder
from bicepvm.evaluate.supplied import Supplied
from bicepvm.model import kinds, types
from bicepvm.model.conformance import expectation
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import well_formed
from bicepvm.model.values import Object, Value

# The names that the tenant has for a `picker`, or why it gives none.
Picker = Callable[[str], list[str] | str]

_MOST_LISTED = 50


def can_ask() -> bool:
    return all(each is not None and is_terminal(each) for each in (sys.stdin, sys.stderr))


def confirm(question: str, screen: Output) -> bool:
    """Ask a question whose answer is no, unless the user types y or yes."""
    try:
        return _read_line(f"{question} [y/N] ", screen).strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _read_line(prompt: str, screen: Output, *, hidden: bool = False) -> str:
    """Read a line from the terminal, without its end. Raises `EOFError` if there is none."""
    try:
        if hidden:
            return _read_secret(prompt, screen)
        screen.raw(prompt)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
        if not line.endswith("\n"):
            raise EOFError
        return line.rstrip("\r\n")
    except (KeyboardInterrupt, EOFError, UnicodeError):
        screen.line()
        raise


def _read_secret(prompt: str, screen: Output) -> str:
    """`getpass`, which starts again after Ctrl-Z: a shell hands the terminal back with echo on."""
    if sys.platform == "win32":
        return getpass.getpass(prompt, screen.stream)

    def resumed(*_: object) -> None:
        raise _ResumedError

    previous = signal.signal(signal.SIGCONT, resumed)
    try:
        while True:
            with suppress(_ResumedError):
                # A wrong byte raises `UnicodeError`, as nobody would see that it was replaced.
                return getpass.getpass(prompt, screen.stream).encode().decode()
    finally:
        signal.signal(signal.SIGCONT, previous)


class _ResumedError(Exception):
    """The process was stopped at a prompt, and has been continued."""


def ask_for(
    parameters: list[Symbol], template: Template, picker: Picker, environment: str
) -> dict[str, Supplied]:
    if parameters and environment:
        Output(sys.stderr).line((f"For the environment '{environment}':", "bold"))
    return {each.name: _Question(template, each, picker).answer() for each in parameters}


class _Question:
    """Asks for one parameter until the answer is a valid value."""

    def __init__(self, template: Template, parameter: Symbol, picker: Picker) -> None:
        self._template, self._parameter, self._picker = template, parameter, picker
        self._is_secret = types.holds_secure(parameter.type)
        self._screen = Output(sys.stderr)

    def answer(self) -> Supplied:
        numbered = self._introduce()
        while True:
            text = well_formed(self._read())
            # What is one of the choices itself is never taken for a number.
            value = text if text in numbered.values() else numbered.get(text.strip(), text)
            supplied = Supplied(value, "the prompt", is_text=True)
            problem = self._problem(supplied) if text else "Type a value, or press Ctrl-C to stop."
            if problem is None:
                self._screen.line()
                return supplied
            self._screen.line("  ", (problem, "red"))

    def _introduce(self) -> dict[str, str]:
        """Describe the parameter, and return the choices that may be given by their number."""
        declared = self._parameter.type
        hints = [kinds.describe(declared.kinds) if self._is_secret else expectation(declared)]
        if declared.kinds & kinds.CONTAINER:
            hints.append("as JSON on one line")
        if self._is_secret:
            hints.append("hidden as you type")
        self._screen.line((self._parameter.name, "bold"), (f" ({', '.join(hints)})", "dim"))
        description = next((d.description for d in _layers(declared) if d.description), "")
        self._screen.lines(("  ", each) for each in description.strip().splitlines())
        choices = [] if self._is_secret else _choices(declared) or self._picked()
        listed = {str(number): each for number, each in enumerate(choices[:_MOST_LISTED], 1)}
        # Numbers are given only where none can be mistaken for a choice.
        is_numbered = declared.kinds == kinds.STRING and not any(key in choices for key in listed)
        for number, each in listed.items():
            if is_numbered:
                self._screen.line((f"{number:>4}) ", "cyan"), str(each))
            else:
                as_typed = each if isinstance(each, str) else value_text(to_plain(each))
                self._screen.line(("   - ", "cyan"), as_typed)
        if len(choices) > len(listed):
            self._screen.line((f"  and {len(choices) - len(listed)} more, by name", "dim"))
        return {number: str(each) for number, each in listed.items()} if is_numbered else {}

    def _picked(self) -> list[Value]:
        kind = _picker_of(self._template, self._parameter)
        found = self._picker(kind) if kind else []
        if isinstance(found, str):
            self._screen.line("  ", (found, "dim"))
            return []
        return list(found)

    def _read(self) -> str:
        name = self._parameter.name
        try:
            return _read_line(f"{name}: ", self._screen, hidden=self._is_secret)
        except (EOFError, UnicodeError):
            how = f"--param-env {name}=VARIABLE" if self._is_secret else f"-p {name}=VALUE"
            raise InputError(f"No value was read for '{name}'. Give it one with {how}.") from None

    def _problem(self, supplied: Supplied) -> str | None:
        template, parameter = self._template, self._parameter
        evaluator = Evaluator(template.bindings, offline_context())
        given = {parameter.name: supplied}
        binder = ParameterBinder(evaluator, template.constants, given, Missing.UNKNOWN)
        binder.run()
        return next((f.message for f in binder.findings if f.start == parameter.node.start), None)


def _layers(declared: types.Type) -> Iterator[types.Declared]:
    while isinstance(declared, types.Declared):
        yield declared
        declared = declared.target


def _choices(declared: types.Type) -> list[Value]:
    for layer in _layers(declared):
        if layer.allowed is not None:
            return list(layer.allowed)
    if declared.kinds == kinds.BOOL and declared.alternatives == (types.BOOL,):
        return [True, False]
    literals = [each for each in declared.alternatives if isinstance(each, types.LiteralType)]
    return [each.value for each in literals] if len(literals) == len(declared.alternatives) else []


def _picker_of(template: Template, parameter: Symbol) -> str | None:
    """The `picker` in the parameter's `@metadata`, which names a kind of resource."""
    bindings = template.bindings
    for name, argument, target in bindings.decorations:
        if name == "metadata" and target is parameter.declared_type:
            value = Evaluator(bindings, offline_context()).run(argument).value
            picker = value.get("picker") if isinstance(value, Object) else None
            if isinstance(picker, str) and parameter.type.kinds == kinds.STRING:
                return picker
    return None
