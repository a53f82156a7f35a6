version: 1
jobs:
  - {name: bad rows, input: samples/bad_rows.csv, op: move, status: true, baseline: samples/bad_rows.expected.csv}
  - {name: points, input: samples/points.csv, depth: 12, baseline: samples/points.expected.csv}
  - {name: counts, input: samples/points.csv, op: count, depth: 3, baseline: samples/counts.expected.csv}
  - {name: compact, input: samples/points.csv, op: compact, depth: 3, baseline: samples/compact.expected.csv}
  - name: report
    baseline: report.good.csv
    queries:
      - &first {op: move, quadrant: 341, dx: 2, dy: 1}
      - {<<: *first, id: "=far, away", dx: 200}
      - {op: children, tile: 2/1/3, to: [quadkey, point]}
      - {quadkey: 231, to: wkt}
      - {quadrant: 301}
  - name: semicolons
    input: places.csv
    output_delimiter: ";"
    depth: 3
    output_header: false
    to: [tile, bounds]
    baseline: places.good.csv
