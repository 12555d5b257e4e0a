"""What `deployment()`, `tenant()`, `utcNow()` and `newGuid()` answer in each situation."""

import os
import time

from bicepvm.functions.hashes import uuid_text
from bicepvm.functions.registry import Context
from bicepvm.model import types
from bicepvm.model.budget import Cancellation
from bicepvm.model.values import Object, Unknown

_ANY_DEPLOYMENT = Object({"name": Unknown(types.STRING, "the deployment has no name yet")})
_ANY_TENANT = Object(dict.fromkeys(("id", "name"), Unknown(types.STRING, "no tenant is chosen")))


def offline_context(cancellation: Cancellation | None = None) -> Context:
    """Return the context of a check, in which the deployment and the tenant are unknown."""
    return Context(deployment=_ANY_DEPLOYMENT, tenant=_ANY_TENANT, cancellation=cancellation)


def random_guid() -> str:
    return uuid_text(os.urandom(16), version=4)


def deployment_context(name: str, tenant_id: str, tenant_name: str) -> Context:
    return Context(
        deployment=Object({"name": name}),
        tenant=Object({"id": tenant_id, "name": tenant_name}),
        now=time.time(),
        new_guid=random_guid,
    )


def fresh(context: Context) -> Context:
    """Return a context with the same answers, and a budget of its own."""
    return Context(
        deployment=context.deployment,
        tenant=context.tenant,
        now=context.now,
        new_guid=context.new_guid,
    )
