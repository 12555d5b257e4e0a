using none

param timezone = 'Europe/Amsterdam'
param listeners = [
  { name: 'fw', protocol: 'tcp', port: 6514, tls: true }
  { name: 'switches', protocol: 'udp', port: 514 }
]
