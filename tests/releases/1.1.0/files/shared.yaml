x-start: &start {op: move, quadrant: 341, dx: 2}
keep: [dx, dy, result]
queries:
  - *start
  - {<<: *start, dy: 1}
  - {<<: *start, dx: 0, dy: 1}
