param site string
param batch string = newGuid()
param day string = utcNow('yyyy-MM-dd HH:mm:ss')

@secure()
param seed string = newGuid()

resource note 'VirtualMetric/vault/secrets@2026-09-27' = {
  name: '${site}-seed'
  properties: {
    value: seed
    description: '${batch} ${day}'
  }
}

output drawn string = '${batch} ${day}'
