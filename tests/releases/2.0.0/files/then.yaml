version: 1
op: move
then: [{op: parent, to_depth: 2}, zorder]
queries:
  - {quadrant: 341, dx: 2, dy: 1}
  - {quadrant: 1, dx: 1, dy: 0}
