using 'main.bicep'

param site = 'x'
param listners = []
param siemUrl = 8088
