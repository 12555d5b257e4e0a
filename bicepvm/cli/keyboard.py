"""Reads a line from the terminal, and never misses a Ctrl-C meanwhile.

Python only notes a signal, and acts on it later. One that lands just before a blocking read, as
`input` and `getpass` make, would wait for the next Enter. So we wait in short turns instead.
"""

import locale
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bicepvm.cli.output import Output

_TURN_SECONDS = 0.05


def read_line(screen: Output, prompt: str) -> str:
    """The line keeps its end, and has none if the input ended first."""
    with _ending_the_row(screen):
        screen.raw(prompt)
        line = _typed_line().decode(sys.stdin.encoding, "replace")
    if not line.endswith("\n"):
        screen.line()
    return line


def read_hidden_line(screen: Output, prompt: str) -> str:
    """Raises `UnicodeDecodeError` for a wrong byte, as nobody would see that it was replaced."""
    if sys.platform == "win32":
        import getpass

        with _ending_the_row(screen):
            return getpass.getpass(prompt, screen.stream) + "\n"
    import termios

    usual, silent = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    silent[3] &= ~termios.ECHO

    def ask() -> None:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, silent)
        screen.raw(prompt)

    def keep_hidden() -> None:
        # After Ctrl-Z, a shell hands the terminal back with the echo on.
        if termios.tcgetattr(sys.stdin)[3] & termios.ECHO:
            ask()

    try:
        ask()
        return _typed_line(keep_hidden).decode(locale.getpreferredencoding(False))
    finally:
        # Flushed, or the rest of a pasted secret would reach the next prompt or the shell.
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, usual)
        screen.line()


@contextmanager
def _ending_the_row(screen: Output) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        screen.line()
        raise


def _typed_line(each_turn: Callable[[], None] = lambda: None) -> bytes:
    if sys.platform == "win32":
        return sys.stdin.buffer.readline()
    import select

    line = bytearray()
    while not line.endswith(b"\n"):
        if select.select([sys.stdin], [], [], _TURN_SECONDS)[0]:
            # Unbuffered, as `select` would not see a next line that a buffer holds.
            if not (byte := os.read(sys.stdin.fileno(), 1)):
                break
            line += byte
        else:
            each_turn()
    return bytes(line)
