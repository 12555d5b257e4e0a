import pytest

from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import RESOURCE_TYPES, find_type
from bicepvm.catalog.schema import PROVIDER


def test_every_type_is_there():
    assert len(RESOURCE_TYPES) == 21


@pytest.mark.parametrize("declared", RESOURCE_TYPES.values(), ids=lambda each: each.short_name)
def test_a_type_refers_only_to_types_that_exist(declared):
    assert find_type(declared.name.upper()) is declared
    assert declared.parent_name is None or declared.parent_name in RESOURCE_TYPES
    for name, each in declared.properties.items():
        assert declared.find(name.upper()) is each
        assert each.description
        assert all(find_type(PROVIDER + tail) for tail in each.refers_to)


@pytest.mark.parametrize("section", ["devices", "targets"])
def test_all_settings_load(section):
    for name in settings.BUILT_IN.type_names(section):
        assert settings.BUILT_IN.settings_of(section, name.upper()) is not settings.NO_SETTINGS


def test_a_nested_secret_is_found_in_any_case():
    endpoints = settings.member(settings.BUILT_IN.settings_of("targets", "splunk"), "Endpoints")
    assert settings.member(endpoints, "TOKEN").secret
    assert not settings.member(endpoints, "endpoint").secret


@pytest.mark.parametrize("type_name", ["no-such-type", None, 7])
def test_an_unknown_type_has_no_settings(type_name):
    assert settings.BUILT_IN.settings_of("targets", type_name) is settings.NO_SETTINGS
