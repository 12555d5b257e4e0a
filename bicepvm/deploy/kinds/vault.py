"""Vault secrets, and the providers that hold them."""

from collections.abc import Callable

from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds.claims import id_in
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.tenant import OperationError, Write
from bicepvm.diagnostics import refusal_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import BLANK, SECURE, UNKNOWN, Object, marks_of

ProviderType = Callable[[str], str | None]

_BUILT_IN = "local"
_NEEDS_VALUE = (
    "A secret cannot move into the VirtualMetric vault without its value, which the other "
    "vault keeps. Supply 'value' through a @secure() parameter."
)


class VaultSecrets(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        write, type_of = result.write, planning.tenant.provider_type
        if write and write.current and not _may_hold_value(requested):
            before = _vault(write.current.properties, type_of)
            after = _vault(write.properties, type_of)
            if after == _BUILT_IN and before not in (_BUILT_IN, None):
                key = "type" if requested.spelling("type") else "providerId"
                planning.refuse_change(result, _NEEDS_VALUE, "properties", key)
        super().review(planning, result, requested)

    def check_write(self, planning: Planning, result: Assessment, write: Write) -> None:
        require_provider(write.properties, planning.tenant.provider_type)


def require_provider(secret: Object, type_of: ProviderType) -> None:
    provider_id, wanted = id_in(secret.get("providerId")), secret.get("type")
    if not isinstance(provider_id, str):
        return
    found = type_of(provider_id)
    if found is None:
        problem = "is not the id of any vault provider in this tenant"
    elif isinstance(wanted, str) and wanted and _folded(wanted) != _folded(found):
        problem = f"is a provider of type {brief(found)}, and the secret's is {brief(wanted)}"
    else:
        return
    raise OperationError(
        refusal_codes.WRONG_PROVIDER.id,
        f"The providerId {brief(provider_id)} {problem}. Use a provider of the secret's type.",
    )


def _may_hold_value(requested: Object) -> bool:
    """The body is open, so a secure value under any key counts."""
    marks = [marks_of(each) for each in requested.entries.values()]
    has_secure = any(each & SECURE and not each & BLANK for each in marks)
    return has_secure or bool(marks_of(requested.get("value")) & UNKNOWN)


def _vault(secret: Object, type_of: ProviderType) -> str | None:
    """The type of the vault that holds a secret. None if it cannot be told."""
    named, provider_id = secret.get("type"), secret.get("providerId")
    if not named and not provider_id:
        return _BUILT_IN
    if not named and isinstance(provider_id, str):
        named = type_of(provider_id)
    return _folded(named) if isinstance(named, str) else None


def _folded(vault_type: str) -> str:
    return _BUILT_IN if vault_type.lower() == "virtualmetric" else vault_type.lower()
