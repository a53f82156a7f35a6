# Each cell is moved, and then its Z-order index is looked up.
input: steps.csv
op: move
then: [zorder]
baseline: steps.expected.csv
