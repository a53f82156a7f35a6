# Each of these must be refused.
queries:
  - {id: wrong digit, op: move, quadrant: 301, dx: 1, expect: error}
  - {id: fraction, op: move, quadrant: 341, dx: 1.5, expect: error}
  - {id: past 64 bits, op: move, quadrant: 341, dx: 18446744073709551616, expect: error}
  - {id: row off the grid, op: zorder, depth: 2, row: 4, col: 0, expect: error}
  - {id: negative col, op: zorder, depth: 2, row: 0, col: -1, expect: error}
  - {id: too deep, op: zorder, depth: 65, row: 0, col: 0, expect: error}
  - {id: no col, op: zorder, depth: 2, row: 3, expect: error}
  - {id: index off the grid, depth: 2, zorder: 16, expect: error}
  - {id: another depth, quadkey: 231, depth: 4, expect: error}
  - {id: rounded id, quadbin: 5204894531845095000, expect: error}
  - {id: past the pole, lon: 0, lat: 100, depth: 3, expect: error}
  - {id: above the root, op: parent, quadkey: "", expect: error}
  - {id: too many, op: children, quadkey: 1, to_depth: 64, expect: error}
  - {id: upside down, op: cover, west: 0, south: 9, east: 1, north: 5, depth: 3, expect: error}
