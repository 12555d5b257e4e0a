import sys

from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm_server.server import Server


def run(options: Options, output: Output) -> int:
    if sys.stdin.isatty():
        print(
            "This is the language server, for an editor to start. Ctrl+C ends it.", file=sys.stderr
        )
    # Buffered even under PYTHONUNBUFFERED. It stays open, as a thread may be writing at exit.
    writer = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    # Not `sys.stdin`, which the interpreter cannot close while a thread waits on it.
    return Server().serve(open(sys.stdin.fileno(), "rb", closefd=False), writer)
