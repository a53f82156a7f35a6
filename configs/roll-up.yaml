# The mean speeds that were measured in an area, as a table and a map.
# Needs: yajl
name: Mean speed
input: ../samples/speeds.csv
op: filter
region: ../samples/service_area.geojson
then:
  - {op: count, depth: 8, weight: tests, mean: [kbps]}
plot: speeds.svg
color: kbps_mean
outline: ../samples/service_area.geojson
