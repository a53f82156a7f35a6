#!/usr/bin/env bash
# A report's columns, and output that is meant for a spreadsheet or a terminal.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

bom=$'\xef\xbb\xbf'

test_keep_names_query_keys_and_result_columns() {
    job 'keep: [id, depth, row, col, expect, result.zorder, result.quadrant]' 'depth: 2' queries: \
        '- {op: zorder, row: 3, col: 1, expect: 11}' '- {op: move, depth: 3, quadrant: 341, dx: 2, dy: 1}'
    gives id,depth,row,col,expect,result.zorder,result.quadrant 1,2,3,1,11,11, 2,3,,,,,424
}

test_keep_refuses_a_name_that_no_report_has() {
    job 'keep: [id, reslt]' 'queries: [{quadrant: 1}]'
    refuses "'reslt'" "'result'"
    job 'keep: [result.zordr]' 'queries: [{quadrant: 1}]'
    refuses zordr zorder
}

test_a_spreadsheet_gets_digits_that_it_would_change_as_text() {
    job 'spreadsheet: true' 'keep: [id, result]' queries: \
        '- {id: 서울, quadkey: "0231", to: quadkey}' \
        '- {id: =1+1, quadrant: 3413413413414322, to: quadrant}' \
        '- {id: "007", quadrant: 341, to: tile}' '- {id: 12, op: zorder, quadrant: 341}'
    gives "${bom}id,result" '서울,"=""0231"""' "'=1+1,\"=\"\"3413413413414322\"\"\"" \
        '"=""007""","=""3/3/6"""' 12,45
}

test_what_was_written_for_a_spreadsheet_is_read_back() {
    table 'tile 4/3/6 1/0/0' convert --to quadkey --keep '' --spreadsheet -o sheet.csv
    holds sheet.csv "${bom}quadkey" '"=""0231"""' 0
    run convert --to tile --keep '' sheet.csv
    gives tile 4/3/6 1/0/0
}

test_jobs_that_share_a_spreadsheet_give_it_one_bom() {
    job 'spreadsheet: true' 'output: o.csv' 'keep: [result]' \
        'jobs: [{queries: [{quadrant: 1, to: zorder}]}, {queries: [{quadrant: 4, to: zorder}]}]'
    holds o.csv "${bom}result" 1 3
}

test_a_spreadsheet_is_csv() {
    table 'tile 1/0/0' convert --spreadsheet -o o.jsonl
    refuses 'spreadsheet is for CSV'
}

test_a_terminal_gets_no_escape_codes_from_a_report() {
    need script
    lines 'name: "n\e[2J"' 'queries: [{id: "a\e]0;b\a\x9b", quadrant: 341}, {quadrant: 1}]' >job.yaml
    script -qec 'quadbatch job.yaml' /dev/null >shown
    has shown 'quadrant=341' '[2J'
    for code in $'\e' $'\a' $'\xc2\x9b'; do
        lacks shown "$code"
    done
    run job.yaml
    has out $'a\e]0;b\a'
}

test_a_row_whose_only_field_is_empty_is_quoted() {
    table 'id,quadrant a,341 b,NA c,1' zorder --keep '' -q
    gives zorder 45 '""' 1
}

test_sixty_thousand_columns_can_be_kept() {
    { seq -f c%g 60000 && echo quadrant; } | paste -sd , >t.csv
    { seq 60000 && echo 341; } | paste -sd , >>t.csv
    job 'input: t.csv' 'op: zorder' keep: "$(seq -f '- c%g' 60000 -1 1)"
    exits 0
    equal "$(tail -n 1 out)" "$({ seq 60000 -1 1 && echo 45; } | paste -sd ,)"
}

