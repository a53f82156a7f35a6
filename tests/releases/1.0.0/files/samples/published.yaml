# Answers that others have published.
jobs:
  - name: baekjoon
    queries:
      - {id: "1891", op: move, quadrant: 341, dx: 2, dy: 1, expect: 424}
      - {id: 1074-1, op: zorder, depth: 2, row: 3, col: 1, expect: 11}
      - {id: 1074-2, op: zorder, depth: 3, row: 7, col: 7, expect: 63}
      - {id: 1074-3, op: zorder, depth: 1, row: 0, col: 0, expect: 0}
      - {id: 1074-4, op: zorder, depth: 4, row: 7, col: 7, expect: 63}
      - {id: 1074-5, op: zorder, depth: 10, row: 511, col: 511, expect: 262143}
      - {id: 1074-6, op: zorder, depth: 10, row: 512, col: 512, expect: 786432}

  - name: cases from other tools' bug reports
    queries:
      # microsoft/GlobalMLBuildingFootprints
      - {quadkey: 021322000, expect: 021322000}
      - {op: parent, quadkey: 30100133130, to_depth: 9, expect: 301001331}
      # mapbox/mercantile
      - {op: cover, west: -180, south: -90, east: 180, north: 90, depth: 1, expect: [0, 1, 2, 3]}
      - {op: cover, west: 175, south: 5, east: -175, north: 10, depth: 2, expect: [02, 13]}
      - {lon: 11.25, lat: 0, depth: 5, to: tile, expect: 5/17/16}
      - {tile: 0/10/0, expect: error}
      # mapbox/tile-cover
      - {lon: 180, lat: -17, depth: 4, to: tile, expect: 4/15/8}
      # muety/pyquadkey2
      - {lon: 999, lat: 999, depth: 5, expect: error}
      # simonw/datasette-tiles
      - {tile: 4/8/6, to: tms, expect: 4/8/9}
