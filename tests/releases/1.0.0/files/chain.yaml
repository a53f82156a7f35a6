version: 1
jobs:
  - {input: places.csv, depth: 9, keep: [name], output: "keyed${DAY}.csv", rejects: bad.csv, on_error: skip}
  - {input: "keyed${DAY}.csv", op: parent, to_depth: 2, prefix: up_, to: [tms, hilbert], escape_formulas: true}
---
- {op: Morton, ZOOM: 64, tile_x: 18446744073709551615, tile_y: 1}
