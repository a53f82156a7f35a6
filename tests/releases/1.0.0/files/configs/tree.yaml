# Up, down and around. A query with several results gets a row for each.
tile: 12/656/1430
queries:
  - {op: parent, to_depth: 8}
  - {op: children}
  - {op: neighbors, radius: 1, wrap: true, to: [tile, offset]}
