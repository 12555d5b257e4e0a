metadata description = 'One resource of each type'

param site string

@secure()
param password string

resource hubs 'VirtualMetric/directors@2026-09-27' = [for n in ['a', 'b', 'c', 'd']: { name: '${site}-${n}' }]

resource cluster 'VirtualMetric/clusters@2026-09-27' = {
  name: 'core'
  properties: {
    directors: [{ id: hubs[0].id }, { id: hubs[1].id }, { id: hubs[2].id }]
  }
}

resource parse 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'parse'
  properties: {
    content: 'processors: []\n'
  }
}

resource tidy 'VirtualMetric/pipelines/children@2026-09-27' = {
  parent: parse
  name: 'tidy'
  properties: {
    content: 'processors: []\n'
  }
}

resource clone 'VirtualMetric/pipelines/stagings@2026-09-27' = {
  parent: parse
  name: 'staging'
  dependsOn: [tidy]
}

resource feed 'VirtualMetric/devices@2026-09-27' = {
  name: 'feed'
  properties: {
    type: 'syslog'
    description: 'Zürich ✓'
    properties: { protocol: 'udp', port: 514, keep_raw: true, framing: 'length-prefixed' }
    relations: [{ id: hubs[3].id, type: 'director' }]
  }
}

resource siem 'VirtualMetric/targets@2026-09-27' = {
  name: 'siem'
  properties: {
    type: 'splunk'
    properties: { endpoints: [{ endpoint: 'https://siem.example.com', token: password }] }
  }
}

resource acme 'VirtualMetric/targets@2026-09-27' = {
  name: 'acme'
  properties: {
    type: 'acme'
    properties: { url: 'https://acme.example.com', labels: { any: 1 }, signing_seed: '$secret{id=7}' }
  }
}

resource quick 'VirtualMetric/quickRoutes@2026-09-27' = {
  name: 'feed/siem'
  properties: {
    deviceId: feed.id
    targetId: siem.id
  }
}

resource advanced 'VirtualMetric/advancedRoutes@2026-09-27' = {
  name: 'errors'
  properties: {
    defaultTargetId: siem.id
    filter: 'severity < 4'
  }
}

resource pack 'VirtualMetric/contentHub/packs@2026-09-27' = {
  name: 'dns'
  properties: {
    optionalPipelines: ['extra']
  }
}

resource packRoute 'VirtualMetric/contentHub/routes@2026-09-27' = {
  name: 'dns-route'
  properties: {
    pack: pack.name
  }
}

resource grok 'VirtualMetric/library/grokPatterns@2026-09-27' = {
  name: 'PORT'
  properties: {
    pattern: '[0-9]+'
  }
}

resource schema 'VirtualMetric/library/schemas@2026-09-27' = {
  name: 'event'
  properties: {
    schemaText: '{}'
  }
}

resource lookup 'VirtualMetric/library/lookups@2026-09-27' = {
  name: 'zones'
  properties: {
    text: 'net,zone'
  }
}

resource script 'VirtualMetric/library/scripts@2026-09-27' = {
  name: 'clean'
  properties: {
    content: 'return'
  }
}

resource sample 'VirtualMetric/library/samples@2026-09-27' = {
  name: 'login'
  properties: {
    kind: 'log'
    template: 'user logged in'
  }
}

resource vendor 'VirtualMetric/library/snmpVendors@2026-09-27' = {
  name: '.1.3.6.1.4.1.77'
  properties: {
    vendor: 'Acme'
  }
}

resource dataset 'VirtualMetric/datasets@2026-09-27' = {
  name: 'hosts'
  properties: {
    type: 'linux'
  }
}

resource profile 'VirtualMetric/profiles@2026-09-27' = {
  name: 'servers'
}

resource secret 'VirtualMetric/vault/secrets@2026-09-27' = {
  name: 'siem-token'
  properties: {
    value: password
  }
}

output feedId string = string(feed.id)
