using '../main.bicep'
extends 'base.bicepparam'

param customer = 'dune'
param azure = {
  tenantId: 'dune-tenant'
  clientId: 'dune-client'
  endpoint: 'https://dune.ingest.monitor.azure.com'
}
param sentinelSecret = readEnvironmentVariable('DUNE_SENTINEL_SECRET')
