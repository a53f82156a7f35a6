#!/usr/bin/env bash
# Sheets, and the empty values that they share with every list.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

HEAD=who,op,quadrant,dx,dy,depth,row,col,expect
ANN=Ann,move,341,2,1,,,,424
BO=Bo,zorder,,,,2,3,1,11

is_answered() {
    gives "$HEAD,result,status,message" "$ANN,424,ok," "$BO,11,ok,"
}

# answers QUERY...: runs a list, and leaves each result and status in out.
answers() {
    lines "${@/#/- }" | run - --keep result,status --no-output-header
}

test_the_same_queries_get_the_same_answers_in_every_form() {
    need python3
    python3 "$SOURCE_DIR/tests/support/mixed_queries.py" 10000
    for file in q.yaml q.json q.jsonl q.csv; do
        run $file --keep id,result,status --no-output-header -j 3
        exits 1
        same out wanted
    done
    for kernel in $(kernels); do
        run q.csv --kernel "$kernel" -j 3
        sed 1d out | cut -d , -f 1,10,11 | same - wanted
    done
    # A plot takes every row the plain way.
    mv out fast
    run q.csv --plot p.svg
    same out fast
    run q.csv --keep message
    mv out of_sheet
    run q.yaml --keep message
    same out of_sheet
}

test_a_sheet_is_known_by_its_name_its_header_or_its_format() {
    lines $HEAD $ANN $BO | tee s.csv >cases
    tr , '\t' <s.csv >s.tsv
    { printf '\xef\xbb\xbfMy cases\r\n' && sed 's/,/;/g; s/$/\r/' s.csv; } >titled.csv
    for file in s.csv cases s.tsv titled.csv; do
        run -q $file
        is_answered
    done
    run - <s.csv
    refuses '--input-format csv'
    run --input-format csv - <s.csv
    is_answered
    run --input-format csv <(cat s.csv)
    is_answered
    run /dev/.."$PWD"/s.csv # as a file in /dev/shm is named
    is_answered
    job 'input: s.csv'
    is_answered
    lines $HEAD $ANN >a.csv
    lines $HEAD $BO >b.csv
    run a.csv b.csv
    is_answered
    need_library isal
    gzip s.csv
    run s.csv.gz
    is_answered
}

test_a_table_with_no_op_is_no_sheet_and_a_job_with_one_has_none() {
    table 'tile 3/3/6'
    refuses 'no column op' 'quadbatch OP FILE'
    job 'input: t.csv' 'to: quadkey'
    gives tile,quadkey 3/3/6,231
    job 'input: t.csv' 'dx: 1'
    refuses 'job.yaml:2' 'convert has no use for dx'
    table 'op,tile insert,3/3/6' --op convert --to quadkey
    gives op,tile,quadkey insert,3/3/6,231
    job 'input: t.csv' 'then: count'
    refuses 'whole table' 'is a sheet'
}

test_bad_rows_are_named_by_their_lines() {
    lines Cases $HEAD '"A' 'nn",move,341,2,1,,,,' '' Di,move,341,2,,,,, Ed,move Cy,move,1,1,0,,,,4 >s.csv
    run s.csv --rejects r.csv --keep who,result,status
    exits 1
    holds out who,result,status '"A' 'nn",424,ok' Di,,error Ed,,error Cy,-1,mismatch
    says 's.csv:6: dy has no value' 's.csv:7: the row' 's.csv:8: '
    has r.csv 's.csv,6,' '"Di,move,341,2,,,,,"'
    run s.csv --on-error skip --keep result
    holds out result 424 -1
    run s.csv --on-error stop
    exits 2
    says s.csv:6
}

test_a_sheets_output_is_a_sheet() {
    lines $HEAD,result,status,message $ANN,1,error,old "$BO,,," >s.csv
    run s.csv
    is_answered
    quadbatch s.csv --spreadsheet -o again.csv
    run again.csv
    is_answered
    table 'op,tile,status parent,3/3/6,open'
    gives op,tile,status,result,new_status,message parent,3/3/6,open,2/1/3,ok,
}