test_a_terminal_gets_no_escape_codes_from_a_table() {
    need script
    printf 'quadkey,n\e[2J\n1,"a\e]0;b\a\tc\nd\xc2\x9b é"\n9,\e[1m\n' >t.csv
    script -qc 'quadbatch convert --to tile --output-delimiter tab t.csv 2>err' /dev/null | tr -d '\r' >shown
    holds shown $'quadkey\tn\\x1b[2J\ttile' $'1\t"a\\x1b]0;b\\x07\\x09c\\x0ad\\xc2\\x9b é"\t1/1/0' \
        $'9\t\\x1b[1m\t'
    for way in '--format jsonl' '-o o.csv --rejects /dev/stdout'; do
        script -qc "quadbatch convert t.csv $way" /dev/null >shown
        has shown '[1m'
        lacks shown $'\e[1m'
        lacks shown $'\xc2\x9b'
    done
    has o.csv $'a\e]0;b\a'
}

test_a_list_as_lines_is_its_results_alone() {
    job 'format: lines' 'baseline: base.csv' queries: '- {op: move, quadrant: 341, dx: 2, dy: 1}' \
        '- {op: move, quadrant: 1, dx: 1}' '- {quadrant: 9}' '- {quadrant: 341, to: grid}'
    exits 1
    holds out 424 -1 '' '3 6 3'
    run job.yaml --keep status,result
    holds out 'ok 424' 'off-grid -1' 'error ' 'ok 3 6 3'
    run job.yaml --update-baseline
    has base.csv id,op,input,result,status,message
}

test_a_formula_that_was_not_in_a_csv_is_escaped() {
    need_library yajl
    for text in =1+1 =A1 '@SUM(A1)' '+LOG10 (2)' -2+3 "-cmd|' /C calc'!A0" '+Sheet1!A1' '\t=1'; do
        lines "{\"a\":\"$text\",\"quadkey\":\"1\"}" | run convert --to tile --keep a
        gives a,tile "'$(printf %b "$text"),1/1/0"
    done
    for text in @ann '@ann hi!' -x '+43 1 234' '+43 (0)1/234-5' -5 -1e+5 - = a=1; do
        lines "{\"a\":\"$text\",\"quadkey\":\"1\"}" | run convert --to tile --keep a
        gives a,tile "$text,1/1/0"
    done
    lines '{"=n":"=1","quadkey":"1"}' >t.jsonl
    lines '=n,quadkey' '=2,1' >t.csv
    run convert --to tile --keep =n t.jsonl t.csv
    gives "'=n,tile" "'=1,1/1/0" =2,1/1/0
    run children --to-depth 4 --to wkt --keep =n t.csv t.jsonl
    equal "$(cut -d , -f 1 out | uniq | paste -sd ' ')" "=n =2 '=1"
    run convert --to tile --keep =n t.jsonl --no-escape-formulas
    gives '=n,tile' '=1,1/1/0'
    mv out base.csv
    sed -i '1s/.*/a,tile/' base.csv
    sed -i 's/=n/a/' t.jsonl
    run convert --to tile --keep a t.jsonl --check --baseline base.csv
    exits 0
}

test_a_formula_in_plain_lines_is_escaped() {
    lines '=1 3/3/6' | run convert --input-format lines --pattern '{z}/{x}/{y}'
    gives line,tile "'=1 3/3/6,3/3/6"
}

test_a_formula_from_a_region_is_escaped() {
    need_library geos
    lines '=p,q,wkt' '=1,@ann,"POLYGON((0 0,9 0,9 9,0 9,0 0))"' >r.csv
    for flag in --status --no-status; do
        table 'a,lon,lat =2,1,1' locate --region r.csv --properties =p,q --keep a $flag
        equal "$(cut -d , -f 1-3 out | paste -sd ' ')" "a,'=p,q =2,'=1,@ann"
    done
}

test_any_number_of_unknown_keys_are_echoed() {
    job 'keep: [input, status]' queries: "- {row: 3, $(seq -f 'u%g: 1' -s ', ' 3000), row: 2}" \
        '- {op: zorder, depth: 2, row: 3, col: 1}'
    exits 1
    holds out input,status "row=3 $(seq -f 'u%g=1' -s ' ' 3000) row=2,error" 'depth=2 row=3 col=1,ok'
}

test_a_list_under_an_x_key_is_no_value() {
    local query='op: zorder, depth: 2, row: 3, col: 1'
    job 'keep: [x-tags, result]' queries: "- {x-tags: [a, b], $query}" "- {x-tags: c, $query}"
    gives x-tags,result ,11 c,11
}

run_tests
