import pytest


@pytest.fixture
def project(write):
    """Writes files into a project that is built."""

    def project(files):
        for name, text in ({"bicepvm.toml": "[build]\nenabled = true\n"} | files).items():
            write(text, name)

    return project
