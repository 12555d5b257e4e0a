"""Every endpoint of the emulator."""

from bicepvm.emulator import deployments, resources, tenant
from bicepvm.emulator.endpoint import Call, Endpoint
from bicepvm.emulator.openapi import document


def _openapi(call: Call) -> object:
    return document(call.profile, ENDPOINTS)


ENDPOINTS: list[Endpoint] = [
    Endpoint("openapi.get", _openapi),
    *tenant.ENDPOINTS,
    *deployments.ENDPOINTS,
    *resources.ENDPOINTS,
]
