import subprocess
import sys

import pytest

from bicepvm.catalog.descriptions import describe_setting, describe_type
from bicepvm.catalog.settings import BUILT_IN, Catalog


def settings_below(holder):
    for each in holder.members.values():
        yield each
        yield from settings_below(each)


@pytest.mark.parametrize("section", ["directors", "devices", "targets", "processors"])
def test_everything_has_one_line(section):
    lines = {name: describe_type(section, name) for name in BUILT_IN.type_names(section)}
    for name in [*lines, "*"]:
        for each in settings_below(BUILT_IN.settings_of(section, name)):
            lines[f"{name}: {each.listed_at or each.name}"] = describe_setting(each)
    assert len(lines) > 10
    assert [name for name, line in lines.items() if not line.endswith(".") or "\n" in line] == []


def test_a_project_s_own_setting_does_not_borrow_a_line():
    catalog = Catalog({"devices": {"own": {"port": {"type": "string"}}}})
    assert describe_setting(catalog.settings_of("devices", "own").members["port"]) == ""


def test_a_check_does_not_load_them():
    script = "import sys, bicepvm; bicepvm.check_source(''); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "bicepvm.catalog.settings" in loaded
    assert "descriptions" not in loaded


def test_types_lists_processors(cli):
    assert describe_type("processors", "grok") in cli("types", "processors").out
    assert "pattern_definitions" in cli("types", "processors/grok").out
    assert "Did you mean 'grok'?" in cli("types", "processors/grk").err
