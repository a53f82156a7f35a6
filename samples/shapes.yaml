# The zones and the track are made up. The answers are from GEOS, through Shapely.
# Needs: yajl
region: zones.geojson
jobs:
  - name: rules
    where: {name: Hook}
    op: cover
    depth: 4
    queries:
      - {rule: overlap, expect: 1202 1203 1210 1211 1212 1213 1220 1221 1230 1231}
      - {rule: center, expect: 1202 1203 1210 1211 1212 1213}
      - {op: size, depth: 4-8, expect: [4 10, 5 32, 6 86, 7 267, 8 979]}
      - {op: enclose, expect: "12"}
      - depth: 8
        rule: inside
        shape: POLYGON((4.1 45.2, 9.3 45.2, 5.4 49.7, 4.1 45.2))
        expect: "12022120"
  - name: zones
    op: locate
    input: points.csv
    keep: [id]
    baseline: zones.expected.csv
