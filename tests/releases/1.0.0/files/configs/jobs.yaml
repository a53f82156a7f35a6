# A first job: scripts/run configs/jobs.yaml
queries:
  # A quadrant move. Each digit picks a quarter: 1 NE, 2 NW, 3 SW, 4 SE. dy is up.
  - {op: move, quadrant: 341, dx: 2, dy: 1}
  # A Z-order lookup in a 4 by 4 grid, which also checks its answer.
  - {id: first-z, op: zorder, depth: 2, row: 3, col: 1, expect: 11}
  # Off the grid, the answer is -1.
  - {op: move, quadrant: 1, dx: 1}
  # A lookup the other way.
  - {op: convert, depth: 3, zorder: 45, to: grid}
