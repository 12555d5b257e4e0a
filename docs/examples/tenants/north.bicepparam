using 'main.bicep'

param customer = 'north'
param siemToken = readEnvironmentVariable('NORTH_SIEM_TOKEN')
