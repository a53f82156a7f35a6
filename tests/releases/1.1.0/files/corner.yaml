op: zorder
queries:
  - {id: small, depth: 2, row: 3, col: 1, expect: 11}
  - {id: corner, depth: 3, row: 7, col: 7, expect: 64}
