// A group for each site. Its types and functions make it language version 2.0.
targetScope = 'subscription'

import { Site, Stream, label } from 'modules/shapes.bicep'

param sites Site[]
@secure()
param ingestToken string
param withAudit bool = false

func streamsOf(all Site[]) Stream[] => flatten(map(all, site => site.streams))

resource shared 'Microsoft.Resources/resourceGroups@2022-09-01' existing = {
  name: 'rg'
}

resource groups 'Microsoft.Resources/resourceGroups@2022-09-01' = [
  for site in sites: {
    name: label(site.name, 'rg')
    location: site.?location ?? deployment().location
  }
]

module collectors 'modules/site.bicep' = [
  for (site, index) in sites: {
    name: 'site-${site.name}'
    scope: groups[index]
    params: { site: site, token: ingestToken, sharedGroup: shared.name }
  }
]

module audit 'modules/identity.bicep' = if (withAudit) {
  name: 'audit'
  scope: shared
  params: { name: 'audit-${collectors[0].outputs.bus}' }
}

output buses string[] = [for index in range(0, length(sites)): collectors[index].outputs.bus]
output first object = collectors[0].outputs
output sharedLocation string = shared.location
output auditor string? = withAudit ? audit.outputs.principal : null
output byKind object = mapValues(groupBy(streamsOf(sites), each => each.kind), all => length(all))
output names string[] = [
  'all'
  ...sort(map(streamsOf(sites), each => each.name), (one, other) => one < other)
]
