"""`bicepvm serve`: serve the sandbox over HTTP, as an emulator of the API."""

from contextlib import closing, suppress

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.tenants import own_sandbox_path
from bicepvm.emulator.app import create_app
from bicepvm.sandbox import tokens
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox
from bicepvm.serving import Server
from bicepvm.shell import command_line


def run(options: Options, output: Output) -> int:
    path = own_sandbox_path(options)
    with Sandbox(path or DEFAULT_PATH, edition=options.edition) as sandbox:
        has_tokens = tokens.any_minted(sandbox.store)
    notes = output.errors
    app = create_app(sandbox.path, options.edition, sandbox.project_catalog())
    server = Server(app, options.host, options.port)
    with closing(server), suppress(KeyboardInterrupt):
        output.line(f"listening on {server.url}")
        if not has_tokens:
            where = f" --sandbox {command_line(path)}" if path else ""
            notes.line(f"Requests need a token. To make one, run: bicepvm sandbox token{where}")
        if not server.is_loopback:
            notes.line("warning: this is plain HTTP, so the network can read tokens and secrets.")
        server.run()
    return exit_codes.OK
