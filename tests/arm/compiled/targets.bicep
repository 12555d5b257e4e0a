// What DataStream's Azure targets write to, in one resource group. Compiles to language version 1.0.
@minLength(2)
param prefix string = 'ds'
param location string = resourceGroup().location
param hubs array = ['syslog', 'windows']
param withLock bool = false
param directorPrincipal string

var tags = { owner: 'datastream', group: resourceGroup().name }
var publisher = subscriptionResourceId('Microsoft.Authorization/roleDefinitions', guid('publisher'))

resource archive 'Microsoft.Storage/storageAccounts@2023-01-01' = {
  name: '${prefix}${uniqueString(resourceGroup().id)}'
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  tags: { ...tags, tier: 'cold' }

  resource blobs 'blobServices' = {
    name: 'default'

    resource containers 'containers' = [for hub in hubs: { name: 'raw-${hub}' }]
  }
}

resource lock 'Microsoft.Authorization/locks@2020-05-01' = if (withLock) {
  name: 'keep'
  scope: archive
  properties: { level: 'CanNotDelete' }
}

resource bus 'Microsoft.EventHub/namespaces@2024-01-01' = {
  name: '${prefix}-events'
  location: location
}

@batchSize(1)
resource hub 'Microsoft.EventHub/namespaces/eventhubs@2024-01-01' = [
  for (name, index) in hubs: {
    parent: bus
    name: name
    properties: { partitionCount: 2 * (index + 1) }
  }
]

resource send 'Microsoft.EventHub/namespaces/authorizationRules@2024-01-01' = {
  parent: bus
  name: 'send'
  properties: { rights: ['Send'] }
}

resource workspace 'Microsoft.OperationalInsights/workspaces@2022-10-01' = {
  name: '${prefix}-logs'
  location: location
  properties: { retentionInDays: 90, workspaceCapping: { dailyQuotaGb: json('0.5') } }
}

resource rule 'Microsoft.Insights/dataCollectionRules@2022-06-01' = {
  name: '${prefix}-rule'
  location: location
  properties: {
    description: 'Into ${workspace.properties.customerId}'
    streamDeclarations: toObject(hubs, name => 'Custom-${name}', name => {
      columns: [{ name: 'TimeGenerated', type: 'datetime' }]
    })
    destinations: { logAnalytics: [{ name: 'logs', workspaceResourceId: workspace.id }] }
    dataFlows: [for name in hubs: { streams: ['Custom-${name}'], destinations: ['logs'] }]
  }
}

resource mayPublish 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  name: guid(rule.id, directorPrincipal)
  scope: rule
  properties: { principalId: directorPrincipal, roleDefinitionId: publisher }
}

output account string = archive.name
output blobEndpoint string = archive.properties.primaryEndpoints.blob
output accountKey string = archive.listKeys().keys[0].value
output connection string = send.listKeys().primaryConnectionString
output partitions array = [for index in range(0, length(hubs)): hub[index].properties.partitionCount]
output workspaceId string = workspace.properties.customerId
output ruleId string = rule.properties.immutableId
output ruleIdIfAny string = rule.properties.?immutableId ?? 'none'
output assignment string = mayPublish.id
output lockLevel string = withLock ? lock.properties.level : 'none'
