#!/usr/bin/env bash
# Values that can be read two ways: decimal marks, rounded keys, lost zeros and the root.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# A count has written its header by the time that its table ends.
refuses_count() {
    exits 2
    equal "$(tail -n +2 out)" ''
    says "$@"
}

# sums_to SUM 'HEADER ROW...' ARGUMENT...
sums_to() {
    table "$2" count --sum v "${@:3}"
    exits 0
    holds err
    equal "$(sed -n '2s/.*,//p' out)" "$1"
}

test_a_mark_that_may_part_thousands_is_refused_until_decimal_is_set() {
    table 'quadkey,v 0,"1,250" 0,950.5' count -q --sum v
    refuses_count t.csv '--decimal .'
    sums_to 2200.5 'quadkey,v 0,"1,250" 0,950.5' --decimal .
    for rows in 'quadkey;v 0;1.250 0;3' 'quadkey|v 0|1.250 0|3,0' 'quadkey|v|w 0|1.250|0,5 0|3|1' \
        'lon|lat|v 10,5|50,5|1.250 10,5|50,5|3'; do
        weight=--no-weight
        [[ $rows != *'|w'* ]] || weight=--weight=w
        table "$rows" count --depth 1 --sum v $weight
        refuses_count 1.250 '--decimal ,'
        sums_to 1253 "$rows" --depth 1 $weight --decimal ,
    done
    for larger in 1.000.000 1.000.000,0; do
        table "quadkey|v 0|1.250 0|$larger" count --sum v --on-error skip
        refuses_count 1.250 '--decimal ,'
        sums_to 1001250 "quadkey|v 0|1.250 0|$larger" --decimal ,
    done
    table 'quadkey;v 0;-1,250 0;3' count --sum v
    refuses_count 1,250 decimal
    sums_to 1.75 'quadkey;v 0;-1,250 0;3' --decimal ,
}

test_a_mark_is_read_where_the_table_shows_what_it_is() {
    sums_to 2.75 'quadkey;v 0;1,5 0;1,250'
    sums_to 2.75 'quadkey;v 0;1.5 0;1.250'
    sums_to 4.25 'quadkey,v 0,1.250 0,3'
    sums_to 1234.692 'quadkey;v 0;0.125 0;1234.567'
    sums_to 1.25 'lon;lat;v 10,500;50;1,250' --depth 1
    sums_to 1.25 'lon;lat;v 10.500;50;1.250' --depth 1
    sums_to 2.75 'lon;lat;v 10.5;50;1,250 10.5;50;1,5' --depth 1
}

test_each_input_shows_its_own_marks() {
    lines 'quadkey;v' '0;1.250' >semicolons.csv
    lines quadkey,v 0,3.5 >point.csv
    lines quadkey,v 0,1.250 >commas.csv
    lines 'quadkey;v' '0;3,5' >comma.csv
    for order in cat tac; do
        lines semicolons.csv point.csv | $order | mapfile -t files
        run count --sum v "${files[@]}"
        refuses_count semicolons.csv 1.250
        lines commas.csv comma.csv | $order | mapfile -t files
        run count --sum v "${files[@]}"
        gives quadkey,count,v_sum 0,2,4.75
    done
}

test_decimal_commas_that_an_earlier_step_read_count_too() {
    table 'lon|lat|v 10,5|50,5|1.250' convert --depth 1 'then' count --sum v
    refuses_count 1.250 '--decimal ,'
    run convert --depth 1 --decimal , t.csv 'then' count --sum v
    gives quadkey,count,v_sum 1,1,1250
}

test_a_region_shows_its_own_marks() {
    total=(locate --region r.csv --properties v 'then' count --to '' --sum v)
    lines 'quadkey;v' '1;1.250' >r.csv
    table 'lon,lat 10.5,50.5' "${total[@]}"
    refuses_count 1.250 '--decimal ,'
    run "${total[@]}" --decimal , t.csv
    gives count,v_sum 1,1250
    lines quadkey,v 1,1.250 >r.csv
    table 'lon;lat 10,5;50,5' "${total[@]}"
    gives count,v_sum 1,1.25
    lines quadkey,v '1,"1,250"' >r.csv
    run "${total[@]}" t.csv
    refuses_count 1,250 '--decimal .'
}

