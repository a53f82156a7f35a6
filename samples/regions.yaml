# Written by `make samples` from the reference in tests/support.
queries:
  - {op: cover, depth: 2, row_min: 0, col_min: 1, row_max: 1, col_max: 1, expect: "01 03"}
  - {op: ranges, depth: 2, row_min: 0, col_min: 1, row_max: 1, col_max: 1, expect: [1 1, 3 3]}
  - {op: cover, depth: 2, row_min: 2, col_min: 2, row_max: 3, col_max: 3, compact: true, expect: "3"}
  - {op: ranges, depth: 2, row_min: 2, col_min: 2, row_max: 3, col_max: 3, expect: [12 15]}
  - {op: cover, depth: 2, row_min: 0, col_min: 3, row_max: 1, col_max: 3, compact: true, expect: "11 13"}
  - {op: ranges, depth: 2, row_min: 0, col_min: 3, row_max: 1, col_max: 3, expect: [5 5, 7 7]}
  - {op: cover, depth: 3, row_min: 2, col_min: 1, row_max: 7, col_max: 5, expect: "021 023 030 031 032 033 120 121 122 123 201 203 210 211 212 213 221 223 230 231 232 233 300 301 302 303 320 321 322 323"}
  - {op: ranges, depth: 3, row_min: 2, col_min: 1, row_max: 7, col_max: 5, expect: [9 9, 11 15, 24 27, 33 33, 35 39, 41 41, 43 51, 56 59]}
  - {op: cover, depth: 3, row_min: 0, col_min: 5, row_max: 6, col_max: 7, compact: true, expect: "101 103 11 121 123 13 301 303 31 321 330 331"}
  - {op: ranges, depth: 3, row_min: 0, col_min: 5, row_max: 6, col_max: 7, expect: [17 17, 19 23, 25 25, 27 31, 49 49, 51 55, 57 57, 60 61]}
  - {op: cover, depth: 3, row_min: 4, col_min: 1, row_max: 7, col_max: 1, compact: true, expect: "201 203 221 223"}
  - {op: ranges, depth: 3, row_min: 4, col_min: 1, row_max: 7, col_max: 1, expect: [33 33, 35 35, 41 41, 43 43]}
  - {op: cover, depth: 4, row_min: 0, col_min: 12, row_max: 6, col_max: 14, expect: "1100 1101 1102 1103 1110 1112 1120 1121 1122 1123 1130 1132 1300 1301 1302 1303 1310 1312 1320 1321 1330"}
  - {op: ranges, depth: 4, row_min: 0, col_min: 12, row_max: 6, col_max: 14, expect: [80 84, 86 86, 88 92, 94 94, 112 116, 118 118, 120 121, 124 124]}
  - {op: cover, depth: 4, row_min: 7, col_min: 2, row_max: 14, col_max: 5, compact: true, expect: "0232 0233 0322 0323 201 203 210 212 221 2230 2231 230 2320 2321"}
  - {op: ranges, depth: 4, row_min: 7, col_min: 2, row_max: 14, col_max: 5, expect: [46 47, 58 59, 132 135, 140 147, 152 155, 164 167, 172 173, 176 179, 184 185]}
  - {op: cover, depth: 4, row_min: 2, col_min: 5, row_max: 12, col_max: 9, compact: true, expect: "0121 0123 013 0301 0303 031 0321 0323 033 102 120 122 2101 2103 211 2121 2123 213 2301 2310 2311 300 302 3200 3201"}
  - {op: ranges, depth: 4, row_min: 2, col_min: 5, row_max: 12, col_max: 9, expect: [25 25, 27 31, 49 49, 51 55, 57 57, 59 63, 72 75, 96 99, 104 107, 145 145, 147 151, 153 153, 155 159, 177 177, 180 181, 192 195, 200 203, 224 225]}
