import gc
import weakref

import pytest

from bicepvm_server import collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def clock(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr(collector, "process_time", lambda: seconds[0])
    monkeypatch.setattr(gc, "freeze", lambda: None)
    gc.disable()
    yield seconds
    gc.enable()


@pytest.mark.parametrize("cause", ["work", "closing"])
def test_garbage_of_few_objects_is_collected_too(clock, cause):
    ours = collector.GarbageCollector()
    ours.collect()
    garbage = weakref.ref(Cycle())
    ours.collect_if_due()
    assert garbage() is not None
    if cause == "work":
        clock[0] += 1
    else:
        ours.collect()
    ours.collect_if_due()
    assert garbage() is None
