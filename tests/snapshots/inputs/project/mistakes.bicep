param site string
param spare int = 1

resource siem 'VirtualMetric/targets@2026-09-27' = {
  name: '${sight}-siem'
  properties: {
    type: 'splunk'
    properties: {
      indx: site
      endpoints: [{ endpoint: 'https://siem.example.com', token: 'written-in-the-clear' }]
    }
  }
}
