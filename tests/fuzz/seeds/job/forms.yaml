queries:
- dx: 0
  op: move
  quadrant: '31'
- dx: 1
  op: move
  quadrant: '32'
- dx: 2
  op: move
  quadrant: '33'
- dx: 3
  op: move
  quadrant: '34'
- dx: 4
  op: move
  quadrant: '31'
- {id: a0, tile: 2/1/0}
- {id: a1, tile: 2/1/1}
- {id: a2, tile: 2/1/2}
- {id: a3, tile: 2/1/3}
- {id: a4, tile: 2/1/4}
- {id: a5, tile: 2/1/5}
- {op: cover, depth: 1, shape: {type: Point, coordinates: [1, 2]}}
