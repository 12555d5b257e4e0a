resource director 'VirtualMetric/directors@2026-09-27' existing = {
  name: 'lab-director'
}

resource absent 'VirtualMetric/pipelines@2026-09-27' existing = {
  name: 'absent'
}

resource clash 'VirtualMetric/devices@2026-09-27' = {
  name: 'clash'
  properties: {
    type: 'syslog'
    properties: { protocol: 'udp', port: 5140 }
    relations: [{ id: director.id, type: 'director' }]
  }
}

output pipelineId string = string(absent.id)
