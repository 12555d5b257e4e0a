"""The files of a new project."""

from pathlib import Path

from bicepvm.catalog.schema import VERSION
from bicepvm.scaffold.new_files import write_new_files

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

module listener 'modules/listener.bicep' = {{
  name: 'listener'
  params: {{
    name: '${{prefix}}-syslog'
    port: port
    directorId: director.id
  }}
}}

resource pipeline 'VirtualMetric/pipelines@{VERSION}' = {{
  name: 'tag_events'
  properties: {{
    content: loadTextContent('pipelines/tag_events.yml')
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
    deviceId: listener.outputs.id
    targetId: target.id
    pipelineId: pipeline.id
  }}
}}
"""
_LISTENER = f"""\
metadata description = 'A syslog listener.'

param name string
param port int
param directorId string

resource device 'VirtualMetric/devices@{VERSION}' = {{
  name: name
  properties: {{
    type: 'syslog'
    properties: {{
      port: port
      protocol: 'udp'
    }}
    relations: [{{ id: directorId, type: 'director' }}]
  }}
}}

output id string = device.id
"""
_PIPELINE = """\
processors:
  - set:
      field: event.kind
      value: event
"""
_TESTS = """\
test dev 'main.bicep' = {
  env: 'dev'
}

var sent = sendEvent(dev, 'dev-syslog', { message: 'hello' })

assert deliveredOnce = length(sent.deliveries) == 1
assert tagged = sent.deliveries[0].event.event.kind == 'event'
"""
_CONFIGURATION = """\
[build]
enabled = true

[rules]
wrong-environment = "error"

# A rule of your own, which check, whatif and deploy then hold every template to.
# [policy.listener-tls]
# for = "devices"
# when = "properties.type == 'syslog'"
# assert = "properties.properties.?tls.status == true"
# message = "Every listener uses TLS."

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
    "modules/listener.bicep": _LISTENER,
    "pipelines/tag_events.yml": _PIPELINE,
    "main.test.bicep": _TESTS,
    "bicepvm.toml": _CONFIGURATION,
    ".gitignore": ".bicepvm/\n",
}


def write_project(folder: Path) -> list[Path]:
    """Write every file of a new project, or none. Returns their paths."""
    return write_new_files(folder, _FILES)
