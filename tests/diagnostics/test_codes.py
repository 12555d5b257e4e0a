"""The examples that `explain` shows for each code are true."""

import pytest

import bicepvm
from bicepvm.check.codes import CODES

# These take a huge template, other files, parameters, a tenant or a fault of our own.
WITHOUT_EXAMPLES = {
    *("BCP051", "BCP053", "BCP091", "BCP095", "BCP098", "BCP186", "BCP235", "BCP360", "BCP372"),
    *("BCP402", "BCP417", "BUILD_PATH_REFUSED"),
    *("NOT_REVERSIBLE", "RESOURCE_IN_USE", "ROLLBACK_OUTDATED", "wrong-environment"),
    *("POLICY_INVALID", "TEST_INVALID", "policy-undecided"),
    "CONTENT_PACK_NOT_AVAILABLE",
    "CONTENT_PACK_NOT_INSTALLED",
    "DEPLOYMENT_CANCELED",
    "DEPLOYMENT_EXPRESSION_FAILED",
    "DEPLOYMENT_INTERNAL_ERROR",
    "DEPLOYMENT_INTERRUPTED",
    "DEPLOYMENT_OPERATION_FAILED",
    "DEPLOYMENT_OPERATION_UNFINISHED",
    "DEPLOYMENT_OUTPUT_FAILED",
    "DEPLOYMENT_PLAN_OUTDATED",
    "DEPLOYMENT_TEMPLATE_INVALID",
    "DEVICE_PORT_ALREADY_EXISTS",
    "QUICK_ROUTE_ALREADY_EXISTS",
    "REFERENCED_RESOURCE_NOT_FOUND",
    "RESOURCE_NAME_AMBIGUOUS",
    "PIPELINE_GITOPS_LOCKED",
    "PIPELINE_INVOKED",
    "PIPELINE_IN_USE",
    "PIPELINE_NAME_RESERVED",
    "PIPELINE_NOT_MERGED",
    "PIPELINE_NOT_STAGED",
    "DEPLOYMENT_TIMED_OUT",
    "RESOURCE_NOT_FOUND",
    "VAULT_PROVIDER_NOT_FOUND",
    "VM010",
    "VM013",
    "VM015",
    "VM030",
    "VM032",
    "VM043",
    "VM403",
    "VM500",
    "secret-on-command-line",
    "secret-to-plain",
}
WITH_EXAMPLES = sorted(CODES.keys() - WITHOUT_EXAMPLES)


def test_only_the_listed_codes_lack_examples():
    assert {
        each.id for each in CODES.values() if not (each.wrong and each.right)
    } == WITHOUT_EXAMPLES


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_wrong_example_gets_the_code(code):
    assert code in [each.code for each in bicepvm.check_source(CODES[code].wrong, info=True)]


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_right_example_is_clean(code):
    found = bicepvm.check_source(CODES[code].right, info=True)
    assert [each for each in found if each.severity == "error" or each.code == code] == []
