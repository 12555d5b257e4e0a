using '../main.bicep'
extends 'base.bicepparam'

param customer = 'bolt'
param azure = {
  tenantId: 'bolt-tenant'
  clientId: 'bolt-client'
  endpoint: 'https://bolt.ingest.monitor.azure.com'
}
param sentinelSecret = readEnvironmentVariable('BOLT_SENTINEL_SECRET')
