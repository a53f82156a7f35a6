# Each step takes the cell that the one before it gave.
input: ../samples/steps.csv
op: move
then:
  - {op: parent, to_depth: 1}
  - {op: count, to_depth: 1} # how many moves end in each quarter
baseline: ../samples/quarters.expected.csv # for --check
