metadata description = 'One syslog listener and its routes.'

import { listener } from '../types.bicep'

param feed listener
param directorId string
param parserId string
param maskId string
param sentinelId string
param archive bool
param archiveId string

var tls = { tls: { status: true, cert_name: 'cert.pem', key_name: 'key.pem' } }

resource intake 'VirtualMetric/devices@2026-09-27' = {
  name: feed.name
  properties: {
    type: 'syslog'
    status: 'active'
    pipelineId: parserId
    relations: [{ id: directorId, type: 'director' }]
    properties: { ...(feed.?tls ?? false ? tls : {}), protocol: feed.protocol, port: feed.port }
  }
}

resource toSentinel 'VirtualMetric/quickRoutes@2026-09-27' = {
  name: '${feed.name}/sentinel'
  properties: { deviceId: intake.id, targetId: sentinelId, pipelineId: maskId }
}

resource toArchive 'VirtualMetric/quickRoutes@2026-09-27' = if (archive) {
  name: '${feed.name}/archive'
  properties: { deviceId: intake.id, targetId: archiveId }
}
