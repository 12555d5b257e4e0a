param site string
param port int = 6514

resource hub 'VirtualMetric/directors@2026-09-27' existing = {
  name: '${site}-d'
}

resource listener 'VirtualMetric/devices@2026-09-27' = {
  name: 'listener'
  properties: {
    type: 'syslog'
    properties: { protocol: 'udp', port: port }
    relations: [{ id: hub.id, type: 'director' }]
  }
}
