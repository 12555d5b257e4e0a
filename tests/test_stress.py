"""Input at and past every limit gets its answer. How fast is the benchmark's business."""

import re

import pytest

import bicepvm
from bicepvm.cli.main import main
from tests.benchmarks import stress

# These take a second or more each, and are left to the benchmark, as are the crowds.
COSTLY = {"object_doubling_union", "yaml_varied_in_loop", "yaml_duplicate_keys", "most_nested.json"}
COSTLY |= {"dots/bicepvm.toml"}
COSTLY |= {name for name, _, _ in stress.allocating() if name.startswith("strings_alive_")}
GROUPS = [each for each in stress.GROUPS if each is not stress.crowds]


@pytest.mark.parametrize("group", GROUPS)
def test_stress_input_gets_its_expected_answer(group, tmp_path):
    path = tmp_path / "stress.bicep"
    wrong = {}
    for name, content, expected in group():
        if name not in COSTLY:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            codes = {each.code for each in bicepvm.check_file(path) if each.severity == "error"}
            if not stress.is_right(expected, codes):
                wrong[name] = codes
    assert wrong == {}


def test_other_files_past_their_limits_are_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, content, command, refusal in stress.oversized_companions():
        if name not in COSTLY:
            stress.write_companion(tmp_path, name, content)
            assert main(command.format(name).split()) == stress.companion_exit_code(name), name
            assert refusal in "".join(capsys.readouterr()), name
            (tmp_path / name).unlink()


def test_wide_strings_use_up_the_budget_by_their_memory(tmp_path):
    def errors(character):
        path = tmp_path / "main.bicep"
        copies = f"map(range(0, 100), i => padLeft('{character}', 1000000))"
        path.write_text(stress.used(f"length({copies})"), encoding="utf-8")
        return [each.code for each in bicepvm.check_file(path) if each.severity == "error"]

    assert (errors("é"), errors("😀")) == ([], ["VM041"])


def test_each_secret_of_a_very_long_line_is_masked(tmp_path, capsys):
    path = tmp_path / "main.bicep"
    items = ", ".join(f"{{ token: 'hunter{i}', next: missing{i} }}" for i in range(400))
    path.write_text(f"var v = [{items}]\n")
    main(["check", str(path)])
    shown = capsys.readouterr().out
    assert shown.count("error BCP057") == 400
    assert not re.search(r"nter|hun", shown.replace(str(path), ""))
