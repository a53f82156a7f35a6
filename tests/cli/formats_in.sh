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
        $'\xef\xbb\xbf'"$a"$'\r|'"$b"$'\r' $'\x1e'"$a|"$'\x1e'"$b" \
        "$a|"$'\xef\xbb\xbf'"$b" "[$a]|"$'\xef\xbb\xbf'"[$b]" "$a|${b//, /,|}"; do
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

test_a_files_columns_are_the_keys_of_all_its_rows() {
    json "$late" zorder
    gives quadrant,note,zorder 1,,1 4,a,3 4,b,3
    run zorder <t.json
    gives quadrant,note,zorder 1,,1 4,a,3 4,b,3
    echo '[{"more": 7, "quadrant": 1}]' >b.json
    run zorder t.json b.json
    gives quadrant,note,more,zorder 1,,,1 4,a,,3 4,b,,3 1,,7,1
    run zorder --format jsonl --update-baseline --baseline b.csv t.json
    has b.csv quadrant,note,zorder 4,b,3
}

test_late_keys_come_in_the_files_order_on_any_threads() {
    need_library yajl
    for key in d c b a; do yes "{\"quadrant\":1,\"$key\":1}" | head -n 20000; done >t.json
    run zorder -j 4 t.json
    uniq out >rows
    holds rows quadrant,d,c,b,a,zorder 1,1,,,,1 1,,1,,,1 1,,,1,,1 1,,,,1,1
}

test_a_late_key_from_a_pipe_to_csv_needs_keep() {
    need_library yajl
    tr '|' '\n' <<<"$late" | run zorder
    exits 2
    says 'standard input:2:' "'note'" --keep
    tr '|' '\n' <<<"$late" | run zorder --keep quadrant,note
    gives quadrant,note,zorder 1,,1 4,a,3 4,b,3
}

test_sparse_keys_cost_only_where_they_are_written() {
    need_library yajl
    seq 100000 | awk '{ printf "{\"quadrant\":1,\"k%d\":1}\n", $1 % 2000 }' >t.json
    peaks_below 16 zorder --format jsonl t.json
    holds out 100000
    head -n 10000 t.json >part.json
    peaks_below 32 zorder part.json
    holds out 10001
    seq 70000 | awk '{ printf "{\"quadrant\":1,\"k%d\":1}\n", $1 }' >t.json
    run zorder t.json
    refuses 65,534 --keep
}

test_keys_match_in_any_case() {
    echo '{"quadkey":"0","V":5}' >1.jsonl
    json '{"QuadKey":"0","v":7}|{"quadkey":"0","v":1,"\u0061":[]}' count --sum v 1.jsonl
    gives quadkey,count,V_sum 0,3,13
    json '{"quadrant":1,"a":1}|{"quadrant":1,"A":2,"a":3}|{"quadrant":1,"b":4}|{"quadrant":1,"B":5}' zorder
    gives quadrant,a,A,b,zorder 1,1,,,1 1,3,2,,1 1,,,4,1 1,,,5,1
}

test_a_regions_late_key_matches_in_any_case() {
    start='{"type":"Feature","geometry":{"type":"Point","coordinates":[10,50]},"properties":'
    json "$start{}}|$start{\"NAME\":\"a\"}}" cover --depth 3 --where name=a --region
    gives 120
}

test_a_files_first_row_may_lack_what_the_job_reads() {
    json '{"id":1}|{"id":2,"lon":10,"lat":50}' convert -q --depth 5 --keep id
    gives id,quadkey 1, 2,12020
    json '{"quadrant":2}|{"quadrant":2,"dx":1,"dy":0}' move -q --keep ''
    gives quadrant '""' 1
}

test_a_late_count_or_op_is_not_passed_over() {
    json '{"quadkey":"0"}|{"quadkey":"0","Count":5}' count --no-output-header
    refuses t.json:2: '--weight count' --no-weight
    run filter --bbox=-90,0,0,40 t.json 'then' count --no-output-header
    refuses t.json:2: --no-weight
    run count --no-weight t.json
    gives quadkey,count 0,2
    json '{"quadkey":"01"}|{"quadkey":"12","op":"parent"}|{"quadkey":"23","op":"zorder"}' \
        parent --format lines
    exits 1
    holds out 0 1 ''
    says t.json:3: 'op is zorder'
}

test_a_late_expect_is_read_or_is_a_row_error() {
    json '{"quadrant":1}|{"quadrant":4,"expect":3}' zorder --check
    exits 0
    run zorder -q --format jsonl t.json
    exits 1
    says t.json:2: '--column expect=expect'
    run zorder --check --format jsonl --column expect=expect t.json
    exits 0
}

test_an_object_with_lon_and_lat_is_a_row() {
    json '{"coordinates":[50,10],"type":"point","name":"Cafe","Lon":10,"lat":50}' convert --depth 5
    gives coordinates,type,name,Lon,lat,quadkey '"[50,10]",point,Cafe,10,50,12020'
    json '{"jobs":[{"a":1}],"lon":10,"lat":50}' convert --depth 5 --keep ''
    gives quadkey 12020
}

