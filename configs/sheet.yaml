# A table with a column op is a sheet: each row is a query with its own operation.
# With none of these keys, `quadbatch sheet.csv` is enough.
input: ../samples/sheet.csv
baseline: ../samples/sheet.expected.csv # for --check
# keep: [case, op] # result, status and message follow
on_error: continue # or skip, or stop
# output: answers.csv
# spreadsheet: true # keeps long quadrants whole in Excel and LibreOffice
