#!/usr/bin/env bash
# One query from flags, the judges' formats, and the program's own options.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_cell_in_flags_gets_a_bare_answer() {
    run move --quadrant 341 --dx 2 --dy 1
    gives 424
    run zorder --depth 2 --row 3 --col 1
    gives 11
    run convert --depth 3 --zorder 45 --to grid,quadrant
    gives '3 6 3 341'
    run move --quadrant 1 --dx 1
    gives -1
}

test_other_spellings_and_cases_work() {
    run CONVERT --zoom 3 --tile-x 3 --tile-y 6 --to Morton
    gives 45
    run convert --zoom=3 --lng -22.5 --latitude -74
    gives 231
    run neighbours --quadkey 0
    gives 1 2 3
}

test_a_cell_in_flags_leaves_standard_input_unread() {
    lines quadkey 1 | { run convert --quadkey 2 --to tile && cat >rest; }
    gives 1/0/1
    holds rest quadkey 1
}

test_without_a_cell_the_table_is_standard_input() {
    lines depth,row,col 2,3,1 | run zorder
    gives depth,row,col,zorder 2,3,1,11
}

test_a_bad_value_is_exit_1_and_an_absent_one_exit_2() {
    run move --quadrant 301 --dx 2
    exits 1
    holds out
    says quadrant "'301'"
    run zorder --depth 2 --row 3
    refuses col
}

test_an_empty_key_is_the_root_only_at_depth_0() {
    run convert --quadkey '' --to tile
    exits 1
    says '--depth 0'
    run convert --quadkey '' --depth 0 --to tile
    gives 0/0/0
}

test_mistaken_usage_is_exit_2_with_a_hint() {
    run
    refuses --help
    run mvoe --quadrant 1
    refuses "'move'"
    run move --quadrnt 1
    refuses --quadrant
    run move --quadrant 1 --radius 2
    refuses radius
    run convert --x 1
    refuses col lon
    run move --quadrant
    refuses --quadrant
    run -j 0 move --quadrant 1
    refuses --threads
    run --kernel sse move --quadrant 1
    refuses portable
    run nothing.yaml
    refuses 'nothing.yaml: cannot read'
}

# Runs the command that the last message ends with.
follow_advice() {
    sed 's/.*: quadbatch /quadbatch /' err >advised
    try sh advised
}

test_values_typed_as_operands_get_the_command_that_was_meant() {
    for asked in 'move 341 2 1=424' 'move 424 -2 -1=341' 'move 3 341 2 1=424' \
        'move 3/3/6 2 1=3/5/5' 'zorder 2 3 1=11' 'parent 341=34' 'parent 0231=023'; do
        # shellcheck disable=SC2086
        run ${asked%=*}
        refuses 'there is no file'
        follow_advice
        gives "${asked#*=}"
    done
    run move 0231 2 1
    refuses "'0231'" 'as in: quadbatch move --quadrant 341'
    run parent 231
    refuses "'231'" '--quadrant 231' '--quadkey 231'
}

test_a_file_may_be_named_like_a_value() {
    lines quadrant,dx,dy 1,-1,0 >./341
    run move 341
    gives quadrant,dx,dy,new_quadrant 1,-1,0,2
}

test_the_judge_formats_are_spoken() {
    printf '3 341\n2 1\n 1 1 1\t0' | run --judge move
    gives 424 -1
    printf '2 3 1\r\n10 512 512\n' | run --judge zorder
    gives 11 786432
}

test_a_bad_judge_case_ends_the_run() {
    lines '3 341 2 1' '2 341 2 1' '3 341 2 1' | run --judge move
    exits 2
    holds out 424
    says ':2:' 341
    lines '2 3 1' '2 3' | run --judge zorder
    exits 2
    holds out 11
    lines '2 4 1' | run --judge zorder
    refuses "row '4'"
}

test_advice_for_a_judge_case_can_be_followed_in_its_format() {
    echo 1 2, 1 0 | run --judge move
    refuses "'2,'"
    lacks err 'has 2 digits'
    for case in '2 341 2 1' '4 341 2 1' '341 2 1 1' '3 301 0 0'; do
        echo "$case" | run --judge move
        refuses 'standard input:1:' number
        lacks err 'leave depth out'
        lacks err quadkey
    done
}

