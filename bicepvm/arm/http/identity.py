"""Tokens for clients that will not work without one. The emulator itself asks for none.

They are handed out as a managed identity's are, and say only which tenant the caller is in.
"""

import base64
import hmac
import json
import time

from bicepvm.arm.errors import Json
from bicepvm.arm.ids import DEFAULT_TENANT

_LIFETIME_SECONDS = 24 * 60 * 60
_PRINCIPAL = "00000000-0000-0000-0000-000000000003"


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _signature(signed: str, salt: str) -> str:
    return _encoded(hmac.digest(salt.encode(), signed.encode(), "sha256"))


def issue_token(tenant_id: str, audience: str, salt: str) -> Json:
    expiry = int(time.time()) + _LIFETIME_SECONDS
    claims = {"aud": audience, "tid": tenant_id, "oid": _PRINCIPAL, "exp": expiry}
    parts = ({"alg": "HS256", "typ": "JWT"}, claims)
    signed = ".".join(_encoded(json.dumps(each).encode()) for each in parts)
    return {
        "access_token": f"{signed}.{_signature(signed, salt)}",
        "expires_on": str(expiry),
        "resource": audience,
        "token_type": "Bearer",
    }


def tenant_of(authorization: str, salt: str) -> str:
    """The caller's tenant: the default one, unless the token was issued here."""
    signed, _, signature = authorization.partition(" ")[2].rpartition(".")
    if not hmac.compare_digest(signature.encode(), _signature(signed, salt).encode()):
        return DEFAULT_TENANT
    return str(json.loads(base64.urlsafe_b64decode(f"{signed.partition('.')[2]}=="))["tid"])
