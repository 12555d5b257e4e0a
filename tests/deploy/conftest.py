import pytest

import bicepvm
from tests.deploy.helpers import deltas


@pytest.fixture
def sandbox(folder):
    with bicepvm.Sandbox("tenant.db") as opened:
        yield opened


@pytest.fixture
def whatif(sandbox, write):
    return lambda text, /, **values: bicepvm.whatif_file(
        write(text), tenant=sandbox, parameters=values
    )


@pytest.fixture
def deploy(sandbox, write):
    return lambda text, /, **values: bicepvm.deploy_file(
        write(text), tenant=sandbox, parameters=values
    )


@pytest.fixture
def apply(whatif, deploy):
    """Deploys, and gives the deltas that were forecast. Afterwards there must be none."""

    def apply(text, /, **values):
        forecast = whatif(text, **values)
        deployment = deploy(text, **values)
        assert deployment.error is None
        assert deltas(whatif(text, **values)) == []
        return deltas(forecast)

    return apply
