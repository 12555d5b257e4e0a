"""Masks the secrets that a finding would quote. Only fields that hold the user's data change."""

from functools import cached_property

from bicepvm.binding.symbols import Bindings
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.diagnostics.spelling import Suggestion, did_you_mean
from bicepvm.evaluate.evaluator import Failure
from bicepvm.model import types
from bicepvm.model.masking import SHORTEST_TRACKED_SECRET, SecretMasker
from bicepvm.model.strings import quote
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.syntax import tree
from bicepvm.text import SpanIndex


def masked_if_secure(failure: Failure, declared: types.Type) -> Failure:
    """The failure of an expression, without the values that it quotes if its type is secure."""
    if not types.holds_secure(declared):
        return failure
    return failure._replace(reason=without_values(failure.reason))


def without_values(reason: Phrase) -> Phrase:
    """Mask every value, as whatever the expression of a secret works on is part of the secret."""
    return reason.masked(lambda text: "" if isinstance(text, Suggestion) else HIDDEN_TEXT)


def without_literal_secrets(
    findings: list[Finding], bindings: Bindings, secrets: SourceSecrets
) -> list[Finding]:
    """Mask the file's literal secrets, which may be used elsewhere too and be quoted there."""
    texts = [each for each in secrets.strings if len(each) >= SHORTEST_TRACKED_SECRET]
    if not texts:
        return findings
    masker = _FindingMasker(bindings.file, secrets, SecretMasker(quote(t)[1:-1] for t in texts))
    return [masker.masked(each) for each in findings]


def without_keys(findings: list[Finding], keys: set[str]) -> list[Finding]:
    """Mask these keys where a message names them, as in a property's path."""
    hidden = keys | {quote(each) for each in keys}

    def mask(text: str) -> str:
        return HIDDEN_TEXT if text in hidden else text

    return [each._replace(text=each.phrase.masked(mask)) for each in findings] if keys else findings


class _FindingMasker:
    """Masks values that hold a secret, but no name that the reader can see in the file.

    A mask in the place of such a name would tell that the secret is that name.
    """

    def __init__(self, file: tree.File, secrets: SourceSecrets, finder: SecretMasker) -> None:
        self._file = file
        self._secrets = secrets
        self._finder = finder

    @cached_property
    def _names(self) -> dict[str, SpanIndex]:
        """Each name in the file, in quotes as a message has it, with the places where it stands."""
        places: dict[str, list[tree.Name]] = {}
        for node in self._file.walk():
            if isinstance(node, tree.Name):
                places.setdefault(quote(node.text), []).append(node)
        return {name: SpanIndex(nodes) for name, nodes in places.items()}

    def masked(self, finding: Finding) -> Finding:
        def mask(text: str) -> str:
            if isinstance(text, Suggestion):
                return did_you_mean([each for each in text.matches if self._may_suggest(each)])
            if not self._may_hold_secret(text) or self._is_name_at(text, finding):
                return text
            # A value comes in quotes, so a bare name is a key in a path.
            return text if quote(text) in self._names else HIDDEN_TEXT

        return finding._replace(text=finding.phrase.masked(mask))

    def _is_name_at(self, quoted: str, finding: Finding) -> bool:
        """Whether the finding points at this very name, in Bicep or in embedded YAML."""
        if quoted in self._names and self._names[quoted].overlap(finding):
            return True
        written = self._file.source.text[finding.start : finding.end]
        return quoted == f"'{written}'" and not self._secrets.within(finding)

    def _may_suggest(self, match: str) -> bool:
        return not self._may_hold_secret(quote(match)) or quote(match) in self._names

    def _may_hold_secret(self, text: str) -> bool:
        # Cut short, it may end in the start of a secret.
        return text.endswith(("…", "…'")) or self._finder.may_be_in(text)