test_keep_chooses_own_columns_and_answers() {
    table "$HEAD $ANN $BO" --keep who
    gives who,result,status,message Ann,424,ok, Bo,11,ok,
    run t.csv --keep who,result.zorder
    gives who,result.zorder Ann, Bo,11
    run t.csv --keep whom
    refuses "'whom'"
}

test_steps_formats_and_plots_work_on_a_sheet() {
    table 'who,op,quadrant,dx,dy Ann,move,341,2,1 Bo,children,1,,' 'then' zorder --keep who,result
    gives who,result Ann,51 Bo,4 Bo,5 Bo,6 Bo,7
    table "$HEAD $ANN $BO" --format lines --plot p.svg
    gives 424 11
    has p.svg '</svg>'
    run t.csv --format jsonl --keep who,result
    gives '{"who":"Ann","result":"424"}' '{"who":"Bo","result":"11"}'
    printf 'who,op,tile\n\xe9,parent,1/0/0\n' >t.csv
    run t.csv --format jsonl
    exits 1
    says 't.csv:2' UTF-8
}

test_a_sheet_is_checked_by_its_expects_and_its_baseline() {
    table "$HEAD $ANN $BO" --check
    has out '2 rows compared'
    for keep in $HEAD result; do
        quadbatch t.csv --update-baseline --baseline b.csv --keep "$keep" >/dev/null
        run t.csv --check --baseline b.csv --keep "$keep"
        exits 0
        sed -i 's/424,ok/423,ok/; s/^424$/423/' b.csv
        run t.csv --check --baseline b.csv --keep "$keep"
        exits 1
        has out '1 difference' quadrant=341 423
    done
}

test_the_jobs_keys_and_columns_serve_a_sheet() {
    lines op,tile,right move,1/1/0,1 parent,1/1/0, >s.csv
    job 'input: s.csv' 'columns: {dx: right}' 'dy: 0' 'wrap: true' 'keep: [result]'
    gives result 1/0/0 0/0/0
    run s.csv --column dx=right
    exits 1
    says 'dy has no value'
    table 'op;lon;lat;zoom convert;-122,3321;47,6062;12' --keep result
    gives result 021230030220
    table 'op,zoom,depth size,1,1'
    refuses 'more than one column for depth'
}

test_a_second_header_with_other_columns_ends_a_sheet() {
    table 'op,quadrant,dx,dy move,341,2,1 op,quadrant,dy,dx move,341,1,2' --keep result
    exits 2
    holds out result 424
    says t.csv:3 joined
}

test_a_json_table_with_op_is_a_sheet() {
    need_library yajl
    lines '{"who":"Ann","op":"move","quadrant":341,"dx":2,"dy":1}' '{"op":"zorder","depth":2,"row":3,"col":1}' >s.jsonl
    run --input s.jsonl --keep who,result
    gives who,result Ann,424 ,11
    run --input s.jsonl
    gives who,op,quadrant,dx,dy,depth,row,col,result,status,message Ann,move,341,2,1,,,,424,ok, ,zorder,,,,2,3,1,11,ok,
}

test_a_sheet_has_offsets_and_keys_of_many_axes() {
    table 'op,quadrant,target,coords offset,341,424, interleave,,,"100,200,50"' --keep result
    gives result '2 1' 5162080
}

test_quadkeys_that_may_have_lost_zeros_are_refused_as_in_any_table() {
    table 'op,quadkey convert,21230030220 convert,120203023311 convert,3002' --to tile --keep result
    exits 2
    says 'leading zeros' '--depth N --pad' --no-pad
    run t.csv --to tile --keep result --depth 12 --pad
    exits 0
    has out 12/656/1430
    run t.csv --keep result --no-pad
    gives result 21230030220 120203023311 3002
    table 'op,quadkey,depth convert,21230030220,11 convert,120203023311,12 convert,3002,' --keep result
    gives result 21230030220 120203023311 3002
}

