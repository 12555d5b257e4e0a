// Opens a NetFlow listener on a director that the tenant already has.
// On a sandbox, add that first: bicepvm sandbox add directors edge

@metadata({ picker: 'director' })
param directorName string = 'edge'

@minValue(1024)
@maxValue(65535)
param port int = 2055

resource director 'VirtualMetric/directors@2026-09-27' existing = {
  name: directorName
}

resource flows 'VirtualMetric/devices@2026-09-27' = {
  name: 'router-flows'
  properties: {
    type: 'netflow'
    tags: ['network']
    relations: [{ id: director.id, type: 'director' }]
    properties: {
      port: port
    }
  }
}

output flowsId string = flows.id
