to: tile
jobs:
  - {input: keys-2026-02-01.csv, from: quadkey, op: parent, keep: [], output: parents.csv}
  - {input: parents.csv, op: count, to_depth: 0}
