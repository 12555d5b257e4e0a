import pytest
import pytest_asyncio

from tests.server.editor import started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_editor(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("cache")) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor):
    """VS Code, with nothing open."""
    yield shared_editor
    for uri in list(shared_editor.texts):
        shared_editor.close(uri)


@pytest.fixture
def main(tmp_path):
    return tmp_path / "main.bicep"
