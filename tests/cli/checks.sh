#!/usr/bin/env bash
# Regression checks: expect, baselines, --check and --update-baseline.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

start() {
    lines quadrant,dx,dy 341,2,1 301,0,0 >t.csv
    lines quadrant,dx,dy,new_quadrant 341,2,1,424 301,0,0, >base.csv
    lines 'name: moves' 'input: t.csv' 'op: move' 'baseline: base.csv' 'output: o.csv' >job.yaml
}

ends() {
    exits "$1"
    equal "$(tail -n 1 out)" "$2"
}

test_an_unmet_expect_is_a_mismatch() {
    job 'keep: [result, status]' queries: '- {quadkey: 01, expect: 1}' \
        '- {quadkey: 9, expect: error}' '- {quadkey: 1, expect: error}' \
        '- {op: neighbors, quadkey: 0, expect: [1, 2, 3]}' '- {op: neighbors, quadkey: 0, expect: 1 2}'
    exits 1
    holds out result,status 01,mismatch ,ok 1,mismatch {1,2,3},ok {1,2,3},mismatch
    says "job.yaml:3: " "wanted '1', got '01'"
}

test_a_table_has_its_expects_in_a_column() {
    table 'tile,expect 1/1/0,1 1/1/0, NA,1 1/1/0,2 9,error' convert --to quadkey --status --keep ''
    exits 1
    holds out quadkey,status 1,ok 1,ok ,mismatch 1,mismatch ,ok
}

test_a_check_passes_a_recorded_bad_row_and_writes_nothing() {
    start
    run --check job.yaml
    ends 0 '1 passed, 0 failed'
    has out moves '2 rows'
    only_files base.csv job.yaml t.csv
}

test_a_bad_row_fails_a_count_since_no_baseline_records_it() {
    lines quadkey,count 1,1 >base.csv
    table 'quadkey 1 9' count --baseline base.csv --check
    ends 1 '0 passed, 1 failed'
    has out t.csv:3:
    run count --baseline base.csv --check --on-error skip t.csv
    ends 0 '1 passed, 0 failed'
    says 'skipped 1 bad row'
    run count --baseline new.csv --update-baseline t.csv
    exits 1
    same new.csv base.csv
}

test_an_expect_flag_takes_a_list() {
    run children --quadkey 1 --expect 10,11,12,13
    gives 1{0,1,2,3}
    edge=85.0511287798066
    run convert --tile 1/0/0 --to depth,wkt --expect "1,POLYGON((-180 0,0 0,0 $edge,-180 $edge,-180 0))"
    exits 0
}

test_a_difference_shows_the_row_the_column_and_both_values() {
    start
    sed -i s/424/423/ base.csv
    run --check job.yaml
    ends 1 '0 passed, 1 failed'
    has out 'row 1' new_quadrant "'423'" "'424'"
    has base.csv 423
}

test_extra_and_absent_rows_are_differences() {
    start
    echo 1,0,0,1 >>base.csv
    run --check job.yaml
    ends 1 '0 passed, 1 failed'
    sed -i '3,$d' base.csv
    run --check job.yaml
    ends 1 '0 passed, 1 failed'
}

test_a_baseline_may_be_saved_again_by_a_spreadsheet() {
    start
    printf '\xef\xbb\xbfquadrant,dx,dy,new_quadrant\r\n"341",2,1,424\r\n301,0,0,""' >base.csv
    run --check job.yaml
    ends 0 '1 passed, 0 failed'
}

test_a_reports_input_and_message_are_not_compared_and_degrees_are_close() {
    lines id,op,input,result,status,message '1,convert,x,-22.5 -74.0195433115027,ok,y' >base.csv
    lines 'baseline: base.csv' 'queries: [{quadkey: 231, to: point}]' >job.yaml
    run --check job.yaml
    ends 0 '1 passed, 0 failed'
    sed -i s/115027/116/ base.csv
    run --check job.yaml
    ends 1 '0 passed, 1 failed'
}

test_a_check_with_nothing_to_compare_is_exit_2() {
    start
    rm base.csv
    run --check job.yaml
    exits 2
    says base.csv --update-baseline
    echo '- {quadkey: 1}' | run --check -
    exits 2
    says expect
}

test_a_checked_chain_never_reads_a_stale_file() {
    lines quadkey 231 >t.csv
    lines tile 0/0/0 >mid.csv
    lines tile 3/3/6 >a.csv
    lines tile,quadrant 3/3/6,341 >b.csv
    lines jobs: '- {input: t.csv, to: tile, keep: [], output: mid.csv, baseline: a.csv}' \
        '- {input: mid.csv, to: quadrant, baseline: b.csv}' >job.yaml
    mkdir tmp
    TMPDIR=$PWD/tmp run --check job.yaml
    ends 0 '2 passed, 0 failed'
    holds mid.csv tile 0/0/0
    only_files a.csv b.csv job.yaml mid.csv t.csv tmp
}

test_an_update_rewrites_baselines_unless_an_expect_fails() {
    start
    mv base.csv wanted.csv
    run --update-baseline job.yaml
    exits 0
    same base.csv wanted.csv
    lines 'baseline: base.csv' 'queries: [{quadkey: 1, expect: 2}]' >job.yaml
    run --update-baseline job.yaml
    exits 1
    same base.csv wanted.csv
    only_files base.csv job.yaml t.csv wanted.csv
}

run_tests