test_the_judge_reads_files_as_one_job() {
    lines '2 3 1' '1 0 0' '' >a.txt
    lines '' '1 1 1' >b.txt
    run --judge zorder a.txt b.txt
    gives 11 0 3
    lines 11 0 3 >answers.txt
    run --judge zorder --check --baseline answers.txt a.txt b.txt
    gives 'PASS 3 rows compared' '1 passed, 0 failed'
    echo '1 2 2' >>b.txt
    run --judge zorder a.txt b.txt a.txt
    exits 2
    says 'b.txt:3: ' "row '2'"
    run --judge zorder a.txt none.txt
    exits 2
    says 'none.txt: cannot read'
}

test_the_judge_checks_a_file_of_answers() {
    lines '3 341' '2 1' '1 1' '1 0' '1 2' '1 0' >cases.txt
    printf '424 \r\n-1\r\n1\r\n\r\n' >answers.txt
    run --judge move --check --baseline answers.txt cases.txt
    exits 0
    lines 424 2 1 | run --judge move --check --baseline - cases.txt
    exits 1
    has out ', 1 difference' 'standard input:2: case 2 (op=move depth=1 quadrant=1 dx=1 dy=0)'
    lines 424 1 >answers.txt
    run --judge move --check --baseline answers.txt cases.txt
    has out ', 2 differences' 'answers.txt: too few answers, 2 for 3 cases' 'out of step' 'answers.txt:2: case 2 '
    lines 424 -1 1 'done' >answers.txt
    run --judge move --check --baseline answers.txt cases.txt
    has out ', 1 difference' 'answers.txt: too many answers, 4 for 3 cases'
    lines 424.0 '"-1"' +1 >answers.txt
    run --judge move --check --baseline answers.txt cases.txt
    has out ', 3 differences'
    run --judge move --check cases.txt
    refuses --baseline
    run --judge move --baseline answers.txt cases.txt
    refuses 'add --check'
    run --judge move --check --baseline none.txt cases.txt
    refuses none.txt "your program's output"
}

test_a_setting_is_a_flag_under_each_of_its_names() {
    for flag in --format --output-format; do
        run convert --quadkey 1 --to tile $flag jsonl
        gives '{"tile":"1/1/0"}'
    done
    for flag in --column --columns; do
        table 'k 1' convert --to tile $flag quadkey=k
        gives k,tile 1,1/1/0
    done
}

test_a_job_from_flags_has_variables_and_patterns() {
    lines quadkey 1 >a1.csv
    lines quadkey 2 >a2.csv
    # shellcheck disable=SC2016 # quadbatch fills them
    local input='${N}?.csv' output='${OUT}.csv'
    run convert --to tile --set N=b --set N=a "$input" --set OUT=x=y -o "$output"
    gives_nothing
    holds x=y.csv quadkey,tile 1,1/1/0 2,1/0/1
    run convert --set M=a "$input"
    refuses "'N'" '--set NAME=VALUE'
    run convert --set N=b "$input"
    refuses 'b?.csv'
}

test_a_pair_with_no_equals_sign_gets_an_example_of_its_own() {
    run cover --where Austria
    refuses "--where 'Austria'" '--where NAME=Austria'
    run convert --set DAY
    refuses '--set DAY=2026-01-31'
    run convert --column lon
    refuses '--column lon=longitude_deg'
}

test_an_option_typed_as_a_command_gets_its_dashes() {
    for word in check help version; do
        run $word job.yaml
        refuses "did you mean --$word?"
    done
}

test_a_baseline_flag_outside_a_check_is_refused() {
    lines 1 >base.csv
    run convert --quadkey 1 --baseline base.csv
    refuses 'add --check'
    run convert --quadkey 1 --baseline base.csv --check
    exits 0
}

test_the_help_leads_with_a_move_and_a_lookup_and_their_true_answers() {
    quadbatch --help >help
    [ "$(wc -L <help)" -le 80 ] || fail "the help is too wide"
    grep -A2 '^Examples' <(head -n 10 help) | sed 1d >examples
    equal "$(sed 's/   .*//' examples | sh | xargs)" '424 11'
    equal "$(sed 's/.* //' examples | xargs)" '424 11'
}

test_the_version_names_the_kernel() {
    for kernel in $(kernels); do
        run --kernel "$kernel" --version
        exits 0
        has out "($kernel kernel)"
    done
    # The default is the fastest, so it shows if the tests' list has left one out.
    run --version
    has out "($(kernels | tail -n 1) kernel)"
}

