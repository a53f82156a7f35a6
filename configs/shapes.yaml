# Shapes and a region: a polygon's tiles, a zone's size at each depth, and each point's zone.
# Needs: yajl
jobs:
  - name: polygon
    keep: [op, result]
    depth: 7
    to: tile
    queries:
      - {op: cover, shape: "POLYGON((4.1 45.2, 9.3 45.2, 5.4 49.7, 4.1 45.2))"}
      - {op: enclose, shape: "POLYGON((4.1 45.2, 9.3 45.2, 5.4 49.7, 4.1 45.2))"}
  - name: size
    op: size
    region: ../samples/zones.geojson
    where: {name: Hook}
    depth: 4-8
  - name: zones
    op: locate
    region: ../samples/zones.geojson
    properties: [name]
    input: ../samples/speeds.csv
