"""How to reach a tenant over HTTP."""

from dataclasses import dataclass, field

from bicepvm.api.profile import WireProfile


@dataclass(frozen=True, kw_only=True)
class Connection:
    """`token_source` says where the token came from, for messages: "BICEPVM_TOKEN"."""

    url: str
    token: str = field(repr=False)
    token_source: str = "BICEPVM_TOKEN"
    profile: WireProfile = field(default_factory=WireProfile)
    ca_bundle: str | None = None
    timeout: float = 30.0
    verbose: bool = False
