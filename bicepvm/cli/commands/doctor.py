"""`bicepvm doctor`: test the connection to a tenant, and the wire profile."""

import json

from bicepvm.api.doctor import examine
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output
from bicepvm.cli.render.reports import tenant_line
from bicepvm.cli.tenants import choose_tenant, open_tenant
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import RestApi

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


def run(options: Options, output: Output) -> int:
    with open_tenant(choose_tenant(options), options) as chosen:
        if not isinstance(chosen, RestApi):
            raise InputError("doctor examines a URL, and this environment is a sandbox.")
        report = examine(chosen.http, chosen.connection, chosen.tenant_id, options.openapi)
    if options.format == "json":
        output.json(report.to_json())
    else:
        lines: list[Line] = [tenant_line(report.tenant), ()]
        for name, status, message in report.checks:
            lines.append(((status.ljust(9), _STYLES[status]), (f"{name}: ", "bold"), message))
        if report.overrides:
            lines += [(), ("These lines of bicepvm.toml are the likely fix:",), (), ("[wire]",)]
            for row, value in report.overrides.items():
                lines.append((f'"{row}" = {json.dumps(value, ensure_ascii=False)}',))
        output.lines(lines)
    if not report.is_reachable:
        return exit_codes.UNREACHABLE
    return exit_codes.FAILED if report.has_failed else exit_codes.OK