test_decimal_holds_for_every_number_but_degrees() {
    sums_to 1234567.5 'lon;lat;v 10.500;50,5;1.234.567,5' --depth 1 --decimal ,
    table 'depth;row;col 12,0;1.430;656' convert --to tile --keep '' --decimal ,
    gives tile 12/656/1430
    table 'quadkey;v 0;2.5 0;1' count --sum v --decimal ,
    exits 1
    holds out quadkey,count,v_sum 0,1,1
    says "t.csv:2: v '2.5'" decimal
    table 'quadkey,v 0,"1,234.5"' count --sum v
    exits 1
    says t.csv:2: '--decimal .'
    sums_to 1234.5 'quadkey,v 0,"1,234.5"' --decimal .
    run count --decimal comma t.csv
    refuses "decimal 'comma'"
    need_library yajl
    sums_to 1251.125 '{"quadkey":"0","v":1.125} {"quadkey":"0","v":"1.250"}' --decimal ,
}

test_a_whole_number_like_1_000_is_in_doubt_beside_decimal_commas() {
    move=(move --depth 12 --dy 0 --to tile --keep '')
    table 'lon|lat|dx 0|-0.01|1.000 0,01|-0,01|2' "${move[@]}" -o o.csv
    refuses t.csv '--decimal ,'
    run "${move[@]}" --decimal , t.csv
    gives tile 12/3048/2048 12/2050/2048
    run "${move[@]}" --decimal . t.csv
    gives tile 12/2049/2048 12/2050/2048
    table 'lon|lat|dx 0|-0.01|1.000' "${move[@]}"
    gives tile 12/2049/2048
    table 'op|lon|lat|depth|dx|dy|to move|0,01|-0,01|12|1.000|0|tile' --format lines -o o.txt
    refuses t.csv '--decimal ,'
    run --format lines --decimal , t.csv
    gives 12/3048/2048
}

test_one_far_row_decides_a_mark_for_any_order_and_threads() {
    yes '10|50|1.250' | head -n 200000 >rows
    echo old >o.csv
    for threads in 1 3; do
        for order in cat tac; do
            { echo 'lon|lat|v' && { cat rows && echo '10,5|50|1'; } | $order; } >t.csv
            run count -j $threads --depth 1 --sum v -o o.csv t.csv
            refuses decimal
            holds o.csv old
            { echo 'lon;lat;v' && { tr '|' ';' <rows && echo '10.5;50;1'; } | $order; } >t.csv
            run count -j $threads --depth 1 --sum v t.csv
            gives quadkey,count,v_sum 1,200001,250001
        done
    done
}

test_missing_values_as_other_tools_write_them() {
    table 'quadkey,before,after 12020,40,\N 12021,25,30 12023,NaN,12 12023,none,#N/A' \
        count --to-depth 4 --sum before,after
    gives quadkey,count,before_sum,after_sum 1202,4,65,42
    table 'lon,lat nan,1 1,\n' convert -q --depth 1 --status --keep ''
    gives quadkey,status ,missing ,missing
}

test_a_float_of_sixteen_digits_is_a_row_error() {
    for rows in 'depth,zorder 27,9007199254740992.0' 'quadkey 1202102332221212.0' \
        'quadrant 1212121212121212.00' 'quadbin 5204894531845095423.0'; do
        table "$rows" convert --to depth
        exits 1
        says t.csv:2: float
    done
    table 'quadkey 120210233222121.0' convert --to depth --keep ''
    gives depth 15
    table 'depth,row,col,expect 27,67108864,0,9007199254740992.0' zorder --keep ''
    gives zorder 9007199254740992
}

test_keys_that_may_have_lost_zeros_are_refused_until_pad_is_set() {
    echo old >o.csv
    table 'quadkey 21230030220 120210233222' convert -q --to tile -o o.csv
    refuses t.csv '--depth N --pad' --no-pad
    holds o.csv old
    run count t.csv
    refuses_count --no-pad
    run convert --to tile --keep '' --depth 12 --pad t.csv
    gives tile 12/656/1430 12/2200/1343
    run convert --to depth --keep '' --no-pad t.csv
    gives depth 11 12
    for keys in '021230 1202102' '21230 1202' '212300 120210'; do
        table "quadkey $keys" count
        exits 0
        holds err
    done
}

# Seattle, Chicago and London have each lost a zero. The others are Berlin, Tokyo and Sydney.
test_lost_zeros_are_found_among_cities_in_numeric_order() {
    table 'quadkey 21230030220 30222231030 31313131130 120210233222 133002112310 311230133002' count
    refuses_count --no-pad
}

# Berlin, Seattle and Sydney; and then all the cells of two boxes, one in each half of the map.
test_lost_zeros_are_found_after_the_keys_are_sorted_as_text() {
    table 'quadkey 120210233222 21230030220 311230133002' count
    refuses_count --no-pad
    lines west,south,east,north -120,20,-70,60 -80,-50,150,40 >boxes.csv
    quadbatch cover --depth 8 --keep '' --no-output-header boxes.csv | sed 's/^0*//' | LC_ALL=C sort -u >keys
    lines quadkey | cat - keys >t.csv
    run count t.csv
    refuses_count --no-pad
}

