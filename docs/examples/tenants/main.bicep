@description('The customer, in the names of the resources.')
param customer string

@secure()
param siemToken string

resource director 'VirtualMetric/directors@2026-09-27' = {
  name: '${customer}-director'
  properties: { mode: 'managed' }
}

resource firewall 'VirtualMetric/devices@2026-09-27' = {
  name: 'fw'
  properties: {
    type: 'syslog'
    relations: [{ id: director.id, type: 'director' }]
    properties: { protocol: 'udp', port: 514 }
  }
}

resource siem 'VirtualMetric/targets@2026-09-27' = {
  name: 'splunk'
  properties: {
    type: 'splunk'
    properties: {
      endpoints: [{ endpoint: 'https://${customer}.example.com:8088', token: siemToken }]
    }
  }
}

resource route 'VirtualMetric/quickRoutes@2026-09-27' = {
  name: '${firewall.name}/${siem.name}'
  properties: { deviceId: firewall.id, targetId: siem.id }
}
