using 'main.bicep'

param site = 'lab'
param listeners = [
  { name: 'switches', protocol: 'udp', port: 5140 }
  { name: 'servers', protocol: 'tcp', port: 6010 }
]
param parsing = loadTextContent('parsing.yaml')
param siemUrl = 'https://siem.example.com:8088/services/collector'
param siemToken = readEnvironmentVariable('SIEM_TOKEN')
