#!/usr/bin/env bash
# --judge with --run: marking a program that reads one case.
# shellcheck disable=SC2016 # the commands are expanded by the shell that --run starts
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Long enough for any machine, in runs that do not test the limit.
PATIENT=--time-limit=100

# blames 'NUMBER...' TEXT: just these cases differ, in this order, and each says this.
blames() {
    [ -n "$1" ] || fail "no case is at fault"
    exits 1
    equal "$(sed -n 's/^  [^ ]* case \([0-9]*\) (.*/\1/p' out | xargs)" "$1"
    equal "$(grep -cF -e "$2" out)" "$(wc -w <<<"$1")"
}

# numbers_where AWK_CONDITION
numbers_where() {
    awk "$1 { print NR }" | xargs
}

# on_one_case COMMAND OPTION...
on_one_case() {
    echo 2 3 1 | run --judge zorder $PATIENT --run "$@"
}

all_are_gone() {
    local process
    while read -r process; do
        [ ! -e "/proc/$process" ] || return 1
    done <processes
}

has_started() {
    [ "$(wc -l <processes)" -ge "$1" ]
}

# Leaves a child, an orphan and an orphan in a new session, and lists them and itself.
write_forker() {
    need setsid
    : >processes
    cat >forker <<'END'
echo $$ >>processes
sleep 1000 & echo $! >>processes
(sleep 1000 & echo $! >>processes)
(setsid sh -c 'sleep 1000 & echo $!; echo $$; exec sleep 1000' &) | head -n 2 >>processes
END
}

test_a_c_solution_fails_just_where_it_is_at_fault() {
    need cc
    cc -o mine "$SOURCE_DIR/tests/support/one_case.c"
    ulimit -c 0
    quadbatch generate zorder --depth 1-32 --count 60 --format judge >cases.txt
    marking=(--judge zorder --max-messages 0 -j 3 cases.txt)
    run "${marking[@]}" $PATIENT --run ./mine
    gives 'PASS 60 rows compared' '1 passed, 0 failed'
    run "${marking[@]}" $PATIENT --run './mine 32-bit'
    blames "$(numbers_where '$2 >= 65536 || $3 >= 65536' <cases.txt)" 'wrong answer'
    has out "(op=zorder depth=17 row=131071 col=131071): wrong answer: it printed '4294967295', but quadbatch gives '17179869183'"
    for command in './mine crashing' 'exec ./mine crashing'; do
        run "${marking[@]}" $PATIENT --run "$command"
        blames "$(numbers_where '$2 == 0' <cases.txt)" 'it crashed (Segmentation fault)'
    done
    run "${marking[@]}" --time-limit 1 --run './mine looping'
    blames "$(numbers_where '$1 == 17 && $2 == 0' <cases.txt)" 'time limit of 1 s'
}

test_a_python_solution_gets_two_lines_and_fails_just_where_it_is_at_fault() {
    need python3
    python=$(python3 -c 'import sys; print(sys.executable)')
    mine="'$python' -S '$SOURCE_DIR/tests/support/one_case.py'"
    # The top bit of a row or column is set by any first digit but 2.
    lines '3 341 2 1' '1 1 1 0' "33 $(repeat 33 4) -1 0" '2 11 0 0' "33 2$(repeat 32 4) -1 0" '1 3 0 -1' >cases.txt
    run --judge move cases.txt $PATIENT --run "$mine right"
    gives 'PASS 6 rows compared' '1 passed, 0 failed'
    run --judge move cases.txt $PATIENT --run "$mine 32-bit"
    blames 3 'wrong answer'
    run --judge move cases.txt $PATIENT --run "$mine crashing"
    blames '2 6' "exit status 1; standard error ends 'IndexError: off the grid'"
    run --judge move cases.txt --run "$mine looping"
    blames 4 'cases.txt:4: case 4 (op=move depth=2 quadrant=11 dx=0 dy=0): it passed the time limit of 2 s'
}

test_an_answer_is_text_and_only_the_white_space_around_it_is_free() {
    on_one_case 'printf "\n 11 \r\n\n"; echo debugging >&2'
    gives 'PASS 1 row compared' '1 passed, 0 failed'
    for command in 'echo 11.0' 'echo 011' 'echo 11; echo 11' 'printf "11\0"' true 'echo 11; exit 3' ./absent; do
        on_one_case "$command"
        ends_with_one_difference
    done
    has out 'exit status 127' 'not found'
}

ends_with_one_difference() {
    exits 1
    has out ', 1 difference' '(op=zorder depth=2 row=3 col=1)' "$@"
}

test_a_flood_of_either_output_is_ended() {
    for command in yes 'yes >&2' 'echo 11; head -c 1048574 /dev/zero >&2'; do
        on_one_case "$command"
        ends_with_one_difference 'over 1 MiB'
    done
    on_one_case 'echo 11; head -c 1048573 /dev/zero >&2'
    exits 0
}

