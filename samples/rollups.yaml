# Roll-ups of speeds.csv. The baseline was worked out apart from quadbatch, with exact fractions.
input: speeds.csv
depth: 8
op: count
to_depth: 5-7
weight: tests
sum: [tests]
mean: [kbps]
min: [kbps]
max: [kbps]
baseline: speeds.expected.csv
