// A plan's digest leaves out the secrets that are written in the template.
param site string

@secure()
param password string

@secure()
param fallback string = 'written-default'

@secure()
param joined string = 'head-${toUpper('middle-part')}-tail'

@secure()
param login object = { user: 'written-user', pin: 4711 }

@secure()
param block string = '''
written-block
'''

var parts = { used: 'written-suffix', plain: 'an ordinary text' }

resource suffixed 'VirtualMetric/vault/secrets@2026-09-27' = {
  name: 'suffixed'
  properties: {
    value: '${password}-${parts.used}'
    description: parts.plain
  }
}

resource defaults 'VirtualMetric/vault/secrets@2026-09-27' = {
  name: 'defaults'
  properties: {
    value: '${fallback}${joined}${login.user}${block}'
    description: 'Not written-default'
  }
}

resource referring 'VirtualMetric/targets@2026-09-27' = {
  name: '${site}-referring'
  properties: {
    type: 'splunk'
    properties: { endpoints: [{ endpoint: 'https://siem.example.com', token: '$env{SIEM_TOKEN}' }] }
  }
}