test_scattered_cells_that_were_compacted_read_back() {
    for keys in '1202100 1202101 1202102 1202103 3112301' '1202100 31123 33333' '3120000 3120001 3120002 3120003 3120010'; do
        table "quadkey $keys" compact -o compact.csv
        run count compact.csv
        exits 0
    done
}

test_lost_zeros_are_found_in_a_large_table_in_any_order() {
    awk 'BEGIN { srand(1); for (i = 0; i < 100000; i++) {
        key = ""; for (n = 0; n < 14; n++) key = key int(rand() * 4); print key } }' >keys
    for order in cat sort 'sort -n'; do
        { echo quadkey && LC_ALL=C $order keys | sed 's/^0*//'; } >t.csv
        for threads in 1 3; do
            run convert -j $threads -o o.csv t.csv
            refuses --no-pad
        done
    done
}

test_compact_sets_and_pyramids_read_back() {
    box=(--west 5 --south -60 --east 170 --north 70)
    lines lon,lat 13.4,52.5 151.2,-33.9 18.4,-33.9 139.7,35.7 >points.csv
    lines west,south,east,north 140,-38,150,-30 6,47,15,55 20,-30,28,-20 >boxes.csv
    quadbatch cover "${box[@]}" --depth 15 --compact --format csv >compact.csv
    quadbatch cover "${box[@]}" --depth 3-9 --format csv >levels.csv
    quadbatch cover --depth 10 --compact --keep '' boxes.csv >several.csv
    quadbatch cover --depth 6-9 --keep '' boxes.csv >several_levels.csv
    quadbatch count --depth 12 --to-depth 1-12 points.csv >counts.csv
    quadbatch convert --depth 12 --keep '' points.csv | quadbatch parent --to-depth 7-9 --keep '' >parents.csv
    quadbatch expand --to-depth 6-9 --radius 2 several.csv >around.csv
    quadbatch cover --shape 'POLYGON((70 10,100 -40,150 20,70 10))' --depth 1-9 --rule inside --format csv >inside.csv
    { echo quadkey && tail -n +2 levels.csv | sort -r; } >reversed.csv
    for file in compact levels several several_levels counts parents around inside reversed; do
        run convert -j 3 --to tile $file.csv
        exits 0
        holds err
    done
}

test_a_region_that_may_have_lost_zeros_is_refused() {
    lines quadkey 21230030220 120203023311 >r.csv
    table 'lon,lat -122.3321,47.6062' filter --region r.csv
    refuses 'r.csv: ' --no-pad '--depth N --pad' 'convert it first'
    quadbatch convert r.csv --depth 12 --pad --to tile --keep '' -o padded.csv
    run filter --region padded.csv t.csv
    gives lon,lat -122.3321,47.6062
    run filter -q --region r.csv --no-pad t.csv
    gives lon,lat
}

test_a_regions_refusal_names_only_what_helps() {
    lines lon,lat 2.3,48.8 >t.csv
    for rows in 'X,Y 2.3,48.8' 'quadkey 9' 'id,zoom_level,tile_column,tile_row 1,5,16,20'; do
        tr ' ' '\n' <<<"$rows" >r.csv
        run filter --region r.csv t.csv
        refuses 'in the region'
        lacks err --column 'convert it first'
    done
    says '--region-from mbtiles' 'to z, x and y'
    run filter --region r.csv --region-from mbtiles t.csv
    gives lon,lat 2.3,48.8
    lines row,col 11,16 >r.csv
    run filter --region r.csv t.csv
    refuses "quadbatch convert r.csv --to tile --keep '' -o cells.csv" --depth
    quadbatch convert r.csv --to tile --keep '' -o cells.csv --depth 5
    run filter --region cells.csv t.csv
    gives lon,lat 2.3,48.8
}

test_the_whole_grid_compacts_to_cells_that_read_back() {
    table 'quadkey 0 1 2 3' compact
    gives quadkey 0 1 2 3
    run compact --to quadrant t.csv
    gives quadrant 2 1 3 4
    run compact --to tile t.csv
    gives tile 0/0/0
    run cover --west -180 --south -90 --east 180 --north 90 --depth 5 --compact
    gives 0 1 2 3
    run cover --region t.csv --depth 5 --compact --to quadkey,tile
    gives '0 1/0/0' '1 1/1/0' '2 1/0/1' '3 1/1/1'
}

run_tests
