"""Waits for what another process or thread does, however slow the machine is."""

import time

SECONDS_OF_PATIENCE = 120


def eventually(ask):
    """The first answer that is true."""
    deadline = time.monotonic() + SECONDS_OF_PATIENCE
    while not (answer := ask()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
    return answer
