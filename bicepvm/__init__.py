"""Check, preview and deploy VirtualMetric DataStream templates.

Only the names in `__all__` are public. They load on first use, as start-up time is a feature.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bicepvm.deploy.reports import Deployment, WhatIf
    from bicepvm.deploy.tenant import TenantError
    from bicepvm.diagnostics.diagnostic import BicepvmError, Diagnostic, InputError, TemplateError
    from bicepvm.library.check import check_file, check_source, evaluate_expression
    from bicepvm.library.deploy import deploy_file, whatif_file
    from bicepvm.library.export import export_template
    from bicepvm.library.rest_api import RestApi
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
    "check_file",
    "check_source",
    "deploy_file",
    "evaluate_expression",
    "export_template",
    "whatif_file",
]

# Cheapest first.
_HOMES = (
    "diagnostics.diagnostic",
    "library.check",
    "deploy.tenant",
    "deploy.reports",
    "library.deploy",
    "sandbox.tenant",
    "library.export",
)


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in __all__:
        for home in _HOMES:
            found = getattr(import_module(f"bicepvm.{home}"), name, None)
            if found is not None:
                globals()[name] = found
                return found
    raise AttributeError(f"module 'bicepvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
