using 'main.bicep'

param customer = 'south'
param siemToken = readEnvironmentVariable('SOUTH_SIEM_TOKEN')
