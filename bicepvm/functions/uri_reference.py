"""Functions on URIs. References resolve as in RFC 3986, section 5, normalised as in .NET."""

import re
from typing import NamedTuple

from bicepvm.functions.registry import TEXT, Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.strings import well_formed

_UNRESERVED = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~"
_DELIMITERS = b":/?#[]@!$&'()*+,;="
_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21, "ldap": 389}
_PARTS = r"(?s)(?:([A-Za-z][A-Za-z0-9+.-]*+):)?(?://([^/?#]*+))?([^?#]*+)(\?[^#]*+)?(#.*)?"
_AUTHORITY = r"([^@\s]*+@)?(\[[0-9A-Fa-f:.]++\]|[\w.~-]*+)(?::0*+([0-9]{0,5}))?"
_ILL_FORMED = r'[\x00-\x20"<>\\^`{|}]|%(?![0-9A-Fa-f]{2})'
# ARM also reads the `%u00e9` of JavaScript's escape().
_PERCENT_ESCAPES = r"(?:%[0-9A-Fa-f]{2})++|%u[0-9A-Fa-f]{4}"
_BLANKS = " \t\r\n"


class _Parts(NamedTuple):
    """A URI. The query and fragment keep their `?` and `#`, so empty is not the same as missing."""

    scheme: str
    authority: str | None
    path: str
    query: str
    fragment: str


@function(
    "uriComponent",
    TEXT,
    summary="Percent-encodes everything but ASCII letters, digits and -_.~",
    example="uriComponent('a b/c') == 'a%20b%2Fc'",
    returns=types.STRING,
)
def _uri_component(context: Context, text: str) -> str:
    return _percent_encoded(text, context.budget)


@function(
    "uriComponentToString",
    TEXT,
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


def _percent_encoded(text: str, budget: Budget, spared: bytes = _UNRESERVED) -> str:
    data = well_formed(text).encode()
    unsafe = data.translate(None, spared)
    budget.reserve_text(len(data) + 2 * len(unsafe))
    if not unsafe:
        return text
    escapes = {byte: f"%{byte:02X}" for byte in set(unsafe)}
    budget.spend(len(escapes) + len(data) // 8)
    return data.decode("latin-1").translate(escapes)


@function(
    "uri",
    Parameter("base", kinds.STRING),
    Parameter("reference", kinds.STRING),
    summary="Resolves a reference against an absolute URI, as a browser resolves a link.",
    example="uri('https://example.com/api/', 'logs') == 'https://example.com/api/logs'",
    returns=types.STRING,
)
def _uri(context: Context, base_text: str, reference_text: str) -> str:
    budget = context.budget
    budget.spend(30 + (len(base_text) + len(reference_text)) // 4)
    base, reference = _parts(base_text, budget), _parts(reference_text, budget)
    if not base.scheme:
        raise EvaluationError(
            "The base of uri() must be absolute: begin it with a scheme, such as https://."
        )
    # ARM encodes these in the reference, but refuses them in the base.
    if re.search(_ILL_FORMED, base_text.strip(_BLANKS)):
        raise EvaluationError(
            "The base of uri() has a character that must be percent-encoded, "
            "such as a space, a brace or a lone %. Write a space as %20."
        )
    base = _normalised(base)
    scheme, authority, path, query, fragment = _normalised(_target(base, reference))
    return budget.join(
        [scheme, ":" if authority is None else f"://{authority}", path, query, fragment]
    )


def _parts(text: str, budget: Budget) -> _Parts:
    match = re.match(_PARTS, text.strip(_BLANKS))
    assert match is not None  # Every part is optional.
    scheme, _, path, query, fragment = match.groups("")
    path, query, fragment = (
        _escaped(part, budget) for part in (path.replace("\\", "/"), query, fragment)
    )
    return _Parts(scheme.lower(), match[2], path, query, fragment)


def _escaped(text: str, budget: Budget) -> str:
    """Encodes what a URI cannot hold, but nothing twice."""
    budget.spend(2 * text.count("%"))
    text = re.sub("%([0-9A-Fa-f]{2})?", _normal_escape, text)
    return _percent_encoded(text, budget, _UNRESERVED + _DELIMITERS + b"%")


def _normal_escape(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return "%25"
    byte = int(escape[1], 16)
    if byte in _UNRESERVED:
        return chr(byte)
    return escape[0] if byte < 0x80 else escape[0].upper()


def _target(base: _Parts, reference: _Parts) -> _Parts:
    if reference.scheme not in ("", base.scheme):
        return reference
    if reference.authority is not None:
        return reference._replace(scheme=base.scheme)
    if not reference.path and not reference.query:
        return base._replace(fragment=reference.fragment or base.fragment)
    path = reference.path or base.path
    if reference.path and not path.startswith("/"):
        path = base.path[: base.path.rfind("/") + 1] + path
    return base._replace(path=path, query=reference.query, fragment=reference.fragment)


def _normalised(uri: _Parts) -> _Parts:
    if uri.authority is None and uri.scheme not in _DEFAULT_PORTS:
        return uri
    authority = _normal_authority(uri.authority or "", _DEFAULT_PORTS.get(uri.scheme))
    return uri._replace(authority=authority, path=_without_dot_segments(uri.path))


def _normal_authority(authority: str, default_port: int | None) -> str:
    match = re.fullmatch(_AUTHORITY, authority)
    if match is None or (default_port and not match[2]) or int(match[3] or "0") > 65535:
        raise EvaluationError(
            "The URI has no valid host and port. Write it like https://example.com:8443/path."
        )
    user, host = match[1] or "", match[2].lower()
    has_port = match[3] is not None and not authority.endswith(":")
    port = int(match[3] or "0") if has_port else default_port
    return user + host if port == default_port else f"{user}{host}:{port}"


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments and segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
