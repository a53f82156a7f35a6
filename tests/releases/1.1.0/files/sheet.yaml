spreadsheet: true
output: sheet.csv
keep: [id, tile, result]
queries:
  - {id: =home, tile: 4/3/6, to: quadkey}
