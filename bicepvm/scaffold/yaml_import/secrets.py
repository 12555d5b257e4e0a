"""Finds the scalars of a configuration that are secrets, or that repeat one."""

import re
from collections.abc import Container

from bicepvm.catalog import settings
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.catalog.secret_properties import is_reference
from bicepvm.catalog.settings import Setting
from bicepvm.model.masking import SecretMasker
from bicepvm.scaffold.yaml_import.nodes import Node

# A check warns about fewer names. Here a wrong guess costs only a parameter.
_OTHER_NAMES = re.compile(
    r"(?:pwd|webhookurl|community|cookie|secrets|tokens|passwords)$|^(?:pass|salt)$"
)
_CREDENTIAL = re.compile(
    r"://[^/\s:@]{0,256}:[^/\s]{1,256}@|PRIVATE KEY-----|^(?:Bearer|Basic|Splunk) [^\s]{12,}$"
    r"|(?:password|pwd|secret|token|\bsig|api_?key|accountkey|accesskey)=[\w+/$!#-]",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"^\w+ ")
_VARIABLE = re.compile(r"\$(?:env)?\{(\w+)\}")
_ASSIGNED = re.compile(r"([\w-]{1,64})[\"']? ?[:=]")
_FIELD_REFERENCE = re.compile(r"\{\{[^{}]*\}\}\}?|\{\{\{[^{}]*\}\}\}")
# A shorter secret, such as `admin`, turns up inside other text by chance.
_DISTINCTIVE_LENGTH = 8


def _is_secret_name(key: str) -> bool:
    return looks_secret(key) or bool(_OTHER_NAMES.search(re.sub("[^a-z]", "", key.lower())))


def _is_number_or_switch(node: Node) -> bool:
    """Whether it is such as `250` or `true`. A long run of digits could well be a key."""
    text = node.text or ""
    is_short_number = len(text) < _DISTINCTIVE_LENGTH and re.fullmatch(r"-?[0-9][0-9._]*", text)
    return not node.style and bool(is_short_number or text.lower() in ("true", "false"))


class Secrets:
    """The secrets found so far, as nodes and as text.

    With `allows_references`, a value such as `$secret{id=12}` is no secret, and stays as it is.
    """

    def __init__(self, *, allows_references: bool) -> None:
        self._allows_references = allows_references
        self._nodes: set[Node] = set()
        self._texts: set[str] = set()
        self._distinctive: set[str] = set()

    def find(
        self,
        node: Node,
        setting: Setting,
        *,
        is_secret: bool = False,
        skipping: Container[str] = (),
    ) -> None:
        """Record the secrets in and under a node."""
        for item in node.items or ():
            self.find(item, setting, is_secret=is_secret)
        for key, value in (node.entries or {}).items():
            if key in skipping:
                continue
            member = settings.member(setting, key)
            # `use_token: true` and `max_tokens: 250` are named like secrets.
            is_pin = (value.text or "").isdecimal() and re.search("(?i)pass|pwd", key)
            is_plain = _is_number_or_switch(value) and not is_pin
            is_named = _is_secret_name(key) and not is_plain and not member.members
            is_named = is_named and member.kinds not in ("bool", "number")
            is_named = is_named or (settings.is_always_secret(key) and member.kinds != "bool")
            if key == "pagerduty" and (routing_key := value.get("routing_key")):
                # This processor's key is a credential, where a broker's is an address.
                self.find(routing_key, member, is_secret=True)
            is_named = is_named or (key == "value" and _is_secret_name(node.text_of("name")))
            self.find(value, member, is_secret=is_secret or member.secret or is_named)
        text = node.text
        if self._allows_references and is_reference(text):
            return
        if text and not node.is_null and (is_secret or _holds_credential(text)):
            self._nodes.add(node)
            self._texts.add(text)
            # The token of `Bearer TOKEN` may stand alone elsewhere.
            for part in (text.strip(), _SCHEME.sub("", text).strip()):
                if len(part) >= _DISTINCTIVE_LENGTH:
                    self._distinctive.add(part)

    def hides(self, node: Node) -> bool:
        """Whether the node is a secret or repeats one."""
        text = node.text
        if not text or node.is_null:
            return False
        if node in self._nodes or self.show_in(text):
            return True
        # A number is another setting's too by chance.
        return text in self._texts and not _is_number_or_switch(node)

    def hides_in_pipeline(self, node: Node) -> bool:
        """As `hides`, but a pipeline may hold any reference, and `{{field}}` is the event's."""
        text = node.text or ""
        return self.hides(node) and not (_FIELD_REFERENCE.fullmatch(text) or is_reference(text))

    def show_in(self, text: str) -> bool:
        """Whether the text holds a secret that is too long to be there by chance."""
        return any(each in text for each in self._distinctive)

    def may_show_in_comment(self, comment: str) -> bool:
        is_assigned = any(map(_is_secret_name, _ASSIGNED.findall(comment)))
        is_repeated = self.show_in(comment) or not self._texts.isdisjoint(comment.split())
        return is_assigned or is_repeated or _holds_credential(comment)

    def masked(self, message: str) -> str:
        return SecretMasker(self._distinctive).mask_message(message)


def _holds_credential(text: str) -> bool:
    return bool(_CREDENTIAL.search(text)) or any(map(looks_secret, _VARIABLE.findall(text)))