test_control_characters_are_escaped_in_messages_and_junit() {
    on_one_case 'printf "\033[2J<\0\377"; printf "a\007b" >&2' --junit report.xml
    ends_with_one_difference "'\\x1b[2J<\\x00\\xff'" "'a\\x07b'"
    has report.xml "'\\x1b[2J&lt;\\x00\\xff'" "'a\\x07b'"
}

test_no_process_outlives_its_case() {
    write_forker
    on_one_case '. ./forker; echo 11'
    exits 0
    has_started 5
    all_are_gone
    on_one_case '. ./forker; yes'
    ends_with_one_difference 'over 1 MiB'
    all_are_gone
    on_one_case 'trap "" TERM; . ./forker; exec >&- 2>&-; wait' --time-limit 0.3
    ends_with_one_difference 'time limit'
    all_are_gone
}

test_no_process_outlives_a_signal() {
    lines '2 3 1' '1 0 0' '1 1 1' >cases.txt
    set -m # or else a job in the background would ignore SIGINT
    for name in INT TERM KILL; do
        write_forker
        env --default-signal quadbatch --judge zorder cases.txt -j 2 $PATIENT --run '. ./forker; wait' &
        wait_until has_started 10
        kill -$name $!
        try wait $!
        exits $((128 + $(kill -l $name)))
        [ $name != KILL ] || wait_until all_are_gone
        all_are_gone
    done
}

# The first case can only end once the second has begun.
test_cases_run_side_by_side_and_are_reported_in_order() {
    mkfifo meeting
    lines '1 0 1' >a.txt
    lines '' '2 3 1' >b.txt
    run --judge zorder a.txt b.txt -j 2 $PATIENT --run 'if grep -q ^1; then cat meeting; else echo x >meeting; fi'
    blames '1 2' 'wrong answer'
    has out 'a.txt:1: case 1' 'b.txt:2: case 2'
}

test_answers_stay_with_their_cases_far_into_a_file() {
    quadbatch generate move --count 5000 --format judge >cases.txt
    quadbatch generate move --count 5000 | sed '1d; s/.*,//; 4001s/.*/x/; s/$/\r/' >answers.txt
    run --judge move --check --baseline answers.txt cases.txt
    has out ', 1 difference' 'answers.txt:4000: case 4,000 ' "$(sed -n '8000s/\(.*\) /dx=\1 dy=/p' cases.txt))"
}

test_a_leading_count_is_refused_with_the_way_to_drop_it() {
    lines 2 '2 3 1' '1 1 1' >zorder.txt
    lines '' 1 '3 341' '2 1' >move.txt
    run --judge zorder zorder.txt --run 'touch started'
    refuses zorder.txt:1: 'count of the cases' 'tail -n +2 '
    only_files move.txt zorder.txt
    run --judge move move.txt
    refuses move.txt:2: 'tail -n +3 '
    tail -n +3 move.txt | run --judge move
    gives 424
    lines 2 3 1 | run --judge zorder
    gives 11
}

test_mistaken_usage_starts_nothing() {
    for limit in 0 -1 soon 1e9 ''; do
        on_one_case 'touch started' --time-limit="$limit"
        refuses '--time-limit 0.5'
    done
    on_one_case 'touch started' --baseline answers.txt
    refuses 'remove --baseline'
    on_one_case 'touch started' --update-baseline
    refuses 'remove --update-baseline'
    on_one_case ' '
    refuses '--run ./mine'
    run --judge zorder --time-limit 1
    refuses 'only for --run'
    run --judge zorder --run 'touch started'
    refuses 'no rows'
    job 'run: touch started' 'queries: [{quadkey: 1}]'
    refuses "'run'"
    run job.yaml --run 'touch started'
    refuses '--judge move'
    only_files job.yaml
}

test_cases_in_another_format_are_told_the_judges() {
    for format in csv jsonl yaml; do
        quadbatch generate zorder --format $format >cases
        run --judge zorder cases
        refuses 'cases:1' 'add --format judge'
    done
    quadbatch generate zorder --depth 2 --count 1 --format judge | run --judge zorder
    gives 15
}

test_a_command_that_lacks_its_quotes_is_told_so() {
    echo 'echo 11' >mine.sh
    on_one_case sh mine.sh
    refuses "--run 'sh mine.sh'"
    on_one_case java Main
    refuses "--run 'java Main'"
    on_one_case 'sh mine.sh'
    exits 0
}

test_a_command_that_cannot_start_gets_a_hint() {
    lines '#!/bin/sh' 'echo 11' >mine
    for command in mine ./mine; do
        on_one_case $command
        has out 'exit status 12' 'as ./mine' "'python3 mine.py'" compile
    done
    on_one_case 'exit 3'
    lacks out compile
    chmod +x mine
    on_one_case ./mine
    exits 0
}

run_tests
