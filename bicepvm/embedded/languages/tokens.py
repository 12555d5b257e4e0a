"""What the director fills in: `${NAME}`, `$env{NAME}` and `$secret{…}`."""

import re

from bicepvm.diagnostics.spelling import close_matches
from bicepvm.embedded.languages.problem import Problem

_SECRET = r"id=[^\s,=]+|store=[^,=]+, ?ref=[^,]+|ref=[^,]+, ?store=[^,=]+"
_MOST_TOKENS = 200


def has_token(text: str) -> bool:
    return "{" in text and re.search(r"\$(?:env|secret)?\{", text) is not None


def token_problems(text: str) -> list[Problem]:
    problems = []
    for each in list(re.finditer(r"\$([A-Za-z]{0,8})\{([^{}]*)(\}?)", text))[:_MOST_TOKENS]:
        kind, inside, is_closed = each[1], each[2].strip(), bool(each[3])
        # One may stand inside another, and `${{` is a dollar sign before a template.
        has_inner = text.startswith("{", each.end()) and not is_closed
        if kind not in ("", "env", "secret"):
            meant = close_matches(kind, ["secret"]) or ["env"] * (kind.lower() == "env")
            if meant:
                problems.append(Problem(f"Write ${meant[0]}{{…}}.", *each.span(1), meant[0]))
        elif has_inner:
            continue
        elif not is_closed:
            problems.append(Problem("This is never closed with }.", each.start(), each.start(2)))
        elif kind == "secret" and not re.fullmatch(_SECRET, inside):
            message = "Write $secret{id=NUMBER} or $secret{store=NAME,ref=KEY}."
            problems.append(Problem(message, *each.span()))
        elif not inside:
            problems.append(Problem("This names no variable.", *each.span()))
    return problems
