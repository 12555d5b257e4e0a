"""`bicepvm arm`: rehearse ARM templates on the emulator of Azure, or serve it."""

from contextlib import closing, suppress

from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import STAND_IN
from bicepvm.arm.http.app import Application
from bicepvm.arm.local import reports
from bicepvm.arm.local.loader import Loaded, Target
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources
from bicepvm.cli.output import Output
from bicepvm.cli.progress import deferred_interrupt
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.cli.render.reports import KEPT, operation_lines, outcome_lines, whatif_lines
from bicepvm.deploy.reports import DeploymentStatus, Operation
from bicepvm.serving import Server


def run(options: Options, output: Output) -> int:
    delay = options.delay if options.action == "serve" else 0
    service = Service(options.state, allowed_hosts=options.allow_host, delay=delay)
    if options.action == "serve":
        return _serve(service, options, output)
    with closing(service.state):
        target = Target(
            options.resource_group, options.subscription, options.location, options.name
        )
        loaded = Loaded(service, options.file, parameter_sources(options), target)
        if options.action == "deploy":
            return _deploy(loaded, options, output)
        whatif = reports.predict(loaded)
    if options.format == "json":
        output.json(whatif.to_json())
    else:
        output.lines(whatif_lines(whatif, show_unchanged=options.show_unchanged))
    is_pending = options.detailed_exitcode and whatif.has_changes
    return exit_code_of(whatif.diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)


def _deploy(loaded: Loaded, options: Options, output: Output) -> int:
    whatif = reports.predict(loaded) if options.format == "text" else None
    if whatif is not None:
        output.lines([*whatif_lines(whatif, show_unchanged=options.show_unchanged), ()])

    def finished(operation: Operation) -> None:
        # A reader that has gone must not stop the deployment half way.
        with suppress(BrokenPipeError):
            if whatif is not None:
                output.lines(operation_lines(operation, show_unchanged=options.show_unchanged))

    with deferred_interrupt() as is_interrupted:
        deployment = reports.deploy(loaded, finished, is_interrupted)
    if whatif is None:
        output.json(deployment.to_json())
    else:
        shown = set(map(str, whatif.diagnostics))
        stand_ins = [each for each in deployment.diagnostics if each.code == STAND_IN]
        output.lines(diagnostic_lines(each for each in stand_ins if str(each) not in shown))
        aftermath = KEPT if options.state else "Nothing is kept without --state."
        output.lines(outcome_lines(deployment, whatif, aftermath))
    if is_interrupted():
        return exit_codes.INTERRUPTED
    if deployment.error and deployment.error.code == "InternalServerError":
        return exit_codes.INTERNAL
    return exit_codes.OK if deployment.status is DeploymentStatus.SUCCEEDED else exit_codes.FAILED


def _serve(service: Service, options: Options, output: Output) -> int:
    server = Server(Application(service), options.host, options.port, options.certificate)
    with closing(server), suppress(KeyboardInterrupt):
        output.line(f"listening on {server.url}")
        if not server.is_loopback:
            output.errors.line("warning: anyone on the network can read and write here.")
        server.run()
    return exit_codes.OK
