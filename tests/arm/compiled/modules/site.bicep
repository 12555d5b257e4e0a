import * as shapes from 'shapes.bicep'

param site shapes.Site
param sharedGroup string
@secure()
param token string

resource workspace 'Microsoft.OperationalInsights/workspaces@2022-10-01' existing = {
  name: 'central'
  scope: resourceGroup(sharedGroup)
}

module director 'identity.bicep' = {
  name: '${deployment().name}-identity'
  params: { name: shapes.label(site.name, 'director') }
}

resource bus 'Microsoft.EventHub/namespaces@2024-01-01' = {
  name: shapes.label(site.name, 'bus')
  location: resourceGroup().location

  resource hubs 'eventhubs' = [
    for stream in site.streams: if (stream.kind == 'hub') {
      name: stream.name
      properties: { partitionCount: stream.?partitions ?? 2 }
    }
  ]
}

resource diagnostics 'Microsoft.Insights/diagnosticSettings@2021-05-01-preview' = {
  name: 'central'
  scope: bus
  properties: { workspaceId: workspace.id }
}

resource vault 'Microsoft.KeyVault/vaults@2023-07-01' = {
  name: shapes.label(site.name, 'vault')
  location: resourceGroup().location
  properties: {
    tenantId: tenant().tenantId
    sku: { family: 'A', name: 'standard' }
    accessPolicies: [
      {
        tenantId: tenant().tenantId
        objectId: director.outputs.principal
        permissions: { secrets: ['get'] }
      }
    ]
  }

  resource secret 'secrets' = {
    name: 'ingest'
    properties: { value: 'Bearer ${token}' }
  }
}

output bus string = bus.name
output location string = bus.location
output principal string = director.outputs.principal
output retention int = workspace.properties.retentionInDays
