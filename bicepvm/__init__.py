"""Check, preview and deploy VirtualMetric DataStream templates.

Only the names in `__all__` are public. Each loads on first use, so that a command imports no more
than it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from bicepvm.deploy.reports import Deployment, WhatIf
    from bicepvm.deploy.tenant import TenantError
    from bicepvm.diagnostics.diagnostic import BicepvmError, Diagnostic, InputError, TemplateError
    from bicepvm.library.build import build_template
    from bicepvm.library.check import check_file, check_source, evaluate_expression
    from bicepvm.library.render import render_template
    from bicepvm.library.rest_api import RestApi
    from bicepvm.library.run import run_pipeline
    from bicepvm.library.tenant import deploy_file, export_template, whatif_file
    from bicepvm.library.testing import run_tests
    from bicepvm.sandbox.tenant import Sandbox

__all__ = [
    "BicepvmError",
    "Deployment",
    "Diagnostic",
    "InputError",
    "RestApi",
    "Sandbox",
    "TemplateError",
    "TenantError",
    "WhatIf",
    "__version__",
    "build_template",
    "check_file",
    "check_source",
    "deploy_file",
    "evaluate_expression",
    "export_template",
    "render_template",
    "run_pipeline",
    "run_tests",
    "whatif_file",
]

_MODULE_OF = {
    "BicepvmError": "bicepvm.diagnostics.diagnostic",
    "Deployment": "bicepvm.deploy.reports",
    "Diagnostic": "bicepvm.diagnostics.diagnostic",
    "InputError": "bicepvm.diagnostics.diagnostic",
    "RestApi": "bicepvm.library.rest_api",
    "Sandbox": "bicepvm.sandbox.tenant",
    "TemplateError": "bicepvm.diagnostics.diagnostic",
    "TenantError": "bicepvm.deploy.tenant",
    "WhatIf": "bicepvm.deploy.reports",
    "build_template": "bicepvm.library.build",
    "check_file": "bicepvm.library.check",
    "check_source": "bicepvm.library.check",
    "deploy_file": "bicepvm.library.tenant",
    "evaluate_expression": "bicepvm.library.check",
    "export_template": "bicepvm.library.tenant",
    "run_pipeline": "bicepvm.library.run",
    "render_template": "bicepvm.library.render",
    "run_tests": "bicepvm.library.testing",
    "whatif_file": "bicepvm.library.tenant",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'bicepvm' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
