"""Makes what a server sent fit to show: no secret, no control character, and not too long."""

import html
import json
import re
from urllib.parse import quote, quote_plus

from bicepvm.model.masking import SecretMasker
from bicepvm.model.values import HIDDEN_TEXT

_LONGEST_EXCERPT = 300
_DEEPEST_EXCERPT = 4
# A reply may hold secrets that this run was never given, so text is shown only under these keys.
_HARMLESS_KEY = re.compile(r"(?i)id|type|kind|status|code|message|error|detail|title|reason")


class ReplyMasker(SecretMasker):
    """Masks the secrets that were sent to a server in what it sends back."""

    def keep(self, *secrets: str) -> None:
        """Add secrets in each spelling: a server may echo one escaped, even twice over."""
        for secret in filter(str.strip, secrets):
            self.add([secret, secret.strip(), html.escape(secret), repr(secret)[1:-1]])
            self.add(encode(secret, safe="", errors="replace") for encode in (quote, quote_plus))
            for is_ascii in (True, False):
                once = json.dumps(secret, ensure_ascii=is_ascii)[1:-1]
                self.add([once, json.dumps(once, ensure_ascii=is_ascii)[1:-1]])

    def scrub(self, text: str) -> str:
        """Return a message without secrets and control characters."""
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", self.mask_message(text))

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
