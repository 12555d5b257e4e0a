import shlex
import sys
from contextlib import suppress
from ipaddress import ip_address

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.emulator.serving import listen, serve, url_of
from bicepvm.sandbox import tokens
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox


def run(options: Options, output: Output) -> int:
    with Sandbox(options.sandbox or DEFAULT_PATH, edition=options.edition) as sandbox:
        has_tokens = tokens.any_minted(sandbox.store)
    notes = Output(sys.stderr)
    with listen(options.host, options.port) as listener, suppress(KeyboardInterrupt):
        output.line(f"listening on {url_of(listener)}")
        sys.stdout.flush()
        if not has_tokens:
            where = f" --sandbox {shlex.quote(options.sandbox)}" if options.sandbox else ""
            notes.line(f"Requests need a token. To make one, run: bicepvm sandbox token{where}")
        if not ip_address(listener.getsockname()[0]).is_loopback:
            notes.line("warning: this is plain HTTP, so the network can read tokens and secrets.")
        serve(listener, sandbox.path, options.edition)
    return exit_codes.OK
