import pytest

from bicepvm.arm.template.masked_template import kept_template
from tests.arm.template.writing import nested, output, resource, symbolic, template

SECRET = "hunter22"
LOGIN = {"login": {"type": "object", "properties": {"key": {"type": "secureString"}}}}
TAKES_KEY = template(parameters={"key": {"type": "securestring"}})
TAKES_LOGIN = symbolic({}, definitions=LOGIN, parameters={"p": {"$ref": "#/definitions/login"}})


def declaring(**schema):
    return {"parameters": {"key": {"type": "securestring", "defaultValue": SECRET, **schema}}}


@pytest.mark.parametrize(
    "written",
    [
        template(**declaring(allowedValues=[SECRET, f"{SECRET}-old"])),
        template(**declaring(), **output("[deployment()]")),
        template(**output(SECRET, "securestring")),
        template(nested("m", TAKES_KEY, parameters={"KEY": SECRET}, condition=False)),
        template(
            nested("m", TAKES_KEY, parameters={"key": f"[trim('{SECRET}')]"}, condition=False)
        ),
        template(nested("m", TAKES_LOGIN, parameters={"p": {"key": SECRET}}, condition=False)),
        template(nested("m", template(**declaring()), condition=False)),
        template(
            nested("m", TAKES_KEY, parameters={"key": "[variables('v')]"}), variables={"v": SECRET}
        ),
    ],
)
def test_a_secret_that_is_written_in_a_template_is_not_kept(azure, written):
    assert azure.deploy(written)["provisioningState"] == "Succeeded"
    assert SECRET not in str(azure.service.state.query("SELECT * FROM deployments"))


def test_what_only_leads_to_a_secret_is_kept_as_it_is(azure):
    written = template(
        resource("a"),
        nested("read", TAKES_KEY, parameters={"key": "[listKeys('a', '1').primaryKey]"}),
        nested("passed", TAKES_KEY, parameters={"key": "[parameters('key')]"}),
        **declaring(defaultValue="[newGuid()]"),
    )
    assert kept_template(azure.plan(written).names) == written
