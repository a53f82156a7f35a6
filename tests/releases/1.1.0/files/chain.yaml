jobs:
  - {input: samples/points.csv, depth: 7, to: tile, keep: [], output: tiles.csv}
  - {input: tiles.csv, op: count, to_depth: 1, baseline: counts.good.csv}