test_a_long_sheet_takes_little_memory() {
    { echo $HEAD && yes "$ANN"$'\n'"$BO" | head -n 1000000; } >s.csv
    peaks_below 24 s.csv
    holds out 1000001
}

test_an_empty_value_is_an_absent_key() {
    for empty in null NaN nan .nan '""' '~' ''; do
        answers "{op: zorder, quadrant: $empty, dx: $empty, to: $empty, depth: 2, row: 3, col: 1}"{,,}
        gives 11,ok 11,ok 11,ok
    done
    for empty in '' ' ' null NaN NA '#N/A'; do
        lines op,quadrant,dx,depth,row,col,expect "zorder,$empty,$empty,2,3,1,$empty" >s.csv
        run s.csv --keep result,status
        gives result,status 11,ok
    done
}

test_an_empty_value_is_an_error_where_a_default_would_change_the_answer() {
    job 'tile: 3/3/6' 'wrap: true' 'to_depth: 1' 'keep: [result, status]' queries: \
        '- {op: move, dx: 1, dy: null}' '- {op: move, dx: 1, wrap: null}' '- {op: parent, to_depth: ""}' \
        '- {op: parent, quadkey: null}' '- {op: parent, wrap: null}' '- {op: move, dx: 1, dy: 0}'
    exits 1
    holds out result,status ,error ,error ,error ,error 1/0/1,ok 3/4/6,ok
    says ':6: dy has no value' ':7: wrap has no value' ':8: to_depth has' ':9: quadkey has no value'
}

test_the_root_is_written_as_empty_text_or_with_depth_0() {
    answers '{quadrant: "", to: tile}' '{quadkey: null, depth: 0.0, to: tile}' '{quadrant: null, to: tile}' \
        '{quadrant: "", tile: 1/1/0}' '{op: parent, quadrant: 1, expect: ""}' '{op: parent, quadrant: 11, expect: ""}' \
        '{op: parent, quadrant: 11, expect: null}'
    holds out 0/0/0,ok 0/0/0,ok ,error 1/1/0,ok ,ok 1,mismatch 1,ok
    table 'op,quadrant,depth,to convert,,0,tile convert,,,tile' --keep result,status
    holds out result,status 0/0/0,ok ,error
}

test_keep_names_descriptions_and_x_keys() {
    job queries: '- &a {tile: 1/0/0, description: first, x-who: Ann}' '- {tile: 1/0/0, description: two, x-who: Bo}' \
        '- {tile: 1/0/1, description: three, x-who: Cy}' '- {<<: *a, X-Who: "D, i"}' '- {x-who: Ed, <<: *a}' \
        '- {tile: 1/1/1, x-who: [a, b], description: null}' 'keep: [description, x-who, result]'
    gives description,x-who,result first,Ann,1/0/0 two,Bo,1/0/0 three,Cy,1/0/1 'first,"D, i",1/0/0' first,Ed,1/0/0 ,,1/1/1
}

test_whole_numbers_may_be_hex() {
    answers '{op: zorder, depth: 0x10, row: 0x00FF, col: 0x0f00, expect: 0x0055AAAA}' \
        '{op: move, quadrant: 424, dx: -0x2, dy: -0X1}' '{depth: 64, zorder: 0xE0000000000000000, expect: 0xe0000000000000000}' \
        '{op: zorder, depth: 2, row: 3, col: 1, expect: 0xC}'
    holds out 5614250,ok 341,ok 258254417031933722624,ok 11,mismatch
    table 'depth,row,col 2,0x3,0x1' zorder
    gives depth,row,col,zorder 2,0x3,0x1,11
}

