"""Guesses from its name alone whether a setting, parameter or variable holds a secret."""

import re
from functools import lru_cache

_SECRET_NAME = (
    r"(?:passw(?:or)?d|passphrase|secret|token|authorization|connectionstring|credentials"
    r"|(?:api|secret|secretaccess|shared|account|encryption|license)key|secretvalue)$"
)
# These name an environment variable that holds the secret.
_INDIRECT = ("apikeysecret", "iamtokensecret", "serviceaccountcredentialssecret")


@lru_cache(maxsize=4096)
def looks_secret(key: str) -> bool:
    """Whether the name ends like that of a secret, as `apiKey` and `DB_PASSWORD` do."""
    word = re.sub(r"[^a-z]", "", key.lower())
    return re.search(_SECRET_NAME, word) is not None and word not in _INDIRECT
