"""Our engine over a REST tenant, with a stand-in between it and the emulator."""

from contextlib import closing, contextmanager

from bicepvm.api.http import Http
from bicepvm.api.rest_tenant import RestTenant
from bicepvm.api.transport import Connection
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.check.codes import config_finder
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.prepared import prepare_file
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.database import HistoryDatabase
from bicepvm.sandbox.history import SqliteHistory
from bicepvm.sandbox.tenant import Sandbox
from tests.api.stand_in import StandIn


class Remote:
    def __init__(self, http, wire, sandbox, history, write, *, keep_secrets):
        self.wire, self.sandbox, self._write = wire, sandbox, write
        self.engine = Engine(
            RestTenant(http, BUILT_IN), SqliteHistory(history), keep_secrets=keep_secrets
        )
        self._identity = http.identify()

    def prepare(self, text, **values):
        return prepare_file(
            TemplateFiles(str(self._write(text)), config_finder()),
            ParameterSources(values=values),
            self._identity,
        )

    def whatif(self, text, **values):
        return self.engine.whatif(self.prepare(text, **values))

    def deploy(self, text, **values):
        return self.engine.deploy(self.prepare(text, **values))

    def stored(self):
        return [(each["name"], each["properties"]) for each in self.sandbox.resources()]


@contextmanager
def remote_of(emulator, folder, write, *, keep_secrets=False, timeout=30):
    with StandIn(emulator.url) as wire, Sandbox(emulator.sandbox) as sandbox:
        connection = Connection(url=wire.url, token=emulator.token(caller="you"), timeout=timeout)
        http, history = (
            Http(connection, sleep=lambda seconds: None),
            HistoryDatabase(folder / "runs.db"),
        )
        with closing(http), closing(history):
            yield Remote(http, wire, sandbox, history, write, keep_secrets=keep_secrets)