# The box is columns 132 to 135 and rows 89 to 91.
test_a_bbox_in_a_query_or_a_sheet_is_its_four_keys() {
    job 'op: size' 'depth: 8' 'keep: [input, north, result]' queries: \
        '- {bbox: [5.9, 45.8, 10.5, 47.8]}' '- {bbox: "5.9, 45.8, 10.5, 47.8", west: null}'
    gives input,north,result '"bbox=5.9,45.8,10.5,47.8",47.8,8 12' '"bbox=5.9, 45.8, 10.5, 47.8",47.8,8 12'
    answers '{op: size, depth: 8, bbox: [1, 2, 3]}' '{op: size, depth: 8, bbox: [1, 2, 3, 4], east: 3}' '{bbox: 1,2,3,4}'
    holds out ,error ,error ,error
    says 'not four numbers' 'not both' 'in brackets'
    table 'op,depth,bbox,tile size,8,"[5.9,45.8,10.5,47.8]", parent,,,1/0/0 size,8,1,' --keep result,status
    holds out result,status '8 12,ok' 0/0/0,ok ,error
    says 't.csv:4: bbox'
}

test_a_bbox_in_flags_a_job_or_a_step_is_its_four_keys() {
    run size --depth 8 --bbox 0,0,1,1 --bbox 5.9,45.8,10.5,47.8
    gives '8 12'
    job 'bbox: [5.9, 45.8, 10.5, 47.8]' 'keep: [result]' 'queries: [{op: size, depth: 8}]'
    gives result '8 12'
    table 'lon,lat -1,1 9,1' filter --bbox -2,0,2,2
    gives lon,lat -1,1
    run convert --depth 8 --to tile t.csv 'then' filter --bbox -2,0,2,2
    gives lon,lat,tile -1,1,8/127/127
    job 'input: t.csv' 'op: convert' 'depth: 8' 'to: tile' 'then: [{op: filter, bbox: "-2,0,2,2"}]'
    gives lon,lat,tile -1,1,8/127/127
    run size --depth 8 --bbox 1,2,3
    refuses 'not four numbers'
    job 'bbox: [1, 2, 3, 4]' 'west: 0' 'queries: [{op: size, depth: 8}]'
    refuses job.yaml:2 'not both'
}

# More kinds of query than are kept at once, so that moves take over from operations with no cell.
test_a_querys_geometry_does_not_depend_on_the_queries_before_it() {
    local to
    for to in {quadkey,tile,tms,zorder,hilbert,grid,xyz,point},{depth,quadrant,pmtiles,quadbin,area}; do
        lines "- {op: convert, tile: 1/1/0, to: [$to]}"
    done >cells.yaml
    for to in size ranges; do
        lines "- {op: $to, depth: 1, bbox: [1, 2, 3, 4]}"
    done >job.yaml
    lines '- {op: interleave, coords: [1, 2]}' '- {op: deinterleave, zorder: 5}' >>job.yaml
    cat cells.yaml cells.yaml >>job.yaml
    run job.yaml --format geojsonl -j 1
    exits 0
    equal "$(grep -c '"geometry":null' out)" 4
    equal "$(grep -cF '[[[0,0],[180,0],[180,85.0511287798066],[0,85.0511287798066],[0,0]]]' out)" 80
}

test_a_misspelt_column_of_a_sheet_gets_a_hint() {
    table 'op,depth,row,column zorder,2,3,1'
    exits 1
    says "did you mean col for 'column'" '--column col=column'
    run t.csv --column col=column --format lines
    gives 11
    table 'op,depth,row,col,colour zorder,2,3,,red'
    exits 1
    lacks err 'did you mean'
}

test_a_sheets_lists_may_have_brackets_as_json_and_pandas_write_them() {
    lines op,tile,to,zorder,axes "convert,1/1/0,\"['quadkey', 'tms']\",," "deinterleave,,,9,\"['a', 'b']\"" >s.csv
    run s.csv --format lines
    gives '1 1/1/1' '1 2'
    need_library yajl
    lines '{"op":"convert","tile":"1/1/0","to":["quadkey","tms"]}' \
        '{"op":"deinterleave","zorder":9,"axes":["a","b"]}' >s.jsonl
    run --input s.jsonl --format lines
    gives '1 1/1/1' '1 2'
}

