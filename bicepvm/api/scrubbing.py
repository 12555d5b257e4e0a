"""Makes what a server sent fit to show: no secret, no control character, and not too long."""

import html
import json
import re
from urllib.parse import quote, quote_plus

from bicepvm.evaluate.secret_copies import SHORTEST_TRACKED_SECRET
from bicepvm.model.values import HIDDEN_TEXT

_LONGEST_EXCERPT = 300
_DEEPEST_EXCERPT = 4
# A reply may hold secrets that this run was never given, so text is shown only under these keys.
_HARMLESS_KEY = re.compile(r"(?i)id|type|kind|status|code|message|error|detail|title|reason")


class Scrubber:
    def __init__(self) -> None:
        self._spellings: frozenset[str] = frozenset()

    def keep(self, secret: str) -> None:
        """A server may echo it escaped: twice over, in the inner properties."""
        if not secret.strip():
            return
        spellings = {secret, secret.strip(), html.escape(secret), repr(secret)[1:-1]}
        spellings |= {
            quote(secret, safe="", errors="replace"),
            quote_plus(secret, errors="replace"),
        }
        for is_ascii in (True, False):
            once = json.dumps(secret, ensure_ascii=is_ascii)[1:-1]
            spellings |= {once, json.dumps(once, ensure_ascii=is_ascii)[1:-1]}
        self._spellings |= spellings

    def scrub(self, text: str) -> str:
        for secret in sorted((s for s in self._spellings if s in text), key=len, reverse=True):
            if len(secret) >= SHORTEST_TRACKED_SECRET:
                text = text.replace(secret, HIDDEN_TEXT)
            else:
                # Hiding it inside other words would garble them, and give it away.
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN_TEXT, text)
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)

    def scrub_value(self, text: str) -> str:
        """For data, in which line ends count and a short secret would turn up by chance."""
        found = (s for s in self._spellings if len(s) >= SHORTEST_TRACKED_SECRET and s in text)
        for secret in sorted(found, key=len, reverse=True):
            text = text.replace(secret, HIDDEN_TEXT)
        return text

    def excerpt(self, reply: object) -> str:
        """Of parsed JSON, or of the bytes of anything else."""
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
