"""`bicepvm lsp`: run the language server."""

import sys

from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.streams import is_terminal
from bicepvm_server.server import Server


def run(options: Options, output: Output) -> int:
    if is_terminal(sys.stdin):
        output.errors.line("This is the language server, for an editor to start. Ctrl+C ends it.")
    # Buffered even under PYTHONUNBUFFERED, which keeps the messages of two threads apart.
    writer = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    return Server().serve(sys.stdin.buffer, writer)
