# The tiles in a web server's log, as JSON Lines with the URL of each one's parent.
input: ../samples/requests.log
input_format: lines # the other formats are known by their content
pattern: /osm/{z}/{x}/{y}
on_error: skip # lines with no tile
op: parent
template: https://tiles.example/{z}/{x}/{y}.png
to: [path, quadkey]
keep: []
format: jsonl
# output: parents.geojson.gz # without `format`, the name chooses the format and the compression
