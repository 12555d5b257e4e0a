"""Real `bicepvm serve` processes on loopback."""

import pytest

from tests.emulator.process import Emulator


@pytest.fixture(scope="session")
def shared_emulator(tmp_path_factory):
    with Emulator(tmp_path_factory.mktemp("emulator") / "sandbox.db") as running:
        yield running


@pytest.fixture
def emulator(shared_emulator):
    """One process serves every test, and each test finds its sandbox empty."""
    shared_emulator.empty()
    return shared_emulator


@pytest.fixture
def start_emulator(tmp_path):
    """`start_emulator("--edition", "Basic", sandbox=path)`: a process of the test's own."""
    started = []

    def start(*arguments, sandbox=None, stalls=False):
        sandbox = sandbox or tmp_path / f"served{len(started)}.db"
        started.append(Emulator(sandbox, *arguments, stalls=stalls))
        return started[-1]

    yield start
    for each in started:
        each.stop()
