using '../main.bicep'
extends 'base.bicepparam'

param customer = 'cora'
param azure = {
  tenantId: 'cora-tenant'
  clientId: 'cora-client'
  endpoint: 'https://cora.ingest.monitor.azure.com'
}
param sentinelSecret = readEnvironmentVariable('CORA_SENTINEL_SECRET')
param archive = true
