using '../main.bicep'
extends 'base.bicepparam'

param customer = 'acme'
param azure = {
  tenantId: 'acme-tenant'
  clientId: 'acme-client'
  endpoint: 'https://acme.ingest.monitor.azure.com'
}
param sentinelSecret = readEnvironmentVariable('ACME_SENTINEL_SECRET')
