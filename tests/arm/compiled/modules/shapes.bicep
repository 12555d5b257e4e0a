type Hub = {
  kind: 'hub'
  name: string
  @minValue(1)
  @maxValue(32)
  partitions: int?
}

type Table = { kind: 'table', name: string }

@export()
@discriminator('kind')
type Stream = Hub | Table

@export()
@sealed()
type Site = {
  @minLength(2)
  name: string
  location: ('westeurope' | 'northeurope')?
  streams: Stream[]
}

func dashed(parts string[]) string => toLower(join(parts, '-'))

@export()
func label(site string, suffix string) string => dashed(['ds', site, suffix])
