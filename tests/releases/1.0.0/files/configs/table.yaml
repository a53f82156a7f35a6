# Every row of a table is a query. Paths are relative to this file.
input: ../samples/points.csv
columns: {lon: lon, lat: lat} # key: header; only needed where they differ
depth: 12
to: [quadkey, tile]
keep: [id]
on_error: continue # or skip, or stop
# output: keyed.csv
# rejects: bad_rows.csv
