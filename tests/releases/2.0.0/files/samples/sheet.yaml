# A sheet of moves and lookups, against the CSV that it should give.
input: sheet.csv
baseline: sheet.expected.csv
