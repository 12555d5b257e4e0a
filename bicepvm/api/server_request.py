"""A prepared template as a request to the Deployments API."""

from collections.abc import Callable

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.api.profile import WireProfile
from bicepvm.binding.symbols import Symbol
from bicepvm.deploy.prepared import Prepared
from bicepvm.model.masking import secret_texts
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import HIDDEN, marks_of, reveal_all


def deployment_request(
    profile: WireProfile,
    prepared: Prepared,
    rehearsal: Rehearsal,
    keep_secret: Callable[[str], None],
) -> dict[str, Plain]:
    """It holds secrets in the clear: send it, and never log it."""
    source = rehearsal.template.source
    for text in prepared.secrets.texts(source):
        keep_secret(text)
    for value in rehearsal.parameters.values.values():
        for text in secret_texts(value):
            keep_secret(text)
    return {
        profile.field("deployment.name"): prepared.name,
        profile.field("deployment.template"): source.text,
        profile.field("deployment.parameters"): _parameters(rehearsal),
    }


def _parameters(rehearsal: Rehearsal) -> dict[str, Plain]:
    """As bound here, so that `newGuid()` and `utcNow()` are drawn once.

    A default made from a secret is left to the server, which would store it as a plain value if
    it were sent. So is a default made from such a one, or the two could disagree.
    """
    values, defaulted = rehearsal.parameters.values, rehearsal.parameters.defaulted
    left_out: set[Symbol] = set()
    for symbol, value in values.items():
        reads_secret = any(marks_of(values.get(each)) & HIDDEN for each in symbol.uses)
        is_from_secret = reads_secret and marks_of(value) & HIDDEN
        if symbol in defaulted and (is_from_secret or not left_out.isdisjoint(symbol.uses)):
            left_out.add(symbol)
    return {
        symbol.name: to_plain(reveal_all(value))
        for symbol, value in values.items()
        if symbol not in left_out
    }
