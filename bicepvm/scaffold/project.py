"""The files of a new project."""

from pathlib import Path

from bicepvm.catalog.schema import VERSION
from bicepvm.diagnostics.diagnostic import InputError

_TEMPLATE = f"""\
metadata description = 'Receives syslog, tags each event, and prints it.'

@description('Starts the names of the resources.')
param prefix string

@description('The UDP port on which syslog arrives.')
@minValue(1)
@maxValue(65535)
param port int = 5140

resource director 'VirtualMetric/directors@{VERSION}' = {{
  name: '${{prefix}}-director'
  properties: {{
    mode: 'managed'
  }}
}}

resource device 'VirtualMetric/devices@{VERSION}' = {{
  name: '${{prefix}}-syslog'
  properties: {{
    type: 'syslog'
    properties: {{
      port: port
      protocol: 'udp'
    }}
    relations: [{{ id: director.id, type: 'director' }}]
  }}
}}

resource pipeline 'VirtualMetric/pipelines@{VERSION}' = {{
  name: 'tag_events'
  properties: {{
    content: '''
processors:
  - set:
      field: event.kind
      value: event
'''
  }}
}}

resource target 'VirtualMetric/targets@{VERSION}' = {{
  name: '${{prefix}}-console'
  properties: {{
    type: 'console'
  }}
}}

resource route 'VirtualMetric/quickRoutes@{VERSION}' = {{
  name: '${{prefix}}-syslog/${{prefix}}-console'
  properties: {{
    deviceId: device.id
    targetId: target.id
    pipelineId: pipeline.id
  }}
}}
"""
_CONFIGURATION = """\
[rules]
wrong-environment = "error"

[env.dev]
sandbox = ".bicepvm/sandbox.db"
params = ["main.bicepparam"]

# [env.prod]
# url = "https://datastream.example.com"
# token-variable = "PROD_TOKEN"
"""
_FILES = {
    "main.bicep": _TEMPLATE,
    "main.bicepparam": "using 'main.bicep'\n\nparam prefix = 'dev'\n",
    "bicepvm.toml": _CONFIGURATION,
    ".gitignore": ".bicepvm/\n",
}


def write_project(folder: Path) -> list[Path]:
    """Write every file of a new project, or none. Returns their paths."""
    written: list[Path] = []
    try:
        paths = [folder / name for name in _FILES]
        if taken := [str(each) for each in paths if each.exists() or each.is_symlink()]:
            raise InputError(
                f"Nothing is written, as that would overwrite {', '.join(taken)}. "
                "Name another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths:
            with path.open("x", encoding="utf-8", newline="\n") as file:
                written.append(path)
                file.write(_FILES[path.name])
    except OSError as error:
        for path in written:
            path.unlink()
        raise InputError(
            f"The project cannot be written to {folder}: {error.strerror}. Name another folder."
        ) from None
    return written
