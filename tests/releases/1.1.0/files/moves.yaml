baseline: moves.good.csv
op: move
queries:
  - {quadrant: 341, dx: 2, dy: 1}
  - {quadrant: 1, dx: 1}
  - {quadrant: 22, dy: -1}
