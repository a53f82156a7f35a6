# Tables that are not CSV. The lookups are Baekjoon 1074's, and Bing's guide has the tile 3/3/5 as 213.
# Needs: yajl
jobs:
  - {name: JSON Lines, input: lookups.jsonl, op: zorder}
  - name: a log
    input: requests.log
    input_format: lines
    pattern: /osm/{z}/{x}/{y}
    op: count
    to: quadkey
    baseline: requests.expected.csv
  - name: a template
    template: '{z}/{x}/{y}.png?q={q}'
    queries:
      - {quadkey: "213", expect: '3/3/5.png?q=213'}
