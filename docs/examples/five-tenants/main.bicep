import { azureApp, listener } from 'types.bicep'

param customer string
param timezone string = 'UTC'
param directorName string = '${customer}-dir'
param listeners listener[]
param azure azureApp
param archive bool = false

@secure()
param sentinelSecret string

resource director 'VirtualMetric/directors@2026-09-27' existing = {
  name: directorName
}

resource fwParse 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'fw_parse'
  properties: {
    content: replace(replace(loadTextContent('pipelines/fw_parse.yml'), '__TZ__', timezone), '__CUSTOMER__', customer)
  }
  dependsOn: [maskPii]
}

resource maskPii 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'mask_pii'
  properties: {
    content: loadTextContent('pipelines/mask_pii.yml')
  }
}

module targets 'modules/targets.bicep' = {
  name: 'targets'
  params: {
    customer: customer
    azure: azure
    secret: sentinelSecret
    archive: archive
  }
}

module feeds 'modules/feed.bicep' = [
  for each in listeners: {
    name: each.name
    params: {
      feed: each
      directorId: director.id
      parserId: fwParse.id
      maskId: maskPii.id
      sentinelId: targets.outputs.sentinelId
      archive: archive
      archiveId: targets.outputs.archiveId
    }
  }
]
