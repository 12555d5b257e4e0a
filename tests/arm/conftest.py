"""An emulated Azure in this process, with one resource group."""

import json

import pytest

from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import ArmError
from bicepvm.arm.ids import DEFAULT_TENANT, Scope, group_address, parse_address
from bicepvm.arm.shapes import read_object
from bicepvm.limits import reserve_stack
from bicepvm.model.plain import to_plain

GROUP = Scope("sub", "rg")


class Azure:
    def __init__(self):
        reserve_stack()
        self.service = Service()
        self.create_group(GROUP)

    def create_group(self, scope, location="westeurope"):
        self.service.provider.put(
            group_address(scope), read_object(json.dumps({"location": location}))
        )

    def plan(self, template, parameters=None, *, scope=GROUP, name="main"):
        values = {key: {"value": each} for key, each in (parameters or {}).items()}
        properties = {"template": {"resources": [], **template}, "parameters": values}
        body = read_object(json.dumps({"location": "westeurope", "properties": properties}))
        return self.service.prepare(scope, name, DEFAULT_TENANT, body)

    def deploy(self, *arguments, **options):
        """Gives the properties of the deployment once it has ended."""
        run = self.service.accept(self.plan(*arguments, **options))
        self.service.execute(run)
        return run.document["properties"]

    def outputs(self, *arguments, **options):
        properties = self.deploy(*arguments, **options)
        assert properties["provisioningState"] == "Succeeded", properties["error"]
        return {name: each.get("value") for name, each in properties["outputs"].items()}

    def refusal(self, *arguments, **options):
        with pytest.raises(ArmError) as refused:
            self.plan(*arguments, **options)
        return refused.value

    def get(self, resource_id):
        """An id that does not start with a slash is that of a resource in the group."""
        path = resource_id if resource_id[0] == "/" else f"{GROUP.id}/providers/{resource_id}"
        return to_plain(self.service.provider.find(parse_address(path)))


@pytest.fixture
def azure():
    return Azure()
