"""Which names from an option or a JSON file a message may repeat.

A secret lands in a name's place by a small slip: `--param-env token=$TOKEN` has one `$` too many,
and `-p "$TOKEN"` splits at the padding of base64.
"""

import os
import re

from bicepvm.evaluate.supplied import Supplied
from bicepvm.model.values import HIDDEN_TEXT

_CAMEL_OR_SNAKE_CASE = r"[A-Za-z][a-z]*+(?:[A-Z_][a-z]++)*+[0-9]{0,2}"
_CAPITAL_WORDS = r"[A-Z]{1,8}|[A-Z]{1,16}[0-9]{0,2}(?:_[A-Z]{0,16}[0-9]{0,2})++"


def shown_parameter_name(name: str, given: Supplied, matches: list[str]) -> str:
    """Mask an undeclared name, unless it is close to a declared one or is written in words."""
    is_padding = given.is_text and isinstance(given.value, str) and not given.value.strip("=")
    is_words = re.fullmatch(_CAMEL_OR_SNAKE_CASE, name) and not is_padding
    # A `.bicepparam` file supplies only the names that it may show.
    return name if given.place or matches or is_words else HIDDEN_TEXT


def is_variable_name(text: str) -> bool:
    """Whether an environment variable has this name, or it is written as such names are."""
    return text in os.environ or re.fullmatch(_CAPITAL_WORDS, text) is not None