test_a_separator_starts_a_record_after_one_that_was_cut_short() {
    point='{"type":"Point","coordinates":[10,50]}'
    for start in '{"type":"Point","coord' '{"type":"Point","coordinates":[|1,'; do
        json $'\x1e'"$start"$'\x1e'"$point" cover --depth 3
        exits 1
        holds out quadkey '""' 120
    done
    json $'\x1e{"quadrant":1}|\x1e{"quadr\x1e{"quadrant":4}' zorder
    exits 1
    holds out quadrant,zorder 1,1 , 4,3
}

test_a_geometry_collection_may_have_a_part_on_each_line() {
    polygon='{"type":"Polygon","coordinates":[[[4,45],[9,45],[5,50],[4,45]]]}'
    json "{\"type\":\"GeometryCollection\", \"geometries\": [|$polygon,|$polygon|]}" size --depth 8
    gives depth,cells 8,22
}

test_wkt_may_have_any_layout() {
    need_library geos
    for text in 'POLYGON|((1 1,2 1,2 2,1 1))' 'SRID=4326;|POLYGON||Z|(|(1 1 0,2 1 0,2 2 0,1 1 0)|)' \
        'GEOMETRYCOLLECTION|(POINT|EMPTY,|POLYGON|((1 1,2 1,2 2,1 1)))' \
        'MULTIPOINT(EMPTY,(1 1))' 'MULTIPOLYGON|(|EMPTY,|((1 1,2 1,2 2,1 1)))'; do
        tr '|' '\n' <<<"$text|$text" | run cover --depth 3 --to zorder
        gives zorder 26 26
    done
}

test_geojson_in_javascript_is_refused_with_the_way_out() {
    json 'var areas = {"type":"Point","coordinates":[10,50]};' cover --depth 3
    refuses GeoJSON JavaScript
    advice=$(sed 's/.*first: //; s/ FILE.*/ t.json/' err)
    eval "$advice" | run cover --depth 3
    gives quadkey 120
}

features=('{"type":"Feature","id":7,"geometry":{"type":"Point","coordinates":[10.0,50,312.5]},"properties":{"name":"a"}}'
    '{"bbox":[11,51,11,51],"properties":{"NAME":"b","ele":2},"type":"Feature","geometry":{"type":"Point","coordinates":[11,51]}}')
box=(--west 0 --south 40 --east 30 --north 60)

test_filter_writes_a_feature_whole() {
    json "${features[0]//,/, }|${features[1]}" filter "${box[@]}" -o o.geojsonl
    gives_nothing
    holds o.geojsonl "${features[@]}"
    run filter "${box[@]}" o.geojsonl
    gives name,id,ele,geometry 'a,7,,POINT Z (10.0 50 312.5)' 'b,,2,POINT(11 51)'
    run filter "${box[@]}" --keep id,geometry --format jsonl o.geojsonl
    has out '{"id":7,"geometry":{"type":"Point","coordinates":[10.0,50,312.5]}}'
}

test_locate_adds_to_a_features_properties() {
    lines quadkey,name 1,east >r.csv
    point='{"type":"Point","coordinates":[10,50,3]}'
    json "${features[0]}|$point|{\"type\":\"Feature\",\"geometry\":$point}" locate --region r.csv --format geojsonl
    added="{\"type\":\"Feature\",\"geometry\":$point,\"properties\":{\"new_name\":\"east\"}}"
    gives "${features[0]%??},\"new_name\":\"east\"}}" "$added" "$added"
}

test_a_features_id_is_a_column_that_gives_way_to_a_property() {
    json "${features[0]}" convert --depth 3
    gives name,id,quadkey a,7,120
    json "${features[0]/name/id}" convert --depth 3
    gives id,feature_id,quadkey a,7,120
}

test_polygons_with_a_cell_among_their_properties_are_read_by_it() {
    start='{"type":"Feature","properties":{"quadkey":"1"},"geometry":'
    square='[[[0,0],[180,0],[180,85.0511287798066],[0,85.0511287798066],[0,0]]]'
    json "$start{\"type\":\"Polygon\",\"coordinates\":$square}}" filter "${box[@]}"
    gives quadkey,geometry '1,"POLYGON((0 0,180 0,180 85.0511287798066,0 85.0511287798066,0 0))"'
    json "$start"'{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[]},{"type":"MultiPoint","coordinates":[[1,2],[3,4]]}]}}' \
        filter "${box[@]}" --from quadkey
    gives quadkey,geometry '1,"GEOMETRYCOLLECTION(POINT EMPTY,MULTIPOINT(1 2,3 4))"'
}

test_json_above_a_csv_table_is_its_title() {
    lines '{"source":"x"}' quadrant 4 | run zorder -q
    gives quadrant,zorder 4,3
}

test_a_late_key_that_is_only_ever_null_is_no_misspelling() {
    json '{"quadrant":1}|{"quadrant":1,"v":null}' count --sum v
    gives quadrant,count,v_sum 1,2,
}

test_no_weight_names_no_key() {
    json '{"quadrant":1,"count":5}' count --no-weight
    gives quadrant,count 1,1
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

test_queries_that_are_run_as_a_table_are_row_errors() {
    json '{"op":"zorder","quadrant":341}|{"op":"parent","quadrant":341}' zorder
    exits 1
    says t.json:2: "op is parent"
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
