"""Deploys to several tenants: one question, then each in turn, up to the first failure."""

from functools import partial

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import OutdatedPlanError
from bicepvm.cli.deploy_run import must_ask, run_and_report, show_and_ask
from bicepvm.cli.output import Output, table_lines
from bicepvm.cli.previews import Preview
from bicepvm.cli.render.reports import Where, done_text, heading_lines
from bicepvm.cli.render.several import several_lines
from bicepvm.deploy.history.records import INTERRUPTED
from bicepvm.deploy.prepared import default_name
from bicepvm.deploy.reports import JSON_VERSION, Deployment, DeploymentStatus, ErrorDetail
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.project.git import provenance_of
from bicepvm.text import listing

_RESULTS = {DeploymentStatus.SUCCEEDED: "done", DeploymentStatus.SKIPPED: "not started"}


class Rollout:
    """One run. Its ending is printed however it ends, so that no tenant's result is lost."""

    def __init__(self, previews: list[Preview], options: Options, output: Output) -> None:
        self._previews, self._options, self._output = previews, options, output
        self._deployments: dict[Preview, Deployment] = {}
        self._provenance = provenance_of(previews[0].request.files.path)

    def run(self) -> int:
        previews, options = self._previews, self._options
        # What was reviewed is all of the plans together, so one that is outdated stops them all.
        outdated = [each for each in previews if isinstance(each.error, OutdatedPlanError)]
        lines = several_lines([e.result for e in previews], show_unchanged=options.show_unchanged)
        if not show_and_ask(lines, "" if outdated else self._question(), options, self._output):
            return exit_codes.FAILED
        codes = [each.exit_code for each in previews if each.error]
        self._deployments |= {each: _stopped(each) for each in outdated}
        try:
            for each in [] if outdated else previews:
                codes.append(self._deploy(each))
                if codes[-1]:
                    break
        finally:
            self._print_ending()
        return exit_codes.worst(codes)

    def _question(self) -> str:
        """Empty if nothing would be written."""
        names, anyway = [], ""
        for each in self._previews:
            name = each.request.environment
            if each.error is None and must_ask(each.whatif, self._options):
                names.append(name)
            if each.exit_code:
                anyway = f", though it will stop at the error in {name}"
                break
        return f"Deploy to {listing(names)}{anyway}?" if names else ""

    def _deploy(self, preview: Preview) -> int:
        if preview.request.plan is not None:
            # Time has passed since the preview.
            preview.attempt(Preview.look)
        if preview.error is not None:
            self._deployments[preview] = _stopped(preview)
            return preview.exit_code
        options, output, whatif = self._options, self._output, preview.whatif
        if options.format == "text":
            output.lines(heading_lines(whatif.tenant, Where(preview.request.environment)))
        prepared = preview.prepared._replace(provenance=self._provenance)
        previewed = whatif if preview.request.plan else None
        deploy = partial(preview.deployments.deploy, prepared, previewed=previewed)

        def keep(deployment: Deployment) -> None:
            self._deployments[preview] = deployment

        # It stands if the run is cut short, for such a one is not "not started".
        keep(_cut_short(preview))
        try:
            deployment, code = run_and_report(deploy, prepared.name, whatif, options, output, keep)
        except BicepvmError as error:
            preview.error = error
            self._deployments[preview].error = _error_of(preview)
            return preview.exit_code
        keep(deployment)
        if options.format == "text":
            output.line()
        return code

    def _print_ending(self) -> None:
        ended = {
            each.request.environment: self._deployments.get(each) or _not_started(each)
            for each in self._previews
        }
        if self._options.format == "json":
            entries = [{**each.to_json(), "environment": name} for name, each in ended.items()]
            self._output.json({"version": JSON_VERSION, "environments": entries})
            return
        rows = [
            [name, _RESULTS.get(each.status, "failed"), _details(each, preview)]
            for (name, each), preview in zip(ended.items(), self._previews, strict=True)
        ]
        self._output.lines(table_lines(["ENVIRONMENT", "RESULT", "DETAILS"], rows))


def _report(preview: Preview, status: DeploymentStatus, error: ErrorDetail | None) -> Deployment:
    request = preview.request
    name = request.name or default_name(request.files.template_path)
    return Deployment(id=None, name=name, tenant=preview.label, status=status, error=error)


def _error_of(preview: Preview) -> ErrorDetail | None:
    if preview.error is None:
        return None
    is_outdated = isinstance(preview.error, OutdatedPlanError)
    code = operation_codes.PLAN_OUTDATED if is_outdated else operation_codes.OPERATION_FAILED
    return ErrorDetail(code.id, str(preview.error))


def _stopped(preview: Preview) -> Deployment:
    is_outdated = isinstance(preview.error, OutdatedPlanError)
    status = DeploymentStatus.REFUSED if is_outdated else DeploymentStatus.FAILED
    return _report(preview, status, _error_of(preview))


def _cut_short(preview: Preview) -> Deployment:
    return _report(preview, DeploymentStatus.FAILED, INTERRUPTED)


def _not_started(preview: Preview) -> Deployment:
    return _report(preview, DeploymentStatus.SKIPPED, _error_of(preview))


def _details(deployment: Deployment, preview: Preview) -> str:
    if deployment.error is not None:
        return deployment.error.message
    if deployment.status is DeploymentStatus.SKIPPED:
        return ""
    return done_text(deployment, preview.whatif.unmanaged_count)
