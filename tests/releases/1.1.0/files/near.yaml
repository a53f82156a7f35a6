name: near
tile: 3/3/6
queries:
  - {op: parent}
  - {id: east, op: move, dx: 1, to: [tile, quadkey]}
  - {op: neighbors, tile: 1/0/0}
