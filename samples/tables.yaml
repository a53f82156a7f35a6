# Each table, against the CSV that it should give.
jobs:
  - {name: moves, input: moves.csv, op: move, baseline: moves.expected.csv}
  - {name: lookups, input: lookups.csv, op: zorder, baseline: lookups.expected.csv}
  - {name: bad rows, input: bad_rows.csv, op: move, status: true, baseline: bad_rows.expected.csv}
  - {name: points, input: points.csv, depth: 12, baseline: points.expected.csv}
  - {name: counts, input: points.csv, op: count, depth: 3, baseline: counts.expected.csv}
  - {name: compact, input: points.csv, op: compact, depth: 3, baseline: compact.expected.csv}
