import shutil
from pathlib import Path

import pytest


@pytest.fixture
def example(folder):
    """The five-tenant example. Returns a function that replaces a text in one of its files."""
    source = Path(__file__).parents[2] / "docs/examples/five-tenants"
    shutil.copytree(source, folder, dirs_exist_ok=True)

    def replace(name, old, new):
        text = Path(name).read_text("utf-8")
        assert old in text
        Path(name).write_bytes(text.replace(old, new).encode())

    return replace
