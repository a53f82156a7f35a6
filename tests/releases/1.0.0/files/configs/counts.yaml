# Whole tables: the rows in each cell, and the fewest cells that hold them all.
input: ../samples/points.csv
depth: 2
jobs:
  - {op: count, to: tile} # add `plot: counts.svg` for a heat map
  - {op: compact}
