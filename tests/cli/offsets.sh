#!/usr/bin/env bash
# The move between two cells.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# The cells are 341 and 424, of the sample of Baekjoon 1891.
test_a_target_is_in_the_cells_notation() {
    while read -ra words; do
        run offset "${words[@]}"
        gives '2 1'
    done <<'END'
--quadrant 341 --target 424
--quadkey 231 --target 303
--tile 3/3/6 --target 3/5/5
--tms 3/3/1 --target 3/5/2
--depth 3 --row 6 --col 3 --target 3,5,5
--z 3 --x 3 --y 6 --target 3,5,5
--zoom-level 3 --tile-column 3 --tile-row 1 --target 3,5,2
--depth 3 --zorder 45 --target 51
--depth 3 --lon -22 --lat -74 --target 60,-50
--depth 4 --quadkey 231 --pad --target 303
END
    run offset --depth 0 --quadrant '' --target ''
    gives '0 0'
}

test_wrap_takes_the_shorter_way_and_west_on_a_tie() {
    table 'tile,target 2/3/0,2/0/3 2/0/0,2/2/0 2/2/0,2/0/0' offset --wrap --keep ''
    gives dx,dy 1,-3 -2,0 -2,0
    run offset --tile 64/0/0 --target 64/18446744073709551615/18446744073709551615
    gives '18446744073709551615 -18446744073709551615'
}

test_lists_and_checks_take_targets() {
    job 'op: offset' 'target: [3, 5, 5]' 'keep: [result, status]' 'queries:' \
        '- {quadrant: 341, target: 424, expect: [2, 1]}' '- {depth: 3, row: 6, col: 3}' \
        '- {depth: 1, row: 0, col: 0, target: [1, 1, 0]}' '- {quadrant: 1, target: 2, expect: 1 0}'
    exits 1
    holds out result,status '2 1,ok' '2 1,ok' '0 -1,ok' '-1 0,mismatch'
}

test_a_bad_target_is_a_row_error_and_an_empty_one_is_missing() {
    table 'quadrant,target 341,42 341,425 341, 341,-1 ,424' offset --status --keep ''
    exits 1
    holds out dx,dy,status ,,error ,,error ,,missing ,,missing ,,missing
    says "t.csv:2: target '42' is at depth 2, but the cell is at depth 3" "t.csv:3: in target, quadrant '425'"
    run offset --depth 3 --row 6 --col 3 --target 5,5
    exits 1
    says 'depth, row, col'
    run offset --quadrant 341
    refuses --target
    table 'quadrant,goal 341,424' offset
    refuses '--column target=NAME'
    run offset --column target=goal t.csv
    gives quadrant,goal,dx,dy 341,424,2,1
    echo 3/3/6 3/5/5 | run offset --no-header --from tile -
    gives 3/3/6,3/5/5,2,1
}

test_moving_by_the_offset_reaches_the_target() {
    awk 'BEGIN { srand(1); print "quadrant,target"
        for (i = 0; i < 1280; i++) { a = b = ""
            for (d = 0; d <= i % 64; d++) { a = a (1 + int(4 * rand())); b = b (1 + int(4 * rand())) }
            print a "," b } }' >pairs.csv
    for wrap in --wrap --no-wrap; do
        run offset $wrap pairs.csv 'then' move $wrap --from quadrant --keep target
        equal "$(awk -F , '$1 "" == $2 ""' out | wc -l)" 1280
    done
}

test_json_may_give_a_target_as_a_list_or_a_geometry() {
    need_library yajl
    echo '{"depth":3,"row":6,"col":3,"target":[3,5,5]}' | run offset --format lines -
    gives '2 1'
    lines wkt,target 'POINT(-22 -74),"{""type"":""Point"",""coordinates"":[60,-50]}"' >t.csv
    run offset --depth 3 --format lines t.csv
    gives '2 1'
}

test_the_plot_names_the_cells_as_they_were_given() {
    run offset --quadrant 341 --target 424 --plot move.svg
    has move.svg '341 → 424' '2 right and 1 up'
}

test_a_cell_off_the_grid_has_no_offset() {
    table 'quadrant,dx,dy 341,1,0 341,9,0' move 'then' offset --target 424 --keep '' --status
    gives dx,dy,status 1,1,ok ,,off-grid
}

test_an_expect_in_a_table_may_be_a_list_with_commas_or_brackets() {
    lines quadrant,target,expect '341,424,"2,1"' '341,424,"[2, 1]"' '341,424,"2,1,0"' '341,424,"[21]"' >t.csv
    run offset t.csv --keep '' --status
    holds out dx,dy,status 2,1,ok 2,1,ok 2,1,mismatch 2,1,mismatch
    lines quadkey,expect "0,\"['00', '01', '02', '03']\"" >t.csv
    run children t.csv --check
    exits 0
    need_library yajl
    lines '{"zorder":53,"expect":[1,2,3]}' >t.jsonl
    run deinterleave t.jsonl --check
    exits 0
}

run_tests
