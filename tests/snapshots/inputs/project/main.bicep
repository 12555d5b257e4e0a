metadata description = 'One site: a director, its syslog listeners, a pipeline and the SIEM'

type listener = {
  name: string
  protocol: 'udp' | 'tcp'
  port: int
}

@description('Short name of the site. It begins every resource name.')
@minLength(2)
param site string

@description('The syslog listeners to open.')
@minLength(1)
param listeners listener[]

@description('How long the director keeps events that it cannot deliver.')
@minValue(1)
@maxValue(168)
param bufferHours int = 24

@description('The pipeline that parses the events, as YAML.')
param parsing string

param siemUrl string

@secure()
param siemToken string

resource director 'VirtualMetric/directors@2026-09-27' = {
  name: '${site}-director'
  properties: {
    mode: 'managed'
    processingMode: 'persistent'
    properties: {
      persistent_storage: {
        max_age: bufferHours * 3600
      }
    }
  }
}

resource pipeline 'VirtualMetric/pipelines@2026-09-27' = {
  name: '${site}_syslog'
  properties: {
    description: 'Parses syslog and drops debug messages'
    content: parsing
  }
}

resource devices 'VirtualMetric/devices@2026-09-27' = [
  for each in listeners: {
    name: '${site}-${each.name}'
    properties: {
      type: 'syslog'
      properties: {
        protocol: each.protocol
        port: each.port
      }
      pipelineId: pipeline.id
      relations: [{ id: director.id, type: 'director' }]
    }
  }
]

resource siem 'VirtualMetric/targets@2026-09-27' = {
  name: '${site}-siem'
  properties: {
    type: 'splunk'
    properties: {
      index: site
      endpoints: [{ endpoint: siemUrl, token: siemToken }]
    }
  }
}

resource routes 'VirtualMetric/quickRoutes@2026-09-27' = [
  for (each, i) in listeners: {
    name: '${site}-${each.name}/${site}-siem'
    properties: {
      deviceId: devices[i].id
      targetId: siem.id
    }
  }
]

@description('What the firewall must let through to the director.')
output openPorts string[] = map(listeners, each => '${each.protocol}/${each.port}')
