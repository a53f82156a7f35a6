#!/usr/bin/env bash
# Reading JSON Lines, JSON, plain lines and tiles inside text.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# json 'LINE|LINE...' ARGUMENT...: writes t.json and runs on it.
json() {
    need_library yajl
    tr '|' '\n' <<<"$1" >t.json
    run "${@:2}" t.json
}

test_each_layout_of_json_gives_the_same_rows() {
    a='{"id": "a", "quadrant": 341}' b='{"quadrant": "4", "id": "b"}'
    for text in "$a|$b" "$a||$b|" "[$a, $b]" "[|$a,|$b|]" "${a//, /,|}|${b//, /,|}" "$a$b" \
        $'\xef\xbb\xbf'"$a"$'\r|'"$b"$'\r' $'\x1e'"$a|"$'\x1e'"$b"; do
        json "$text" zorder -q
        gives id,quadrant,zorder a,341,45 b,4,3
    done
}

test_values_pass_through_as_they_were() {
    row='"n":1.50,"big":340282366920938463463374607431768211455,"s":"a\"\\\n","o":{"a":[1,null]},"t":true,"z0":null'
    json "{${row//,\"/, \"}, \"quadrant\": 4}" zorder --format jsonl
    gives "{$row,\"quadrant\":4,\"zorder\":\"3\"}"
    json '{"o": {"a": [1, 2]}, "s": "\u00e9", "z0": null, "quadrant": 4}' zorder
    gives o,s,z0,quadrant,zorder '"{""a"":[1,2]}",é,,4,3'
}

test_an_absent_key_or_null_is_missing() {
    json '{"id":1,"quadrant":341}|{"id":2}|{"id":3,"quadrant":null}' zorder --status -q
    gives id,quadrant,zorder,status 1,341,45,ok 2,,,missing 3,,,missing
}

test_mercantiles_arrays_are_tiles() {
    json '[262, 170, 9]|[263, 170, 9]' convert --to quadkey
    gives x,y,z,quadkey 262,170,9,120202130 263,170,9,120202131
}

test_a_broken_line_is_a_row_error_and_the_next_is_read() {
    json '{"quadrant":1}|{"quadrant":2|{"quadrant":4}|7|{"quadrant":1,"quadrant":2}' zorder --rejects r.csv
    exits 1
    holds out quadrant,zorder 1,1 , 4,3 , 1,
    says t.json:2: t.json:4: t.json:5: twice
    has r.csv '{""quadrant"":2'
}

test_a_broken_array_or_deep_nesting_leaves_the_old_output() {
    echo old >o.csv
    json '[{"quadrant":1},|{"quadrant":2}' zorder -o o.csv
    refuses t.json
    json '[{"quadrant":1},|{"quadrant":2,,}]' zorder -o o.csv
    refuses t.json:2:
    json "{\"quadrant\":1}|{\"quadrant\":1,\"a\":$(repeat 64 '[')$(repeat 64 ']')}" zorder -o o.csv
    refuses t.json:2: 64
    holds o.csv old
}

late='{"quadrant":1}|{"quadrant":4,"note":"a"}|{"quadrant":4,"note":"b"}'

test_a_late_key_passes_through_to_json() {
    json "$late" zorder --format jsonl
    gives '{"quadrant":1,"zorder":"1"}' '{"quadrant":4,"zorder":"3","note":"a"}' \
        '{"quadrant":4,"zorder":"3","note":"b"}'
}

# A column's text takes the writer's fast path, and a late key's the plain one.
test_text_is_written_alike_in_a_column_and_under_a_late_key() {
    need_library yajl
    for odd in '' '\"' "\\\\" '\n' '\u001f' é '~'; do
        for size in $(seq 0 33); do
            printf '{"quadrant":1,"t":"%*s%s"}\n' "$size" '' "$odd" "$size" '' "${odd}x"
        done
    done >rows
    run zorder --format jsonl rows
    sed 's/,"zorder":"1"//' out | same - rows
    { echo '{"quadrant":1}' && cat rows; } | run zorder --format jsonl
    sed '1d; s/,"zorder":"1"//' out | same - rows
}

test_a_late_key_with_a_results_name_gets_one_of_its_own() {
    json '{"quadrant":1}|{"quadrant":4,"zorder":"a","zorder_input":"b"}' zorder --format jsonl
    has out '{"quadrant":4,"zorder":"3","zorder_input_input":"a","zorder_input":"b"}'
}

test_a_late_key_gets_one_warning_in_csv_unless_keep_settles_it() {
    json "$late" zorder
    exits 0
    equal "$(wc -l <err)" 1
    says t.json:2: "'note'" --keep
    json "$late" zorder --keep note
    gives note,zorder ,1 a,3 b,3
    json "$late" zorder --keep quadrant
    gives quadrant,zorder 1,1 4,3 4,3
}

test_the_warning_names_the_first_line_on_any_threads() {
    need_library yajl
    { yes '{"quadrant":1}' | head -n 70000 && yes '{"quadrant":1,"a":1}' | head -n 70000; } >t.json
    run zorder -j 4 t.json
    equal "$(cut -d ' ' -f 2 err)" t.json:70001:
}

