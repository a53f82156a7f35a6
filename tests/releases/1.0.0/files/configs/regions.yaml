# A box around Austria: the cells that it touches, and the key ranges to scan for it.
west: 9.53
south: 46.37
east: 17.16
north: 49.02
keep: [op, result]
queries:
  - {op: cover, depth: 7, to: tile}
  - {op: ranges, depth: 12, max_ranges: 4}
