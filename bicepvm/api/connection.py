"""How to reach a tenant over HTTP."""

from dataclasses import dataclass, field

from bicepvm.api.profile import WireProfile


@dataclass(frozen=True, kw_only=True)
class Connection:
    """A tenant's address and token. `token_source` names the token's origin for messages."""

    url: str
    token: str = field(repr=False)
    token_source: str = "BICEPVM_TOKEN"
    profile: WireProfile = field(default_factory=WireProfile)
    ca_bundle: str | None = None
    timeout: float = 30.0
    verbose: bool = False
