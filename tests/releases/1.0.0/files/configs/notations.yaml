# One cell, read from each notation and then written in the rest.
to: quadkey
queries:
  - {quadrant: 341}
  - {depth: 3, row: 6, col: 3}
  - {depth: 3, zorder: 45}
  - {depth: 3, hilbert: 27}
  - {tile: 3/3/6}
  - {tms: 3/3/1}
  - {pmtiles: 48}
  - {quadbin: 5204894531845095423}
  - {depth: 3, lon: -22.5, lat: -74}
  - {quadkey: 231, to: [depth, point]}
  - {quadkey: 231, to: bounds}
  - {quadkey: 231, to: wkt}
