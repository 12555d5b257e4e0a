// A pipeline with a child, and the grok pattern and lookup table that they use.

var owners = {
  'db-01': 'payments'
  'web-01': 'storefront'
}

resource sudoLine 'VirtualMetric/library/grokPatterns@2026-09-27' = {
  name: 'SUDO_LINE'
  properties: {
    pattern: '%{USERNAME:user_name} : .*COMMAND=%{GREEDYDATA:command}'
  }
}

resource ownerTable 'VirtualMetric/library/lookups@2026-09-27' = {
  name: 'host_owners'
  properties: {
    format: 'csv'
    text: join(concat(['host,team'], map(items(owners), row => '${row.key},${row.value}')), '\n')
  }
}

resource sudo 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'sudo_audit'
  properties: {
    content: '''
processors:
  - grok:
      field: message
      patterns: ["%{SUDO_LINE}"]
  - pipeline:
      name: sudo_owner
'''
  }
  dependsOn: [sudoLine]

  resource owner 'children' = {
    name: 'sudo_owner'
    properties: {
      content: '''
processors:
  - lookup:
      lookup_file: host_owners.csv
      match_mode: exact
      match_type: first
      lookup_fields: [{ event_field: host.name, lookup_field: host }]
      output_fields: [{ event_field: host.team, lookup_field: team }]
'''
    }
    dependsOn: [ownerTable]
  }
}
