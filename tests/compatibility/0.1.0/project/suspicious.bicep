// Text that only a rule takes for a secret.
param site string

resource suspicious 'VirtualMetric/targets@2026-09-27' = {
  name: '${site}-suspicious'
  properties: {
    type: 'file'
    description: 'https://user:written-in-url@example.com'
    properties: { db_password: 'looks-like-a-secret' }
  }
}

resource enrich 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'enrich'
  properties: {
    content: '''
processors:
  - virustotal:
      field: hash
      api_key: written-in-yaml
      api_kye: written-under-a-typo
'''
  }
}

resource broken 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'broken'
  properties: {
    content: '''
processors:
  - set: { password: written-in-bad-yaml
'''
  }
}
