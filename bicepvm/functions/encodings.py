"""Functions for Base64 and for URIs."""

import re
from binascii import a2b_base64, b2a_base64

from bicepvm.functions.registry import Context, Parameter, function
from bicepvm.functions.uri_reference import percent_encoded, resolve
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError, within_string_limit
from bicepvm.model.strings import well_formed

_TEXT = Parameter("text", kinds.STRING)
# ARM also reads the `%u00e9` of JavaScript's escape().
_PERCENT_ESCAPES = r"(?:%[0-9A-Fa-f]{2})++|%u[0-9A-Fa-f]{4}"


@function(
    "base64",
    _TEXT,
    summary="The UTF-8 bytes of the text in Base64.",
    example="base64('log') == 'bG9n'",
    returns=types.STRING,
)
def _base64(context: Context, text: str) -> str:
    data = well_formed(text).encode()
    context.budget.reserve_text((len(data) + 2) // 3 * 4)
    return b2a_base64(data, newline=False).decode()


@function(
    "base64ToString",
    _TEXT,
    summary="The text that Base64 encodes, read as UTF-8.",
    example="base64ToString('bG9n') == 'log'",
    returns=types.STRING,
)
def _base64_to_string(context: Context, text: str) -> str:
    context.budget.spend(len(text) // 32)
    encoded = text.encode("ascii", "replace").translate(None, b" \t\r\n")
    if len(encoded) % 4 or not re.fullmatch(rb"[A-Za-z0-9+/]*+={0,2}", encoded):
        raise EvaluationError(
            "The text is not Base64, which is letters, digits, '+' and '/', "
            "padded at the end with '=' to a multiple of four characters."
        )
    return within_string_limit(a2b_base64(encoded).decode(errors="replace"))


@function(
    "uri",
    Parameter("base", kinds.STRING),
    Parameter("reference", kinds.STRING),
    summary="Resolves a reference against an absolute URI, as a browser resolves a link.",
    example="uri('https://example.com/api/', 'logs') == 'https://example.com/api/logs'",
    returns=types.STRING,
)
def _uri(context: Context, base: str, reference: str) -> str:
    return resolve(base, reference, context.budget)


@function(
    "uriComponent",
    _TEXT,
    summary="Percent-encodes everything but ASCII letters, digits and -_.~",
    example="uriComponent('a b/c') == 'a%20b%2Fc'",
    returns=types.STRING,
)
def _uri_component(context: Context, text: str) -> str:
    return percent_encoded(text, context.budget)


@function(
    "uriComponentToString",
    _TEXT,
    summary="Decodes percent-encoded text. A + becomes a space.",
    example="uriComponentToString('a%20b%2Fc') == 'a b/c'",
    returns=types.STRING,
)
def _uri_component_to_string(context: Context, text: str) -> str:
    context.budget.spend(len(text) // 32 + text.count("%"))
    return well_formed(re.sub(_PERCENT_ESCAPES, _decoded, text.replace("+", " ")))


def _decoded(escapes: re.Match[str]) -> str:
    if escapes[0].startswith("%u"):
        return chr(int(escapes[0][2:], 16))
    return bytes.fromhex(escapes[0].replace("%", "")).decode(errors="replace")
