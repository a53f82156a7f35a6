#!/usr/bin/env bash
# Aggregates, ranges of depths, expand and dissolve.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

VALUES='quadkey,kbps,tests 1202000,10,1 1202001,20,1 1202010,90,8 1202011,NA,2 0313111,5,4'

# seeded KIND SEED: writes the files that roll_ups.py does, and fills `arguments`.
seeded() {
    need python3
    python3 "$SOURCE_DIR/tests/support/roll_ups.py" "$@"
    mapfile -t arguments <arguments
}

# totals 'VALUE...' RESULT: the sum, mean, min and max of one cell's values.
totals() {
    table "quadkey,v 0,${1// / 0,}" count --sum v --mean v --min v --max v --no-output-header
    exits 0
    holds err
    equal "$(cut -d , -f 3- out)" "$2"
}

test_sums_and_means_leave_out_missing_values() {
    table "$VALUES" count --to-depth 5 --mean kbps --sum kbps
    gives quadkey,count,kbps_sum,kbps_mean 03131,1,5,5 12020,4,120,40
    table "$VALUES" count --to-depth 5 --sum kbps --mean kbps --weight tests
    gives quadkey,count,kbps_sum,kbps_mean 03131,4,5,5 12020,12,120,75
    table "$VALUES" count --max kbps,tests --min tests --max 1 --to-depth 0 --to tile
    gives tile,count,tests_min,kbps_max,tests_max,quadkey_max 0/0/0,5,1,90,8,1202011
    totals 'NA null' ,,,
}

test_arithmetic_is_decimal_and_exact() {
    totals '0.1 0.2' 0.3,0.15,0.1,0.2
    totals '1 1 0' 2,0.666666666666667,0,1
    totals '1e300 1 -1e300' 1,0.333333333333333,-1e+300,1e+300
    totals '9007199254740993 9007199254740992' \
        18014398509481985,9.00719925474099e+15,9007199254740992,9007199254740993
    totals "$(repeat 30 9) 1" "1$(repeat 30 0),5e+29,1,$(repeat 30 9)"
    totals '0.0001 0.00001' 0.00011,5.5e-05,1e-05,0.0001
    totals '-0.0 1e-999' 0,0,0,0
}

test_aggregates_match_fractions_in_any_order_on_any_threads() {
    for seed in 0 1 2 3; do
        seeded count $seed
        for way in '1 t.csv' '2 shuffled.csv' '7 shuffled.csv'; do
            run "${arguments[@]}" -j "${way% *}" "${way#* }"
            exits 0
            same out wanted.csv
        done
    done
}

test_an_earlier_count_rolls_up_by_its_weight() {
    table 'quadkey,Count,v_sum 00,3,1 01,4,2 10,5,3' count --to-depth 1
    refuses 't.csv:1: ' '--weight count' --no-weight pyramid
    run count --to-depth 1 --no-weight t.csv
    gives quadkey,count 0,2 1,1
    job 'op: count' 'input: t.csv' 'to_depth: 1' 'weight: false'
    gives quadkey,count 0,2 1,1
    run count --to-depth 1 --max count t.csv
    gives quadkey,count,Count_max 0,2,4 1,1,5
    run count --to-depth 1 --weight count --sum v_sum t.csv
    gives quadkey,count,v_sum_sum 0,7,3 1,5,3
    run compact t.csv
    gives quadkey 00 01 10
}

test_weights_may_be_fractions_or_zero_or_missing() {
    table 'quadkey,v,w 0,1,0.5 0,4,1.25 1,9,0 2,1,NA 0,100,' count --weight w --mean v --max v
    exits 0
    holds out quadkey,count,v_mean,v_max 0,1.75,3.14285714285714,4 1,0,,9
    run count --weight w --strict t.csv
    exits 1
    says 't.csv:5: ' 't.csv:6: '
}

