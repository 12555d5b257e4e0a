"""The built-in functions. Each is declared once, with its signature, documentation and body."""

from bicepvm.functions import (  # noqa: F401 (importing a module declares its functions)
    composite_format,
    conversion,
    environment,
    hashes,
    lambdas,
    objects,
    search,
    sequences,
    text,
    uri_reference,
)
from bicepvm.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS"]
