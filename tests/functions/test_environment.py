"""The bodies are called directly, since what they answer depends on the context."""

import pytest

from bicepvm.functions import environment
from bicepvm.functions.registry import Context
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import Object, Unknown

DEPLOYMENT = Object({"name": "nightly"})
TENANT = Object({"id": "7", "name": "acme"})


def context(**known):
    return Context(deployment=DEPLOYMENT, tenant=TENANT, **known)


def test_answers_come_from_the_context():
    known = context(now=0, new_guid=lambda: "drawn")
    assert environment._utc_now(known) == "19700101T000000Z"
    assert environment._utc_now(known, "yyyy") == "1970"
    assert environment._new_guid(known) == "drawn"
    assert environment._deployment(known) is DEPLOYMENT
    assert environment._tenant(known) is TENANT


@pytest.mark.parametrize("body", [environment._utc_now, environment._new_guid])
def test_time_and_chance_may_be_unknown(body):
    answer = body(context())
    assert isinstance(answer, Unknown)
    assert answer.type is types.STRING


def test_the_format_is_checked_even_when_the_time_is_unknown():
    with pytest.raises(EvaluationError, match="date format"):
        environment._utc_now(context(), "Q")