test_a_row_with_text_is_in_no_aggregate() {
    table 'quadkey,a,b,w 0,1,2,1 0,10,many,1 0,100,200,-1 NA,x,1,1 0,1e999,1,1 0,1.000.000,1,1' \
        count --sum a,b --weight w --rejects bad.csv
    exits 1
    holds out quadkey,count,a_sum,b_sum 0,1,1,2
    says "t.csv:3: b 'many' is not a number" "t.csv:4: w '-1' is negative" "t.csv:5: a 'x'" \
        "t.csv:6: a '1e999' is too large" "t.csv:7: a '1.000.000' has a thousands separator"
    equal "$(grep -c t.csv bad.csv)" 5
    run count --sum b --on-error stop t.csv
    exits 2
}

test_an_unknown_column_is_refused_with_the_nearest_name() {
    table "$VALUES" count --mean kpbs
    refuses "t.csv:1: mean has 'kpbs'" "did you mean 'kbps'?"
    run count --weight 4 t.csv
    refuses "weight has '4'" 'position from 1'
    run count --sum kbps,KBPS t.csv
    refuses "'kbps' twice"
    run compact --sum kbps t.csv
    refuses 'compact has no use for sum'
    table 'quadkey,v,v 0,1,2' count --sum v
    refuses 'more than one column'
    run count --sum 3 t.csv
    gives quadkey,count,v_sum 0,1,2
}

test_aggregates_are_numbers_in_json() {
    table 'quadkey,v 0,1.50 1,NA' count --mean v --format jsonl
    gives '{"quadkey":"0","count":1,"v_mean":1.5}' '{"quadkey":"1","count":1,"v_mean":null}'
    need_library yajl
    mv out counts.jsonl
    run count --to-depth 0 --to tile --weight count --mean v_mean counts.jsonl
    gives tile,count,v_mean_mean 0/0/0,2,1.5
}

test_several_tables_and_none() {
    table "$VALUES" count --to-depth 1 --sum tests t.csv
    gives quadkey,count,tests_sum 0,2,8 1,8,24
    table quadkey,v count --to-depth 1-3 --sum v
    gives quadkey,count,v_sum
    table '0,5 0,6' count --no-header --column quadkey=1 --sum 2 --output-header
    gives quadkey,count,column2_sum 0,2,11
}

test_a_range_gives_the_depths_that_a_cell_reaches_shallowest_first() {
    run parent --quadkey 0123 --to-depth 2-9
    gives 01 012 0123
    run children --quadkey 01 --to-depth 0-3
    gives 01 010 011 012 013
    table 'quadkey 10 012 013' count --to-depth 1-3
    gives quadkey,count 0,2 1,1 01,2 10,1 012,1 013,1
    table 'quadkey,d 012,1-2 012,2' parent --column to_depth=d --keep d
    gives d,quadkey 1-2,0 1-2,01 2,01
    run count --column to_depth=d t.csv
    exits 1
    says "t.csv:2: to_depth '1-2' is a range"
}

test_a_cell_that_reaches_none_of_a_range_is_an_error() {
    table 'quadkey 01 0123' count --to-depth 3-4
    exits 1
    holds out quadkey,count 012,1 0123,1
    says 't.csv:2: to_depth 3-4 is deeper than the cell'
    run parent --quadkey 01 --to-depth 3-4
    exits 1
    run children --quadkey 012 --to-depth 1-2
    exits 1
    says 'to_depth 1-2 is above the cell'
}

test_max_cells_is_for_a_whole_range() {
    run children --quadkey 0 --to-depth 1-3 --max-cells 20
    exits 1
    says '21 rows'
    run children --tile 0/0/0 --to-depth 0-64
    exits 1
    says 'at least'
    run parent --quadkey 0123 --to-depth 0-4 --max-cells 4
    exits 1
    says '5 rows'
}

test_a_backwards_range_is_refused() {
    for op in count parent children expand; do
        table 'quadkey 0123' $op --to-depth 3-1
        refuses 'runs backwards; write 1-3'
    done
}

