#!/usr/bin/env bash
# Writing JSON Lines, JSON, GeoJSON, bare lines and paths. Tiles are those of tests/vectors.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_json_has_the_csvs_columns_with_keys_as_strings() {
    table 'id,tile 007,3/3/6 b,NA' convert --to quadkey,zorder,grid --status --format jsonl -q
    gives '{"id":"007","tile":"3/3/6","quadkey":"231","zorder":"45","depth":3,"row":6,"col":3,"status":"ok"}' \
        '{"id":"b","tile":"NA","quadkey":null,"zorder":null,"depth":null,"row":null,"col":null,"status":"missing"}'
}

test_jq_reads_an_index_of_128_bits_whole() {
    need jq
    for format in jsonl json geojson; do
        table "quadrant $(repeat 64 4)" zorder --format $format
        equal "$(jq -r '.. | .zorder? // empty' out)" 340282366920938463463374607431768211455
    done
}

test_users_text_is_escaped() {
    need jq
    text=$'a"b\\c\n\t\x01\x7f é 😀 </script>'
    printf '"k""\\",quadrant\n"%s",1\n' "${text//\"/\"\"}" >t.csv
    for format in jsonl json geojson; do
        run convert --format $format t.csv
        equal "$(jq -r '.. | .["k\"\\"]? // empty' out)" "$text"
    done
}

test_text_that_is_not_utf8_is_a_row_error() {
    need jq
    printf 'name,quadrant\nZ\xfcrich,1\nBern,4\n' >t.csv
    run zorder --format jsonl t.csv
    exits 1
    says t.csv:2: 'not UTF-8' iconv
    equal "$(jq -c .zorder out | xargs)" 'null 3'
    run zorder --format jsonl --keep quadrant t.csv
    exits 0
}

test_a_repeated_name_loses_no_value() {
    table 'a,a,quadrant 1,2,4' zorder --format jsonl
    gives '{"a":"1","a_2":"2","quadrant":"4","zorder":"3"}'
}

test_a_report_in_json() {
    job 'format: jsonl' 'keep: [id, result, status]' 'queries: [{op: move, quadrant: 341, dx: 2, dy: 1}]'
    gives '{"id":"1","result":"424","status":"ok"}'
}

test_the_format_follows_the_outputs_name() {
    for name in o.jsonl o.NDJSON; do
        table 'quadrant 341' zorder -o $name
        holds $name '{"quadrant":"341","zorder":"45"}'
    done
    table 'quadrant 341' zorder -o o.json
    holds o.json '[' '{"quadrant":"341","zorder":"45"}' ']'
    table 'quadrant 341' zorder -o o.json --output-format csv
    holds o.json quadrant,zorder 341,45
}

test_one_query_is_bare_unless_a_format_is_asked_for() {
    run convert --quadrant 341 --to grid --format csv
    gives depth,row,col 3,6,3
    run convert --quadrant 341 --to grid -o o.csv
    gives_nothing
    holds o.csv depth,row,col 3,6,3
    table 'id,quadrant a,341 b,NA c,1' convert --to grid --format lines -q
    gives '3 6 3' '' '1 0 1'
}

test_json_is_whole_for_any_number_of_threads_and_rows() {
    need jq
    { echo depth,zorder && seq -f 9,%g 0 99999; } >t.csv
    run convert --to quadkey -j 1 -o one.json t.csv
    run convert --to quadkey -j 5 -o five.json t.csv
    same one.json five.json
    equal "$(jq length five.json)" 100000
    table quadrant zorder --format json
    equal "$(jq -c . out)" '[]'
}

# summary FILE: GDAL's count and extent.
summary() {
    ogrinfo -so -al "$1" | grep -E '^(Feature Count|Extent)' | xargs
}

test_gdal_opens_geojson() {
    need ogrinfo
    table 'tile 1/1/0 2/1/2 NA 2/1/2' convert --to quadkey -o o.geojson
    equal "$(summary o.geojson)" 'Feature Count: 4 Extent: (-90.000000, -66.513260) - (180.000000, 85.051129)'
    table tile convert -o none.geojson
    equal "$(summary none.geojson)" 'Feature Count: 0'
}

test_jobs_share_one_collection() {
    need ogrinfo
    lines tile 1/1/0 >a.csv
    lines tile >b.csv
    lines tile 1/0/0 1/0/0 >c.csv
    job 'output: o.geojson' 'jobs: [{input: b.csv}, {input: a.csv}, {input: b.csv}, {input: c.csv}]'
    gives_nothing
    equal "$(summary o.geojson)" 'Feature Count: 3 Extent: (-180.000000, 0.000000) - (180.000000, 85.051129)'
}

test_a_feature_is_its_result_counter_clockwise_or_null() {
    need jq
    table "quadrant,dx 2,1 1,1 x,0 $(repeat 33 2),0" move --dy 0 --format geojson
    exits 1
    equal "$(jq -c '[.features[].geometry | .coordinates[0] | if . then map(map(round)) else . end]' out)" \
        '[[[0,0],[180,0],[180,85],[0,85],[0,0]],null,null,null]'
}

test_geojson_has_the_numbers_of_wkt() {
    run children --tile 3/3/6 --to-depth 8 --to wkt
    sed 's/POLYGON((//; s/))//' out >rings
    run children --tile 3/3/6 --to-depth 8 --format geojson
    sed -n 's/.*\[\[\[\(.*\)\]\]\].*/\1/p' out | sed 's/\],\[/;/g; s/,/ /g; s/;/,/g' >corners
    equal "$(wc -l <corners)" 1024
    same rings corners
}

test_a_template_writes_paths() {
    table 'quadkey 231' convert --template 'https://t.example/{z}/{x}/{y}.png?a={-y},{q},{quadrant}&{{b}}'
    gives quadkey,path '231,"https://t.example/3/3/6.png?a=1,231,341&{b}"'
    table 'quadkey 231' convert --template '"\{z}' --to path,tile --format jsonl
    gives '{"quadkey":"231","path":"\"\\3","tile":"3/3/6"}'
}

test_an_unknown_placeholder_leaves_the_old_output() {
    echo old >o.csv
    table 'quadkey 231' convert --template '{z}/{x}/{yy}' -o o.csv
    refuses '{yy}'
    holds o.csv old
    table 'quadkey 231' convert --to path
    refuses template
}

test_a_spreadsheet_gets_no_pair_that_it_would_take_for_a_date() {
    table 'quadrant,note 1,9-12 2,1/2 3,-12 4,2025-01-31' convert --spreadsheet --keep note
    tail -n +2 out | holds - '"=""9-12""",1' '"=""1/2""",2' -12,3 2025-01-31,4
}

run_tests
