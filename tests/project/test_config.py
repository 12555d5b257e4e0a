import pytest

from bicepvm import InputError, check_file
from bicepvm.check.codes import config_finder
from tests.check.helpers import target

ALLOW = "allow-secret-references = true\n"


@pytest.mark.parametrize(
    ("files", "allowed"),
    [
        ({"bicepvm.toml": ""}, False),
        ({"bicepvm.toml": ALLOW}, True),
        ({"pyproject.toml": "[tool.bicepvm]\n" + ALLOW}, True),
        ({"bicepvm.toml": ALLOW, "site/bicepvm.toml": "version = 1"}, False),
        ({"bicepvm.toml": ALLOW, "site/pyproject.toml": "not even TOML"}, True),
        ({"bicepvm.toml": "", "pyproject.toml": "[tool.bicepvm]\n" + ALLOW}, False),
    ],
)
def test_the_nearest_configuration_counts(tmp_path, files, allowed):
    (tmp_path / "site").mkdir()
    files = {**files, "site/main.bicep": target("{ password: '$secret{id=7}' }")}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found = check_file(tmp_path / "site/main.bicep")
    assert [each.code for each in found] == ([] if allowed else ["VM042"])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"version = ", "not valid TOML"),
        (b"version = 99", "Upgrade"),
        (b"allow_secret_references = true", "Did you mean 'allow-secret-references'"),
        (b"allow-secret-references = 1", "true or false"),
        (b"#\n" * 600_000, "1 MiB"),
        (b"a" + b".a" * 64 + b" = 1", "more than 64 parts"),
        (b"# caf\xe9", "UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_configuration_names_its_mistake(tmp_path, content, reason):
    (tmp_path / "bicepvm.toml").write_bytes(content)
    with pytest.raises(InputError, match=reason):
        config_finder().for_folder(str(tmp_path))


def test_a_large_configuration_with_a_long_line_opens(tmp_path):
    patterns = [f"folder{number}/" for number in range(500)]
    (tmp_path / "bicepvm.toml").write_text("#\n" * 300_000 + f"exclude = {patterns}\n")
    assert config_finder().for_folder(str(tmp_path)).exclude == tuple(patterns)
