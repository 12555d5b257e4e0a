"""Makes what a server sent fit to show: no secret, no control character, and not too long."""

import html
import json
import re
from urllib.parse import quote, quote_plus, unquote

from bicepvm.model.masking import SHORTEST_TRACKED_SECRET, SecretMasker
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.text import Span, merged

_LONGEST_EXCERPT = 300
_DEEPEST_EXCERPT = 4
_LONGEST_SEARCHED = 1_000_000
# A reply may hold secrets that this run was never given, so text is shown only under these keys.
_HARMLESS_KEY = re.compile(r"(?i)id|type|kind|status|code|message|error|detail|title|reason")
# One character as JSON, Go, a URL or HTML may spell it. Each quoting adds backslashes.
_SPELLING = re.compile(
    r"(?P<units>\\++u(?i:d[89ab][0-9a-f]{2}\\++u[0-9a-f]{4})|\\++u[0-9a-fA-F]{4})|\\++x(?P<byte>[0-9a-fA-F]{2})"
    r"|\\++(?P<letter>[bfnrt]?)|(?P<url>(?i:%[0-9a-f]{2}(?:%[89ab][0-9a-f]){0,3}))"
    r"|(?P<entity>&#?\w{1,8};)|.",
    re.DOTALL,
)
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "": ""}


def _unescaped(spelling: re.Match[str]) -> str:
    """The character that is spelt. A backslash is dropped, and `+` is a space, as in a query."""
    match spelling.lastgroup:
        case "units":
            units = bytes.fromhex("".join(re.findall("u(....)", spelling[0])))
            text = units.decode("utf-16-be", "replace")
        case "byte":
            text = chr(int(spelling["byte"], 16))
        case "letter":
            text = _CONTROLS[spelling["letter"]]
        case "url":
            text = unquote(spelling[0])
        case "entity":
            text = html.unescape(spelling[0])
        case _:
            text = spelling[0]
    return text.replace("+", " ").replace("\\", "")


class ReplyMasker(SecretMasker):
    """Masks the secrets that were sent to a server in what it sends back."""

    def __init__(self) -> None:
        super().__init__()
        self._unescaped: set[str] = set()

    def keep(self, *secrets: str) -> None:
        """Add secrets in each spelling: a server may echo one escaped, even twice over."""
        for secret in filter(str.strip, secrets):
            self.add([secret, secret.strip(), html.escape(secret), repr(secret)[1:-1]])
            self.add(encode(secret, safe="", errors="replace") for encode in (quote, quote_plus))
            for is_ascii in (True, False):
                once = json.dumps(secret, ensure_ascii=is_ascii)[1:-1]
                self.add([once, json.dumps(once, ensure_ascii=is_ascii)[1:-1]])
            # What looks like an escape in the secret itself may or may not come back as one.
            as_read = "".join(map(_unescaped, _SPELLING.finditer(secret.strip())))
            as_it_is = secret.strip().replace("+", " ").replace("\\", "")
            self._unescaped |= {s for s in (as_read, as_it_is) if len(s) >= SHORTEST_TRACKED_SECRET}

    def _mask_any_spelling(self, text: str) -> str:
        """Mask the secrets that a server has escaped in a way of its own, as Go does `&`."""
        if not re.search(r"[\\%&]", text):
            return text
        pieces: list[str] = []
        places: list[tuple[int, int]] = []
        for each in _SPELLING.finditer(text):
            pieces.append(_unescaped(each))
            places += [each.span()] * len(pieces[-1])
        plain = "".join(pieces)
        found = [
            Span(places[each.start()][0], places[each.end() - 1][1])
            for secret in self._unescaped.copy()
            if secret in plain
            for each in re.finditer(re.escape(secret), plain)
        ]
        for start, end in reversed(merged(found)):
            text = text[:start] + HIDDEN_TEXT + text[end:]
        return text

    def scrub(self, text: str) -> str:
        """Return a message without secrets and control characters."""
        # The search below is slow, and nobody reads this far.
        text = self._mask_any_spelling(self.mask_message(text)[:_LONGEST_SEARCHED])
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)

    def excerpt(self, reply: object) -> str:
        """Return a short quotation of a reply: parsed JSON, or the bytes of anything else."""
        if isinstance(reply, bytes):
            text = reply.decode(errors="replace")
            # Broken JSON: each quoted text that is not a key goes.
            text = re.sub(
                r'"(?:[^"\\]|\\.)*+(?:"(\s*:)?|\\?$)',
                lambda found: found[0] if found[1] else f'"{HIDDEN_TEXT}"',
                self.scrub(text)[: 4 * _LONGEST_EXCERPT],
            )
        else:
            text = self.scrub(json.dumps(self._outline(reply, "", 0), ensure_ascii=False))
        text = " ".join(text.split()) or "(nothing)"
        return text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}…"

    def _outline(self, value: object, key: str, depth: int) -> object:
        """Return the shape of parsed JSON, with only its harmless values."""
        if isinstance(value, dict | list) and depth >= _DEEPEST_EXCERPT:
            return "…"
        if isinstance(value, dict):
            return {
                self.scrub(name): self._outline(item, name, depth + 1)
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [self._outline(item, key, depth + 1) for item in value[:3]]
        # Before it is escaped once more, past recognition.
        value = self.scrub(value) if isinstance(value, str) else value
        is_harmless = value is None or isinstance(value, bool) or value == ""
        return value if is_harmless or _HARMLESS_KEY.fullmatch(key) else HIDDEN_TEXT
