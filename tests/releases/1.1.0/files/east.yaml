op: move
dx: 1
keep: [result]
queries:
  - {quadrant: 341}
  - {quadrant: 341, dx: -1}
