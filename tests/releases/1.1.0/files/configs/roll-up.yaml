# Measurements in an area, as a map and a GeoJSON file of mean speeds, and as totals.
# Needs: yajl
jobs:
  - op: filter
    input: ../samples/speeds.csv
    region: ../samples/service_area.geojson
    output: served.csv
  - op: count
    name: Mean speed
    input: served.csv
    depth: 8
    weight: tests
    mean: [kbps]
    output: speeds.geojson
    plot: speeds.svg
    color: kbps_mean
    outline: ../samples/service_area.geojson
  - {op: count, input: served.csv, depth: 5, to: tile, weight: tests, mean: [kbps]}
