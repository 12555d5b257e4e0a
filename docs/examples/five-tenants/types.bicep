@export()
type listener = {
  name: string
  protocol: 'udp' | 'tcp'
  port: int
  tls: bool?
}

@export()
@description('The app registration through which events reach Azure.')
type azureApp = {
  tenantId: string
  clientId: string
  endpoint: string
}
