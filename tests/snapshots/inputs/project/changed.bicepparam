using 'main.bicep'

param site = 'lab'
param listeners = [
  { name: 'switches', protocol: 'udp', port: 5141 }
  { name: 'hosts', protocol: 'tcp', port: 6011 }
]
param parsing = loadTextContent('changed.yaml')
param siemUrl = 'https://siem.example.com:8088/services/collector'
param siemToken = readEnvironmentVariable('SIEM_TOKEN')
param bufferHours = 48
