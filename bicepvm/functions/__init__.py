"""Each function declared once: its signature, its documentation and its body."""

from bicepvm.functions import (  # noqa: F401 (importing a module declares its functions)
    conversion,
    encoding,
    environment,
    hashing,
    lambdas,
    objects,
    searching,
    sequences,
    text,
)
from bicepvm.functions.declare import FUNCTIONS

__all__ = ["FUNCTIONS"]
