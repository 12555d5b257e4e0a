metadata description = 'Where events go: Sentinel, and an archive for those who want one.'

import { azureApp } from '../types.bicep'

param customer string
param azure azureApp
param archive bool

@secure()
param secret string

var login = {
  tenant_id: azure.tenantId
  client_id: azure.clientId
  client_secret: secret
}

resource sentinel 'VirtualMetric/targets@2026-09-27' = {
  name: 'sentinel'
  properties: {
    type: 'sentinel'
    status: 'active'
    properties: { ...login, endpoint: azure.endpoint, batch_size: 1000 }
  }
}

resource blob 'VirtualMetric/targets@2026-09-27' = if (archive) {
  name: 'archive'
  properties: {
    type: 'azblob'
    status: 'active'
    properties: { ...login, account: '${customer}logs', container: 'raw' }
  }
}

output sentinelId string = sentinel.id
output archiveId string = archive ? blob.id : ''
