#!/usr/bin/env bash
# The working that --explain shows.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# The rows of the tables and sums, with single spaces.
working() {
    grep -E '^  +([0-9]|row|column)' out | tr -s ' ' | cut -c 2- >steps
    holds steps "$@"
}

answers() {
    sed -n 's/^Answer: //p' out
}

test_a_move_goes_from_digits_to_a_place_and_back() {
    run move --quadrant 341 --dx 2 --dy 1 --explain
    exits 0
    working '1 3 SW 1 0 1 0' '2 4 SE 1 1 3 1' '3 1 NE 0 1 6 3' 'row 6 - 1 = 5' 'column 3 + 2 = 5' \
        '1 1 1 SE 4' '2 0 0 NW 2' '3 1 1 SE 4'
    equal "$(tail -n 1 out)" 'Answer: 424'
}

test_a_lookup_adds_up_the_quarters_that_it_passes() {
    run zorder --depth 2 --row 3 --col 1 --explain
    working '1 2 SW 1 0 1 0' '2 3 SE 1 1 3 1' '1 SW 2 4 8' '2 SE 3 1 11'
    equal "$(tail -n 1 out)" 'Answer: 11'
    run zorder --depth 0 --row 0 --col 0 --explain
    working
    equal "$(answers)" 0
}

test_each_edge_is_named_and_only_the_sides_wrap() {
    run move --tile 2/3/1 --dx 1 --dy 2 --explain
    has out '1 - 2 = -1, past the north edge' '3 + 1 = 4, past the east edge' 'Answer: -1'
    run move --tile 2/0/3 --dx -6 --dy -1 --wrap --explain
    has out '0 - 6 = -6, past the west edge; modulo 4 it wraps round to 2' 'Answer: -1'
    grep -qx '.*3 + 1 = 4, past the south edge' out
}

test_depth_64_loses_no_digit() {
    last=18446744073709551615
    run zorder --depth 64 --row $last --col $last --explain
    has out '4^63  255211775190703847597530955573826158592' # 3 * 4^63
    equal "$(answers)" 340282366920938463463374607431768211455
    run move --quadrant "$(repeat 64 4)" --dx $last --wrap --explain
    has out "$last + $last = 36893488147419103230" 'modulo 18446744073709551616 it wraps round to 18446744073709551614'
    equal "$(answers)" "$(repeat 63 4)3"
}

test_the_working_of_many_cases_leads_to_their_answers_on_any_threads() {
    for op in move zorder; do
        quadbatch generate $op --count 300 --format csv >cases.csv
        quadbatch $op cases.csv --format lines >wanted
        run $op cases.csv --explain -j 3
        answers | same - wanted
        quadbatch $op cases.csv --explain -j 1 | same - out
        quadbatch generate $op --count 300 --format judge >cases.txt
        run --judge $op cases.txt --explain
        quadbatch --judge $op cases.txt >wanted
        answers | same - wanted
    done
    # The last row of each lookup's table is its answer.
    grep -B 1 '^Answer' out | awk '/^  / { index_ = $NF } /^Answer/ { print index_ }' | same - wanted
}

test_a_job_files_report_is_left_alone() {
    echo kept >report.csv
    lines 'output: report.csv' 'queries:' '- {id: a, op: move, quadrant: 341, dx: 2, dy: 1}' \
        '- {op: move, quadrant: 5, dx: 1}' '- {op: mvoe}' '- {op: zorder, depth: 2, row: 3, col: 1}' >job.yaml
    run job.yaml --explain
    exits 1
    equal "$(answers | xargs)" '424 11'
    has out 'id=a op=move' "No answer: quadrant '5'" "No answer: op 'mvoe'"
    holds report.csv kept
    mv out shown
    run job.yaml --explain -o working.txt
    same working.txt shown
}

test_a_sheet_is_explained_row_by_row() {
    lines id,op,quadrant,dx,dy,depth,row,col Ann,move,341,2,1,,, Bo,zorder,,,,2,3,1 Cy,move,341,,1,,, >sheet.csv
    run sheet.csv --explain
    exits 1
    equal "$(answers | xargs)" '424 11'
    has out id=Bo 'No answer: dx has no value'
    lacks out status
    echo Di,parent,341,,,,, >>sheet.csv
    run sheet.csv --explain
    exits 2
    says sheet.csv:5 parent
}

test_each_step_is_shown() {
    run move --quadrant 341 --dx 2 --dy 1 'then' zorder --explain
    has out 'So far: 424' 'Then zorder:'
    equal "$(tail -n 1 out)" 'Answer: 51'
    run move --quadrant 341 --dx 9 'then' zorder --explain
    lacks out Then
    equal "$(answers)" -1
}

test_other_operations_and_checks_are_refused() {
    run parent --quadrant 341 --explain
    refuses parent --explain
    table 'quadkey 0' count --explain
    refuses count --explain
    run move --quadrant 341 --dx 1 'then' parent --explain
    refuses parent
    lines '- {op: children, quadrant: 1}' >job.yaml
    run job.yaml --explain
    refuses job.yaml:1 children
    run move --quadrant 341 --dx 1 --expect 432 --check --explain
    refuses --explain
}

run_tests
