test acme 'main.bicep' = { env: 'acme', snapshot: 'snapshots/acme.yaml' }
test bolt 'main.bicep' = { env: 'bolt', snapshot: 'snapshots/bolt.yaml' }
test cora 'main.bicep' = { env: 'cora', snapshot: 'snapshots/cora.yaml' }
test dune 'main.bicep' = { env: 'dune', snapshot: 'snapshots/dune.yaml' }
test echo 'main.bicep' = { env: 'echo', snapshot: 'snapshots/echo.yaml' }

var ssn = '123-45-6789'
var line = '<134>Mar  5 07:08:09 fw1 fw: 10.0.0.1:5000 -> 10.0.0.2:443 deny ${ssn}'

// The vendor's docs do not show the timestamp that date reads, so it needs a stub.
var sent = sendEvent(cora, 'fw', { message: line }, { date: {} })

assert reachesBothTargets = map(sent.deliveries, each => each.target) == ['sentinel', 'archive']
assert ssnReachesNoTarget = empty(filter(sent.deliveries, each => contains(string(each.event), ssn)))
