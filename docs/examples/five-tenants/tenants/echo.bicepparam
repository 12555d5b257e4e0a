using '../main.bicep'
extends 'base.bicepparam'

param customer = 'echo'
param azure = {
  tenantId: 'echo-tenant'
  clientId: 'echo-client'
  endpoint: 'https://echo.ingest.monitor.azure.com'
}
param sentinelSecret = readEnvironmentVariable('ECHO_SENTINEL_SECRET')