test_include_self_puts_the_cell_in_its_place() {
    run neighbors --tile 2/1/0 --include-self --to tile,offset
    gives '2/0/0 -1 0' '2/1/0 0 0' '2/2/0 1 0' '2/0/1 -1 -1' '2/1/1 0 -1' '2/2/1 1 -1'
    run neighbors --tile 1/1/1 --include-self --wrap
    gives 1/0/0 1/1/0 1/0/1 1/1/1
    run neighbors --tile 0/0/0 --include-self
    gives 0/0/0
    run neighbors --tile 3/3/3 --include-self --max-cells 8
    exits 1
}

DIRTY='12/2101/1361 12/2102/1361 12/2101/1362'

test_expand_lists_the_tiles_that_an_edit_makes_stale() {
    table "tile $DIRTY" expand --to-depth 9-12
    gives tile 9/262/170 10/525/340 11/1050/680 11/1051/680 11/1050/681 \
        12/2101/1361 12/2102/1361 12/2101/1362
    table 'quadkey 01 012 NA 3' expand --to-depth 2
    holds out quadkey 01 30 31 32 33
    table quadkey expand --to-depth 0-3 --radius 1
    gives quadkey
}

test_expand_matches_painting_the_grid() {
    for seed in $(seq 30); do
        seeded expand "$seed"
        run "${arguments[@]}" -j $((seed % 3 * 3 + 1)) shuffled.csv
        same out wanted.csv
    done
}

test_expand_reaches_the_edges_of_depth_64() {
    last=18446744073709551615 before=18446744073709551614
    table "tile 64/$last/0" expand --to-depth 64 --radius 1 --wrap
    gives tile 64/0/0 64/0/1 64/$before/0 64/$last/0 64/$before/1 64/$last/1
    run expand --to-depth 1 --radius $last --wrap t.csv
    gives tile 1/0/0 1/1/0 1/0/1 1/1/1
}

test_expand_past_max_cells_writes_no_row() {
    table "tile $DIRTY" expand --to-depth 9-12 --max-cells 7
    exits 2
    holds out tile
    says 'would give 8 rows' max_cells
    lines old >kept.csv
    for radius in 0 1 1000000000000; do
        run expand --to-depth 0-64 --radius $radius -o kept.csv t.csv
        refuses 'at least'
        holds kept.csv old
    done
}

test_expand_needs_one_depth_that_its_notation_holds() {
    table 'quadkey,d 01,3' expand
    refuses 'set to_depth'
    run expand --column to_depth=d t.csv
    refuses 'one to_depth for the whole table'
    run expand --to-depth 30-33 --to wkt t.csv
    refuses 'wkt holds depths 0 to 32'
}

test_expand_streams() {
    lines tile 0/0/0 >t.csv
    peaks_below 16 expand --to-depth 0-11 t.csv
    holds out 5592406
}

# The latitudes are atan(sinh(pi)) and atan(sinh(pi / 2)).
test_dissolve_keeps_only_corners() {
    need_library geos
    top=85.0511287798066 middle=66.51326044311186
    table 'quadkey 0 10 101' dissolve
    gives wkt "\"MULTIPOLYGON(((-180 $top,-180 0,0 0,0 $middle,90 $middle,90 $top,0 $top,-180 $top)))\""
    table 'quadkey 0 3' dissolve --format lines
    gives "MULTIPOLYGON(((0 0,0 -$top,180 -$top,180 0,0 0)),((-180 $top,-180 0,0 0,0 $top,-180 $top)))"
    table quadkey dissolve
    gives wkt 'MULTIPOLYGON EMPTY'
}

test_dissolve_writes_a_geojson_geometry_and_plots_its_cells() {
    need_library geos
    top=85.0511287798066
    table 'quadkey 0' dissolve --format geojson --plot map.svg
    exits 0
    has out "{\"type\":\"MultiPolygon\",\"coordinates\":[[[[-180,$top],[-180,0],[0,0],[0,$top],[-180,$top]]]]}"
    has map.svg '1 cell'
}

