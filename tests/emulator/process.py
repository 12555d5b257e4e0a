"""A `bicepvm serve --port 0` process."""

import subprocess
from contextlib import suppress

import httpx

from bicepvm.deploy.tenant import StorageError
from bicepvm.sandbox import tokens
from bicepvm.sandbox.tenant import Sandbox
from tests.systems import PIPES, logged_bicepvm
from tests.waiting import eventually

# No write ends before a cancel is asked for, so that a test need not outrun a deployment.
_STALLING = """
from bicepvm import Sandbox
import time
write = Sandbox.write
def stalled(self, request):
    while not any(self.path.parent.glob(f"{self.path.name}-run-*.cancel")):
        time.sleep(0.005)
    return write(self, request)
Sandbox.write = stalled
"""


class Emulator:
    """`url` has no path, `sandbox` is the file, and `log` the file that takes standard error."""

    def __init__(self, sandbox, *arguments, stalls=False):
        self.sandbox, self.log = sandbox, sandbox.with_suffix(".log")
        self._clients = []
        command = ["serve", "--port", "0", "--sandbox", str(sandbox), *arguments]
        program = logged_bicepvm(self.log, _STALLING if stalls else "")
        self.process = subprocess.Popen([*program, *command], **PIPES, text=True)
        self.first_line = self.process.stdout.readline()
        assert self.first_line.startswith("listening on "), self.log.read_text()
        self.url = self.first_line.split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def token(self, role="Owner", caller=None):
        """Each is a caller of its own, unless `caller` names one. In process, that is 'you'."""
        with Sandbox(self.sandbox) as sandbox:
            return tokens.mint(sandbox.store, role, caller)

    def client(self, role="Owner", caller=None):
        headers = {"Authorization": f"Bearer {self.token(role, caller)}"}
        client = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers=headers,
            timeout=60,
            trust_env=False,
            # Plain HTTP has no use for certificates, which are slow to load.
            verify=False,
        )
        self._clients.append(client)
        return client

    def empty(self):
        """The tokens go too, and the tenant gets a new id."""
        self._close_clients()
        # A deployment that the last test left running would share its journal with the new file.
        eventually(lambda: not any(self.sandbox.parent.glob(f"{self.sandbox.name}-run-*[0-9a-f]")))
        eventually(self._reset)

    def _reset(self):
        """False while Windows refuses, as the server has not yet closed the file."""
        with suppress(StorageError), Sandbox(self.sandbox) as sandbox:
            sandbox.reset()
            return True
        return False

    def stop(self):
        """Kills it, as a crash would."""
        self._close_clients()
        # Leaving the block closes the pipes, and waits.
        with self.process:
            self.process.kill()

    def _close_clients(self):
        while self._clients:
            self._clients.pop().close()
