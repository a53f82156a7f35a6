# The picture in the README: quadbatch configs/plot.yaml --plot docs/cover.svg
name: The fewest tiles around Austria
queries:
  - {op: cover, west: 9.53, south: 46.37, east: 17.16, north: 49.02, depth: 11, compact: true, to: tile}