test_a_late_key_that_would_have_been_read_is_a_row_error() {
    json '{"quadrant":2}|{"quadrant":2,"dx":1}' move -q --dy 0 --format jsonl
    exits 1
    says t.json:2: '--column dx=dx'
    run move -q --column dx=dx --dy 0 --keep '' t.json
    gives quadrant '""' 1
    json '{"quadrant":1}|{"quadrant":4,"expect":3}' zorder -q
    exits 1
    run zorder --check --column expect=expect t.json
    exits 0
}

test_a_late_key_that_a_baseline_leaves_out_gets_a_warning() {
    json "$late" zorder --format jsonl --update-baseline --baseline b.csv
    says t.json:2: "'note'" baseline
}

test_a_late_key_that_is_only_ever_null_is_no_misspelling() {
    json '{"quadrant":1}|{"quadrant":1,"v":null}' count --sum v
    gives quadrant,count,v_sum 1,2,
}

test_a_key_that_no_row_has_is_refused() {
    echo old >o.csv
    json '{"name":"a","quadrant":1}' zorder --keep nmae -o o.csv
    refuses "'nmae'" "did you mean 'name'"
    holds o.csv old
}

test_later_files_may_order_their_keys_in_another_way() {
    echo '[{"quadrant": 4, "id": "b"}]' >b.json
    echo '[]' >none.json
    echo '{"tile": "1/0/0"}' >other.json
    json '{"id":"a","quadrant":1}' zorder none.json b.json none.json
    gives quadrant,id,zorder 4,b,3 1,a,1
    run zorder t.json other.json
    exits 2
    says other.json 'a job of its own'
}

test_no_header_leaves_the_keys_their_names() {
    json '{"id":1,"quadrant":4}' zorder --no-header --from quadrant --format jsonl
    gives '{"id":1,"quadrant":4,"zorder":"3"}'
    run zorder --no-header --from quadrant --keep id t.json
    gives 1,3
}

test_no_rows_is_no_error() {
    json '[]' zorder --format json
    gives '[' ']'
    json '' move --input-format jsonl --format jsonl
    gives_nothing
    json '[]' convert --depth 2 -o none.jsonl
    run count --depth 2 none.jsonl
    gives quadkey,count
}

test_a_job_file_is_not_a_table() {
    json '{"queries": [{"quadrant": 1}]}' zorder
    refuses 'job file' 'quadbatch FILE'
    json '{"rows": [{"quadrant": 1}]}' zorder
    refuses 'jq -c'
}

test_queries_that_are_run_as_a_table_get_a_warning() {
    json '{"op":"zorder","quadrant":341}|{"op":"parent","quadrant":341}' zorder
    says t.json:1: "'op'" 'quadbatch FILE'
    run t.json
    has out ,45,ok ,34,ok
}

test_csv_that_starts_with_a_bracket_is_csv() {
    table '[a],quadrant [1],4' zorder
    gives '[a],quadrant,zorder' '[1],4,3'
    table '{"a":1};4 {"a":2};1' zorder --no-header --column quadrant=2 --keep ''
    gives 3 1
}

test_a_coprocess_gets_each_answer_before_it_asks_again() {
    need_library yajl
    coproc quadbatch zorder --keep '' --format jsonl
    for pair in 341:45 4:3 1:1; do
        echo "{\"quadrant\": ${pair%:*}}" >&"${COPROC[1]}"
        read -r -t 60 answer <&"${COPROC[0]}"
        equal "$answer" "{\"zorder\":\"${pair#*:}\"}"
    done
}

test_a_long_json_table_takes_16_mib() {
    need_library yajl
    yes '{"id":12345,"lon":-122.3321,"lat":47.6062}' | head -n 1000000 |
        peaks_below 16 convert --depth 18 --format jsonl
    holds out 1000000
}

test_a_line_is_one_field_whatever_it_holds() {
    lines '1.2.3.4 - "GET /osm/3/3/6.png?a=1,2 HTTP/1.1" 200' '"GET /robots.txt' '/osm/13/3/61' >t.log
    run convert --input-format lines --pattern '/osm/{z}/{x}/{y}' --keep '' t.log
    exits 1
    holds out tile 3/3/6 '""' 13/3/61
    says t.log:2: robots
    lines 231 0 | run convert --input-format lines --from quadkey --to tile
    gives line,tile 231,3/3/6 0,1/0/0
    run convert --input-format lines --from grid t.log
    refuses 'one field' --no-header
}

test_a_pattern_finds_the_tile_in_a_column() {
    table 'task,n 3-3-6,a' convert --to quadkey --column tile=task --pattern '{z}-{x}-{y}'
    gives task,n,quadkey 3-3-6,a,231
}

test_an_input_format_must_be_known_and_suit_the_settings() {
    table 'quadrant 1' zorder --input-format xml
    refuses "'xml'" jsonl
    table 'quadrant 1' zorder --input-format jsonl --delimiter ';'
    refuses 'delimiter is for CSV'
}

test_a_build_without_yajl_says_so() {
    ! built_with yajl || skip "built with yajl"
    echo '{"quadrant": 1}' | run zorder
    refuses yajl
}

run_tests