test_quiet_keeps_errors_only() {
    table 'quadkey,n NA,1 9,2' convert -q --to tile
    exits 1
    says "t.csv:3: quadkey '9'"
    lacks err missing
}

test_output_and_messages_are_the_same_for_every_thread_count_and_kernel() {
    awk 'BEGIN {
        print "name,depth,row,col" >"t.csv"
        for (i = 1; i <= 60000; i++) {
            row = i % 7001 == 0 ? "x" : i % 997 == 0 ? "" : i * 31 % 65536
            printf "%s,16,%s,%d\n", i % 3 ? i : "\"a,\nb\"", row, i >"t.csv"
            printf "- {op: %s, depth: 16, row: %s, col: %d}\n", i % 3 ? "zorder" : "parent", row, i
        }
    }' >job.yaml
    for arguments in 'move --dx 9000 --to zorder,point t.csv' 'count --to-depth 5 t.csv' job.yaml; do
        rm -f first
        for kernel in $(kernels); do
            for threads in 1 2 7; do
                # shellcheck disable=SC2086
                run -j $threads --kernel "$kernel" --rejects rejects.csv $arguments
                exits 1
                cat out err rejects.csv >this
                [ -e first ] || cp this first
                same this first
            done
        done
    done
}

test_lines_need_no_column_positions_without_a_header() {
    echo a/3-1-2.png | run convert --input-format lines --pattern '{z}-{x}-{y}' --no-header
    gives a/3-1-2.png,3/1/2
}

test_a_key_taken_for_another_is_led_to_the_right_one() {
    run children --quadrant 34 --depth 3
    says --to-depth
    run parent --quadrant 341 --depth 1
    says --to-depth
    run zorder --depth 2 --row 3 --column 1
    refuses 'use --col,'
}

test_a_set_name_that_no_job_uses_gets_a_warning() {
    lines quadrant 4 | tee s.csv >t.csv
    # shellcheck disable=SC2016 # quadbatch fills it in
    lines 'vars: {DAY: s}' 'op: zorder' 'input: ${DAY}.csv' >job.yaml
    lines old >o.csv
    run job.yaml --set DYA=t -o o.csv
    refuses "'DYA'" "'DAY'"
    holds o.csv old
    run job.yaml --set DAY=t --set DYA=t --set REGION=a
    exits 0
    says "'DYA'" "'REGION'"
    run job.yaml --set DAY=t
    gives quadrant,zorder 4,3
    # shellcheck disable=SC2016
    run zorder --set DAY=t '${DAY}.csv'
    gives quadrant,zorder 4,3
}

test_another_word_for_a_flag_leads_to_the_flag() {
    for pair in right:dx level:depth n:depth out:output var:set; do
        run move --quadrant 341 "--${pair%:*}" 2
        refuses "did you mean --${pair#*:}?"
    done
}

test_an_operations_help_has_its_depth_and_its_box() {
    for op in interleave deinterleave; do
        quadbatch $op --help | has - 'bits for each axis'
    done
    for op in cover ranges size enclose filter; do
        quadbatch $op --help | has - --bbox
    done
    quadbatch move --help | lacks - --bbox 'bits for each axis'
}

test_the_other_digits_are_suggested_only_if_they_fit() {
    run convert --quadrant 301
    says 'or call it a quadkey'
    run convert --quadkey 341
    says 'or call it a quadrant'
    run convert --quadrant 1023012301230120
    says 'or call it a quadkey'
    for flags in '--quadrant 340' '--quadkey 340'; do
        # shellcheck disable=SC2086 # a flag and its value
        run convert $flags
        says 'wrong digit'
        lacks err 'call it' rounded
    done
    for flag in --quadrant=12341234123412300000 --quadkey=12341234123412300000 --quadrant=1231231231231230; do
        run convert $flag
        says 'a spreadsheet had rounded it'
        lacks err 'call it'
    done
}

test_likely_words_for_a_target_and_a_lookup_get_the_right_ones() {
    run offset --quadrant 341 --to 424
    refuses '(--target)'
    run offset --quadrant 341 --target 424
    gives '2 1'
    run lookup --depth 2 --row 3 --col 1
    refuses "did you mean 'zorder'?"
    run zorder --depth 2 --row 3 --col 1
    gives 11
}

run_tests
