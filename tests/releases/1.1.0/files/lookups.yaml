op: zorder
depth: 2
keep: [id, depth, row, col, result.zorder, expect]
queries:
  - {row: 3, col: 1, expect: 11}
  - {id: deeper, depth: 3, row: 7, col: 7}
