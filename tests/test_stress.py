"""Templates at and past every limit get their answer. How fast is the benchmark's business."""

import pytest

import bicepvm
from tests.benchmarks import stress

GROUPS = ("sizes", "nesting", "depths", "counts", "growth", "work", "encodings")


@pytest.mark.parametrize("group", GROUPS)
def test_stress_input_gets_its_expected_answer(group, tmp_path):
    path = tmp_path / "stress.bicep"
    wrong = {}
    for name, content, expected in getattr(stress, group)():
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        codes = {each.code for each in bicepvm.check_file(path) if each.severity == "error"}
        if "VM015" in codes or not (codes & set(expected) if expected else not codes):
            wrong[name] = codes
    assert wrong == {}
