import json

import pytest


@pytest.fixture
def template(write):
    """Writes a template with a key or a value on each line."""

    def template(*resources, name="main.json", **sections):
        return write(json.dumps({"resources": list(resources), **sections}, indent=1), name)

    return template


@pytest.fixture
def arm(cli):
    """Runs an action for the resource group 'rg'."""
    return lambda action, *arguments: cli("arm", action, *arguments, "-g", "rg")
