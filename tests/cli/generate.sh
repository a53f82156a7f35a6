#!/usr/bin/env bash
# quadbatch generate, and testing another program with it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# solve KIND FAULT
solve() {
    need python3
    python3 "$SOURCE_DIR/tests/support/solutions.py" "$@"
}

# The message is all that this is given. It asks the solution and quadbatch that case again.
reproduce() {
    local pattern="op=$1 (.*)\\): the answer is '(.*)', but quadbatch gives '(.*)'$"
    [[ $3 =~ $pattern ]] || fail "no case in: $3"
    read -ra values <<<"${BASH_REMATCH[1]}"
    equal "$(echo "${values[@]#*=}" | solve "$1" "$2")" "${BASH_REMATCH[2]}"
    equal "$(quadbatch "$1" "${values[@]/#/--}")" "${BASH_REMATCH[3]}"
}

# is_caught KIND FAULT DEPTHS...
is_caught() {
    for depths in "${@:3}"; do
        quadbatch generate "$1" --depth "$depths" --format judge >cases.txt
        solve "$1" "$2" <cases.txt >answers.txt
        run --judge "$1" --check --baseline answers.txt cases.txt
        exits 1
        reproduce "$1" "$2" "$(sed -n 2p out)"
    done
}

test_a_32_bit_solution_is_caught() {
    is_caught move 32-bit 1-50 1-31
    is_caught zorder 32-bit 1-16 1-64
}

test_a_solution_with_doubles_is_caught() {
    is_caught move doubles 1-54 1-64
    is_caught zorder doubles 1-27 1-64
}

test_an_edge_off_by_one_is_caught() {
    is_caught move edge 1-50 64
    is_caught zorder edge 1-15 64
}

test_a_right_solution_gives_every_expect() {
    for kind in move zorder; do
        quadbatch generate $kind --depth 1-64 --count 500 --format judge | solve $kind right >answers.txt
        quadbatch generate $kind --depth 1-64 --count 500 | sed 1d | cut -d, -f5 >expects.txt
        same answers.txt expects.txt
    done
}

# These are promised for every later release. The tests above and generate_test.c show them right.
test_the_bytes_never_change() {
    for kind in move zorder; do
        for format in csv jsonl yaml judge; do
            {
                quadbatch generate $kind --format $format
                quadbatch generate $kind --format $format --depth 1-64 --count 1000 --seed 18446744073709551615
                quadbatch generate $kind --format $format --depth 53 --seed 0
            } | cksum
        done
    done >sums
    holds sums '2077017879 102902' '3515148924 156027' '4279438091 159681' '1237091521 69578' \
        '2025475070 59009' '1666417481 108537' '999369499 112197' '52799299 29482'
}

test_the_tables_and_job_files_pass_their_own_check() {
    for kind in move zorder; do
        quadbatch generate $kind --depth 1-64 | run $kind --check --strict
        gives 'PASS 100 rows compared' '1 passed, 0 failed'
        quadbatch generate $kind --depth 1-64 -o cases.yaml
        run --check cases.yaml
        has out '100 rows compared' '1 passed'
    done
}

test_json_has_the_same_values_and_no_number_that_a_double_would_round() {
    need python3
    for depths in 1-53 1-64; do
        quadbatch generate move --depth $depths -o cases.jsonl
        python3 -c 'import json
for line in open("cases.jsonl"):
    case = json.loads(line, parse_int=lambda digits: int(float(digits)))
    print(*case.values(), sep=",")' >values
        quadbatch generate move --depth $depths | sed 1d >rows
        same values rows
    done
}

test_only_the_end_of_a_name_chooses_the_format() {
    quadbatch generate move --count 1 -o from.yaml.csv
    has from.yaml.csv id,quadrant,dx,dy,expect
}

test_a_count_only_cuts_the_cases_short_and_a_seed_changes_the_last() {
    quadbatch generate move --depth 1-64 >hundred
    quadbatch generate move --depth 1-64 --count 300 | head -n 101 >start
    same start hundred
    quadbatch generate move --depth 1-64 --seed 2 >other
    equal "$(head -n 50 other)" "$(head -n 50 hundred)"
    lacks other "$(tail -n 1 hundred)"
}

test_mistaken_usage_is_exit_2_with_the_fix() {
    for depths in 0-5 1-65 a 1-2-3 5- -5 '' 1..5; do
        run generate move --depth="$depths"
        refuses "'$depths'" '--depth 1-32'
    done
    run generate move --depth 9-3
    refuses '--depth 3-9'
    run generate
    refuses 'generate move'
    run generate cover
    refuses 'move, zorder or interleave'
    run generate move 500
    refuses --count
    run generate move --count 0
    refuses --count
    run generate move --format geojson
    refuses 'csv, jsonl, yaml or judge'
    run generate move -o cases.json
    refuses cases.json .jsonl
    run generate move --dx 1
    refuses --dx
    run move --quadrant 1 --seed 2
    refuses generate
    run genrate move
    refuses "'generate'"
}

test_its_help_fits_a_screen_and_ends_with_an_example_that_runs() {
    quadbatch generate --help >help
    [[ $(wc -l <help) -le 24 && $(wc -L <help) -le 80 ]] || fail "the help is too large"
    tail -n 1 help >example
    try sh example
    exits 0
    has out id,depth,row,col,expect
}

test_cases_are_written_as_their_name_promises() {
    run generate move -o cases.tsv
    quadbatch generate move | tr , '\t' | same - cases.tsv
    run generate move -o cases.xlsx
    refuses "'cases.xlsx'" .csv
}

test_pairs_are_a_file_for_each_case_and_one_for_its_answer() {
    for kind in move zorder; do
        run generate $kind --count 12 --depth 1-64 --pairs $kind --quiet
        gives_nothing
        equal "$(echo $kind/*)" "$(echo $kind/{01..12}.{in,out})"
        quadbatch generate $kind --count 12 --depth 1-64 --format judge | same - <(cat $kind/*.in)
        cat $kind/*.in | solve $kind right | same - <(cat $kind/*.out)
    done
    run generate move --pairs other -o cases.csv
    refuses 'remove --output'
    run generate move --pairs other --format csv
    refuses 'remove --format'
    run generate move --pairs no/folder
    refuses no/folder
    run move --quadrant 1 --dx 1 --pairs other
    refuses generate
}

test_a_count_that_leaves_out_chosen_cases_says_which_holds_them() {
    for kind in move zorder interleave; do
        run generate $kind --count 20
        exits 0
        all=$(sed -n 's/.*; --count \([0-9]*\) holds them all$/\1/p' err)
        # Only the random cases depend on the seed.
        run generate $kind --count "$all"
        holds err
        quadbatch generate $kind --count "$all" --seed 2 | same - out
        quadbatch generate $kind --count $((all + 1)) --seed 2 | tail -n 1 >random
        quadbatch generate $kind --count $((all + 1)) | lacks - "$(cat random)"
    done
    run generate move --count 20
    says "at depth $(awk -F, 'END { print length($2) }' out) of 50"
    run generate move --count 20 --quiet
    holds err
}

test_pairs_are_not_mixed_with_those_of_another_run() {
    quadbatch generate move --count 20 --pairs cases
    touch cases/{notes.in,7.txt}
    cp -r cases before
    run generate zorder --count 10 --pairs cases
    refuses "the folder has" 'remove the numbered'
    run generate zorder --count 100 --pairs cases
    refuses "the folder has"
    diff -r before cases
    quadbatch generate zorder --count 20 --pairs cases
    rm cases/[0-9]*.{in,out}
    quadbatch generate zorder --count 1 --depth 2 --pairs cases
    holds cases/1.in '2 3 3'
    holds cases/1.out 15
}

test_each_kind_lists_its_own_flags() {
    run generate interleave --signed
    refuses 'for interleave it takes' --axes
    lacks err --pairs
    run generate move --signed
    refuses 'for move it takes' --pairs
    lacks err --axes
}

run_tests