test_pandas_json_by_columns_is_refused_with_the_way_to_save_rows() {
    echo '{"op":{"0":"move"},"quadrant":{"0":341},"dx":{"0":2},"dy":{"0":1}}' >q.json
    run q.json
    exits 1
    says "orient='records'"
}

test_a_query_with_no_op_is_told_to_give_one() {
    table 'op,quadrant,dx,dy ,341,2,1 convert,341,2,1 move,341,2,1'
    says 't.csv:2: the query has dx but no op; give it one, such as move' 't.csv:3: convert has no use for dx'
    has out 'move,341,2,1,424,ok,'
    job 'queries: [{quadrant: 341, dx: 2}]'
    says 'the query has dx but no op'
}

test_an_operation_on_a_mixed_sheet_is_told_to_name_none() {
    table 'op,quadrant,dx,dy,depth,row,col move,341,2,1,,, zorder,,,,2,3,1' move
    refuses 'as a sheet, name no operation' '--from quadrant'
    run move t.csv --from quadrant
    says "t.csv:3: the row's op is zorder" 'as a sheet, name no operation and no from'
    run t.csv --keep result
    gives result 424 11
}

test_a_separator_in_a_whole_number_is_told_what_each_mark_reads() {
    table 'op,depth,row,col zorder,10,"1,000",0 zorder,11,"1,234",0'
    says '--decimal . reads it as 1000, and --decimal , reads it as 1' 'as 1234, and --decimal , reads it as a fraction'
    # A row's bits are the odd ones of the index: 1111101000 and 10011010010.
    run t.csv --decimal . --keep result
    gives result $((2#10101010100010000000)) $((2#1000001010001000001000))
    table 'op;quadrant;dx;dy move;341;-1.000;0'
    says '--decimal . reads it as -1, and --decimal , reads it as -1000'
    run zorder --depth 10 --row '1 000' --col 0
    says 'write the digits alone'
    lacks err --decimal
}

test_json_records_with_keys_of_their_own_are_told_how_to_be_a_sheet() {
    need_library yajl
    record='{"name":"Ann","op":"move","quadrant":"341","dx":2,"dy":1}'
    echo "[$record,$record]" >records.json
    lines "$record" "$record" >records.jsonl
    for file in records.json records.jsonl; do
        run $file
        says "the key 'name' is not known" 'as a sheet: --input FILE'
        run $file --input-format json
        refuses 'as a sheet, write --input FILE'
        run --input $file
        gives name,op,quadrant,dx,dy,result,status,message Ann,move,341,2,1,424,ok,{,}
    done
    for text in "{\"queries\":[$record]}" "- $record" '[{name: Ann, quadrant: 1}]' '[{"quadrant":"1","wrpa":true}]'; do
        job "$text"
        says 'is not known'
        lacks err --input
    done
}

test_a_sheets_own_status_column_is_never_replaced() {
    echo old >report.csv
    table 'op,quadkey,result,status,message convert,1,,, convert,2,pass,late,see' -o report.csv
    refuses "t.csv:3: the status 'late'" 'rename the status column'
    holds report.csv old
    run t.csv
    exits 2
    holds out op,quadkey,result,status,message convert,1,1,ok,
    sed -i 1s/status/timing/ t.csv
    run t.csv
    gives op,quadkey,result,timing,message,new_result,status,new_message convert,1,,,,1,ok, convert,2,pass,late,see,2,ok,
    for status_text in ok off-grid mismatch error missing NA ''; do
        table "op,quadkey,result,status,message convert,1,0,$status_text,old"
        gives op,quadkey,result,status,message convert,1,1,ok,
    done
}

run_tests
