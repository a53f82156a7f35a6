version: 1
keep: [id, description, x-owner, result]
queries:
  - {op: offset, quadrant: 341, target: 424, description: the way there, x-owner: Ann}
  - {op: zorder, depth: 4, row: 0xA, col: 0x5, expect: 0x99}
  - {op: cover, bbox: [1, 1, 100, 2], depth: 2, to: tile}
  - {op: interleave, coords: [100, 200, 50], expect: 5162080}
  - {op: deinterleave, zorder: 5162080}
