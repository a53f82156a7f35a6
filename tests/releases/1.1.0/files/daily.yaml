vars: {DAY: 2026-01-31}
input: tiles-${DAY}-*.csv
output: keys-${DAY}.csv
to: quadkey
