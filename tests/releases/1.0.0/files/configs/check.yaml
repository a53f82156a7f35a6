# A regression check: quadbatch --check configs/check.yaml
# After a change that you meant, --update-baseline rewrites the baseline.
input: ../samples/moves.csv
op: move
baseline: ../samples/moves.expected.csv