test_covering_what_dissolve_gives_returns_the_cells() {
    need_library geos
    for seed in $(seq 10); do
        seeded dissolve "$seed"
        quadbatch dissolve t.csv >outline.csv
        quadbatch dissolve -j 7 shuffled.csv | same - outline.csv
        for way in --rule=overlap '--rule=inside --wrap'; do
            # shellcheck disable=SC2086
            run "${arguments[@]}" $way --format lines outline.csv
            holds err
            same out wanted.csv
        done
    done
}

test_dissolve_refuses_a_cell_that_has_no_degrees() {
    need_library geos
    table "quadkey 0 $(repeat 33 3)" dissolve
    exits 1
    says 't.csv:3: the cell is at depth 33'
}

test_dissolve_without_geos_says_so() {
    ! built_with geos || skip "built with geos"
    table 'quadkey 0' dissolve
    refuses libgeos-dev
}

# Writes t.csv: each of so many cells, so many times over.
many_cells() {
    awk -v cells="$1" -v times="$2" 'BEGIN {
        print "zorder,v"
        for (i = 0; i < cells * times; i++) printf "%d,%d\n", i % cells * 7919 % cells, i % 10
    }' >t.csv
}

test_memory_follows_the_cells_and_not_the_threads() {
    many_cells 200000 15
    peaks_below 128 count --depth 12 -j 64 t.csv
    holds out 200001
}

# Modulo 10, a cell's value is minus its index, since 7919 is -1.
test_many_cells_come_out_in_order_from_any_threads() {
    many_cells 150000 2
    awk 'function v(cell) { return (10 - cell % 10) % 10 }
    BEGIN { print "depth,zorder,count,v_sum"
        for (i = 0; i < 150000; i += 4) print 11 "," i / 4 "," 8 "," 2 * (v(i) + v(i + 1) + v(i + 2) + v(i + 3))
        for (i = 0; i < 150000; i++) print 12 "," i "," 2 "," 2 * v(i) }' >wanted.csv
    for threads in 1 2 7; do
        run count --depth 12 --to-depth 11-12 --sum v -j $threads t.csv
        same out wanted.csv
    done
}

test_running_out_of_memory_leaves_the_old_output() {
    need_plain_build
    many_cells 1000000 1
    lines old >counts.csv
    run_under -v 60000 count --depth 12 --sum v --mean v --min v -j 2 -o counts.csv t.csv
    refuses memory
    holds counts.csv old
    only_files counts.csv t.csv
}

test_advice_on_a_range_leads_to_the_pyramid() {
    table 'lon,lat 2.3,48.8' count --depth 4-5
    refuses --to-depth
    run count --depth 5 --to-depth 4,5 t.csv
    refuses 'write it like 9 or 9-12'
    run count --depth 5 --to-depth 4-5 --to tile t.csv
    gives tile,count 4/8/5,1 5/16/11,1
}

test_the_advice_for_a_pyramid_counts_each_row_once_a_depth() {
    table 'quadkey 120 121 130' count --to-depth 2-3 'then' count --to-depth 1
    refuses '--to depth,quadkey' '--by depth'
    run count --to-depth 2-3 --to depth,quadkey t.csv 'then' count --to-depth 1 --weight count --by depth
    gives depth,quadkey,count 2,1,3 3,1,3
}

test_min_count_hides_a_row_that_is_taken_for_a_header() {
    local flags
    lines 16.37,48.21,ann 16.37,48.21,bob >t.csv
    for flags in '--depth 1' '--depth 1 --column lon=a --column lat=b' '--to= --by name' \
        '--depth 1 --column lon=2 --column lat=3'; do
        # shellcheck disable=SC2086 # several flags
        run count --min-count 2 $flags t.csv
        refuses min_count
        lacks err 16.37 48.21 "ann'"
    done
    run count --min-count 2 --depth 1 --no-header --from point t.csv
    exits 0
    holds out 1,2
    table 'quadkey,kind 1,a' count --min-count 2 --by sort
    refuses "'quadkey', 'kind'"
}

run_tests
