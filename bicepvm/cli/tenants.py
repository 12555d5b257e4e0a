"""The tenant that the options choose, and a template prepared for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bicepvm.check.config import ConfigFinder
from bicepvm.check.discovery import STANDARD_INPUT, refuse_json
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.deploy.prepared import Prepared, prepare, prepare_file
from bicepvm.deploy.protocols import Deployments
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox


def open_sandbox(options: Options) -> Sandbox:
    access = {key: value for key, value in vars(options).items() if key in ("role", "edition")}
    return Sandbox(options.sandbox or DEFAULT_PATH, **access)


@contextmanager
def open_deployments(options: Options) -> Iterator[Deployments]:
    with open_sandbox(options) as sandbox:
        yield sandbox.deployments()


def prepare_for(deployments: Deployments, options: Options) -> Prepared:
    refuse_json(options.file)
    sources, identity = parameter_sources(options), deployments.identify()
    if options.file != STANDARD_INPUT:
        return prepare_file(options.file, sources, identity, options.name)
    source = read_standard_input()
    config = ConfigFinder().for_file(source.path)
    return prepare(source, sources, config, identity, options.name or "stdin")
