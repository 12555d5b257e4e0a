"""Usage errors for words that the command has no place for. Any of them may be part of a secret."""

import os
import re
from collections.abc import Sequence

_ASSIGNING = ("-p", "--param-env")
_SUFFIXES = (".bicep", ".bicepparam", ".json")
_QUOTE_IT = "Put a value that has spaces in quotes"


def extra_words_problem(extra: Sequence[str], arguments: Sequence[str]) -> str:
    """Say what is wrong with the words that the parser left over. Only an option is named."""
    after_value = _words_after_values(arguments)
    for each in extra:
        flag = each.partition("=")[0]
        if re.fullmatch(r"-[A-Za-z]|--[a-z]{1,12}(-[a-z]{1,12})*", flag):
            return f"unknown option {flag}"
        if flag.startswith("--"):
            return "unknown option, which is not shown as it may be part of a secret"
    return f"too many arguments. {_QUOTE_IT}" if after_value & {*extra} else "too many arguments"


def stray_path_problem(paths: Sequence[str], arguments: Sequence[str]) -> str | None:
    """Say what is wrong with a path that leads nowhere and is more likely a parameter's value."""
    after_value = _words_after_values(arguments)
    for path in paths:
        if path == "-" or path.lower().endswith(_SUFFIXES) or os.path.exists(path):
            continue
        if re.search("[={]", path):
            return (
                "a value stands where a file's path belongs. Give it with -p NAME=VALUE or, for a "
                "secret, --param-env NAME=VARIABLE"
            )
        if path in after_value:
            return f"a word after a parameter's value is no file or folder. {_QUOTE_IT}"
    return None


def _words_after_values(arguments: Sequence[str]) -> set[str]:
    """The words between a parameter's option and the next option."""
    words, is_after = set(), False
    for each in arguments:
        if each.startswith(_ASSIGNING):
            is_after = True
        elif each.startswith("--"):
            is_after = False
        elif is_after:
            words.add(each)
    return words
