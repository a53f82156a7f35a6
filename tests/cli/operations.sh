#!/usr/bin/env bash
# Each operation's results, defaults and refusals.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

box=(--west 9.53 --south 46.37 --east 17.16 --north 49.02 --depth 12)
all_but_the_rim=(--depth 64 --row-min 1 --col-min 1
    --row-max 18446744073709551614 --col-max 18446744073709551614)

# rejects 'ARGUMENTS' TEXT...
rejects() {
    # shellcheck disable=SC2086
    run $1
    exits 1
    holds out
    says "${@:2}"
}

test_one_cell_in_every_notation() {
    run convert --quadrant 341 --to grid,zorder,quadkey,tile,tms,hilbert,pmtiles,quadbin,depth
    gives '3 6 3 45 231 3/3/6 3/3/1 27 48 5204894531845095423 3'
    run convert --quadrant 341 --to point --expect '-22.5 -74.01954331150226'
    exits 0
    run convert --quadrant 341 --to bounds --expect '-45 -79.17133464081945 0 -66.51326044311186'
    exits 0
    table 'quadkey 021322000' convert --to bounds
    has out 021322000,-112.5,
}

test_bad_cells_get_the_valid_range() {
    rejects 'convert --quadkey 124' "'124'" '0 to 3'
    rejects 'convert --tile 0/10/0' "'0/10/0'" '0 to 0'
    rejects 'convert --lon 10 --lat 100 --depth 3' '-90 to 90' swapped
    rejects 'convert --lon 190 --lat 10 --depth 3' '-180 to 180' wrap
    rejects 'convert --lon 0 --lat 0 --depth 33' '0 to 32'
    rejects 'convert --quadbin 5204894531845095422' padding
    rejects 'convert --tile 27/0/0 --to quadbin' '0 to 26'
    rejects 'convert --tile 32/0/0 --to pmtiles' '0 to 31'
    rejects 'convert --depth 2 --hilbert 16' '0 to 15'
    rejects 'convert --quadkey 12 --depth 3' --pad
}

test_wrap_joins_east_and_west_only() {
    run move --tile 2/3/1 --dx 1 --wrap
    gives 2/0/1
    run move --tile 2/3/0 --dy 1 --wrap
    gives -1
    run convert --lon 190 --lat 0 --depth 5 --wrap --to tile
    gives 5/0/16
}

test_a_move_crosses_the_deepest_grid() {
    run move --quadrant "$(repeat 64 3)" --dx 18446744073709551615 --dy 18446744073709551615
    gives "$(repeat 64 1)"
    run zorder --quadrant "$(repeat 64 4)"
    gives 340282366920938463463374607431768211455
}

test_off_the_grid_is_minus_one_and_reads_back_as_missing() {
    table 'tile 1/1/0' move --dx 1 --to grid,point --keep ''
    gives depth,row,col,lon,lat -1,-1,-1,,
    table 'depth,row,col -1,-1,-1' zorder --status
    exits 0
    holds out depth,row,col,zorder,status -1,-1,-1,,missing
}

test_an_index_gets_its_depth_where_that_may_change() {
    run parent --depth 3 --zorder 45
    gives '2 11'
    run move --depth 3 --zorder 45 --dx -1
    gives 44
}

test_parents_and_children_may_keep_the_depth_but_not_cross_it() {
    run parent --quadkey 231 --to-depth 3
    gives 231
    run children --quadkey 231 --to-depth 3
    gives 231
    rejects 'parent --quadkey 231 --to-depth 4' to_depth
    rejects 'children --quadkey 231 --to-depth 2' to_depth
    rejects "children --quadkey $(repeat 64 1)" 64
}

test_a_table_row_is_repeated_for_each_result() {
    table 'id,quadkey a,2 b,03' children
    gives id,quadkey,new_quadkey a,2,2{0,1,2,3} b,03,03{0,1,2,3}
}

test_wrapped_neighbours_come_once_and_west_on_a_tie() {
    run neighbors --tile 1/0/0 --wrap --radius 5 --to tile,offset
    gives '1/1/0 -1 0' '1/1/1 -1 -1' '1/0/1 0 -1'
}

test_a_query_with_no_results_keeps_its_row() {
    table 'tile 0/0/0' neighbors
    gives tile,new_tile 0/0/0,
}

test_too_many_results_are_refused_before_any_is_written() {
    rejects 'children --quadkey 1 --to-depth 64' 10,000,000 max_cells
    rejects 'neighbors --tile 5/5/5 --max-cells 7' '8 rows'
    rejects "cover ${all_but_the_rim[*]}" max_cells
    rejects "ranges ${all_but_the_rim[*]}" max_ranges
    run ranges "${all_but_the_rim[@]}" --max-ranges 100
    equal "$(wc -l <out)" 100
}

test_a_box_around_austria() {
    equal "$(quadbatch cover "${box[@]}" | wc -l)" 4048
    equal "$(quadbatch cover "${box[@]}" --compact | wc -l)" 100
    equal "$(quadbatch ranges "${box[@]}" | wc -l)" 54
    quadbatch cover "${box[@]}" | run compact --no-header --from quadkey
    quadbatch cover "${box[@]}" --compact | same - out
}

test_a_tiles_printed_bounds_cover_it_alone() {
    lines tile 18/76669/98727 | quadbatch convert --to bounds --keep '' >bounds.csv
    run cover --depth 18 --to tile --keep '' bounds.csv
    gives tile 18/76669/98727
}

test_boxes_the_wrong_way_round_say_what_to_change() {
    rejects 'cover --west 0 --south 9 --east 1 --north 5 --depth 3' "south '9'" swap
    rejects 'ranges --row-min 0 --col-min 3 --row-max 1 --col-max 2 --depth 3' "col_min '3'" swap
}

test_count_is_in_quadkey_order_and_leaves_out_bad_rows() {
    table 'quadkey,n 31,a 2,b 203,c 9,d 2,e NA,f 10,g' count
    exits 1
    holds out quadkey,count 10,1 2,2 203,1 31,1
    says "t.csv:5: quadkey '9'" '1 row'
    table 'quadkey 31 203 20 300' count -q --to-depth 1 --to tile
    gives tile,count 1/0/1,2 1/1/1,2
}

test_compact_merges_siblings_and_drops_what_is_covered() {
    table 'quadkey 13 10 2 11 203 12 2' compact -q
    gives quadkey 1 2
}

test_the_root_in_a_table_gets_one_warning() {
    table 'quadkey 1 2' parent
    exits 0
    holds out quadkey,new_quadkey 1, 2,
    equal "$(grep -c tile err)" 1
    table 'depth,quadkey 0,' convert --to tile --column depth=depth
    gives depth,quadkey,tile 0,,0/0/0
}

run_tests
