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
    says "job.yaml:3: " "quadkey=01: expect is '1' in the file, but quadbatch gives '01'"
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

test_an_unmet_expect_names_its_case() {
    table 'note,ID,row,col,expect x,a7,3,1,12' zorder --depth 2 --check
    has out "t.csv:2: id=a7 op=zorder depth=2 row=3 col=1: expect is '12' in the file, but quadbatch gives '11'"
    job queries: '- {id: two words, op: move, quadrant: 341, dx: 2, dy: 1, expect: 423}'
    says "job.yaml:2: id='two words' op=move quadrant=341 dx=2 dy=1: expect is '423' in the file"
}

test_a_difference_names_its_case_even_if_the_output_does_not() {
    lines zorder 3 12 >base.csv
    table 'id,depth,row,col a,2,1,1 b,2,3,1' zorder --keep '' --check --baseline base.csv
    has out "base.csv:3: row 2 (id=b op=zorder depth=2 row=3 col=1): zorder is '12' in the baseline, but quadbatch gives '11'"
    lines 'baseline: base.csv' 'keep: [result]' 'queries: [{op: zorder, depth: 2, row: 3, col: 1}]' >job.yaml
    lines result 12 >base.csv
    run --check job.yaml
    has out '(op=zorder depth=2 row=3 col=1)'
}

test_the_right_case_is_named_far_into_a_table_and_after_a_removed_row() {
    { echo id,zorder && seq 60000 | sed 's/.*/n&,&/'; } >t.csv
    quadbatch convert t.csv --depth 9 --to zorder --keep '' | sed '9a 7
        30001s/.*/0/; 60001s/.*/1/' >base.csv
    run convert t.csv --depth 9 --to zorder --keep '' --check --baseline base.csv
    has out ', 3 differences' 'row 30,000 (id=n30000 op=convert depth=9 zorder=30000)' \
        'row 60,000 (id=n60000 op=convert depth=9 zorder=60000)'
    lines id,quadkey a,0 "\"b \"\"$(repeat 300 x)\",1" c,2 >t.csv
    quadbatch children t.csv --keep '' | sed 's/^12$/x/; s/^20$/y/' >base.csv
    run children t.csv --keep '' --check --baseline base.csv
    has out "row 7 (id='b \"xxx" "x...' op=children quadkey=1)" 'row 9 (id=c op=children quadkey=2)'
}

test_whole_numbers_match_as_numbers_but_keys_do_not() {
    table 'depth,row,col,expect 2,3,1,11.0' zorder --check
    exits 0
    table 'tile,expect 3/5/5,424.0' convert --to quadrant --check
    exits 1
    lines 'baseline: base.csv' 'keep: [result]' queries: '- {op: zorder, depth: 2, row: 3, col: 1}' \
        '- {tile: 2/1/1, to: [quadkey, zorder]}' >job.yaml
    for keep in result id,op,input,result,status,message; do
        quadbatch --update-baseline job.yaml --keep $keep >/dev/null
        sed -i 's/11/11.0/; s/03 3/03 3.0/' base.csv
        run --check job.yaml --keep $keep
        exits 0
        sed -i 's/03 3/3 3/' base.csv
        run --check job.yaml --keep $keep
        has out ', 1 difference'
    done
}

test_a_removed_and_an_added_row_are_one_difference_each() {
    { echo id,zorder && seq 1000 | sed 's/.*/r&,&/'; } >t.csv
    quadbatch convert --depth 9 --to tile --update-baseline --baseline base.csv t.csv >/dev/null
    sed -i '/^r5,/d; /^r900,/a new,0' t.csv
    run convert --depth 9 --to tile --check --baseline base.csv t.csv
    holds out 'FAIL 1,000 rows compared, 2 differences' \
        '  base.csv:6: removed row (id=r5 zorder=5): the baseline has it, but quadbatch does not give it' \
        '  base.csv:902: added row 900 (id=new zorder=0): quadbatch gives it, but the baseline does not have it' \
        '0 passed, 1 failed'
    sed -i 's/$/\r/' base.csv
    cp out first
    run convert --depth 9 --to tile --check --baseline base.csv t.csv
    same out first
}

# Every result is the same, and the ids after the deleted query all shift.
test_a_deleted_query_is_one_difference() {
    { lines 'name: far' 'baseline: base.csv' 'op: move' queries: && seq 20 | sed 's/.*/- {quadrant: 1, dx: &}/'; } >job.yaml
    quadbatch --update-baseline job.yaml >/dev/null
    sed -i '/dx: 3}/d' job.yaml
    run --check job.yaml
    has out ', 1 difference' 'base.csv:4: removed row (id=far:3 op=move quadrant=1 dx=3)'
}

test_an_id_that_changes_by_itself_is_a_difference() {
    lines id,result 2,1 >base.csv
    lines 'baseline: base.csv' 'keep: [id, result]' 'queries: [{quadkey: 1}]' >job.yaml
    run --check job.yaml
    has out "id is '2' in the baseline, but quadbatch gives '1'"
}

test_a_long_report_passes_with_every_input_reworded() {
    { lines 'baseline: base.csv' 'depth: 9' queries: && seq 40000 | sed 's/.*/- {zorder: &}/'; } >job.yaml
    quadbatch --update-baseline job.yaml >/dev/null
    sed -i 's/zorder: /zorder: +/' job.yaml
    run --check job.yaml
    exits 0
}

test_another_header_is_one_difference_and_shared_columns_are_still_compared() {
    start
    lines dy,dx,quadrant,old,new_quadrant 1,2,341,a,423 0,0,301,b, >base.csv
    run --check job.yaml
    has out ', 2 differences' "base.csv:1: the header differs; only the baseline has 'old'" "'423'"
}

test_a_long_baseline_is_compared_in_bounded_memory() {
    need_plain_build
    quadbatch children --quadkey 0 --to-depth 11 | sed '1i quadkey' >t.csv
    quadbatch convert --to tile --update-baseline --baseline base.csv t.csv >/dev/null
    for deleted in '5=1 difference' '5,500004=500,000 differences'; do
        sed "${deleted%=*}d" t.csv >short.csv
        run convert --to tile --check --baseline base.csv short.csv
        has out " compared, ${deleted#*=}"
        [ -x /usr/bin/time ] || skip "GNU time is not installed"
        try /usr/bin/time -qf %M -o peak quadbatch -j 2 convert --to tile --check --baseline base.csv short.csv
        [ "$(cat peak)" -le $((24 * 1024)) ] || fail "the peak was $(cat peak) KiB"
    done
}

test_a_baseline_may_be_saved_again_by_a_spreadsheet() {
    start
    printf '\xef\xbb\xbfquadrant,dx,dy,new_quadrant\r\n"341",2,1,424\r\n301,0,0,""' >base.csv
    run --check job.yaml
    ends 0 '1 passed, 0 failed'
}

test_a_value_that_was_written_for_a_spreadsheet_compares_as_its_text() {
    lines id,quadkey,dx,dy 007,0230,1,0 008,0231,0,0 009,0232,0,0 >t.csv
    quadbatch move t.csv --to quadkey,tile --spreadsheet -o base.csv
    has base.csv '"=""0231"""' '"=""4/3/6"""'
    run move t.csv --to quadkey,tile --check --baseline base.csv
    ends 0 '1 passed, 0 failed'
    sed 2d t.csv | run move --to quadkey,tile --check --baseline base.csv
    has out ', 1 difference' 'base.csv:2: removed row'
    quadbatch move t.csv --spreadsheet | sed 1s/new_quadkey/expect/ >expects.csv
    run move --check expects.csv
    gives 'PASS 3 rows compared' '1 passed, 0 failed'
    table 'quadkey,expect 0231,="231"' convert --check
    has out "expect is '231' in the file, but quadbatch gives '0231'"
    lines 'queries: [{quadkey: "0231"}, {quadkey: "0231", to: [quadkey, tile]}]' >job.yaml
    quadbatch job.yaml --spreadsheet -o base.csv
    run job.yaml --check --baseline base.csv
    ends 0 '1 passed, 0 failed'
}

test_a_baseline_is_csv_whatever_the_output_is() {
    lines id,quadkey 'a b,0231' >t.csv
    lines 'queries: [{quadkey: "0231", to: tile}]' >job.yaml
    for format in --spreadsheet --format={csv,jsonl,json,geojson,lines} --output=o.json; do
        for job in 'convert --to tile t.csv' 'count t.csv' job.yaml; do
            read -ra words <<<"$job"
            quadbatch "${words[@]}" >plain.csv
            run "${words[@]}" "$format" --update-baseline --baseline base.csv
            same base.csv plain.csv
            run "${words[@]}" "$format" --check --baseline base.csv
            ends 0 '1 passed, 0 failed'
            sed -i 's/0231/231/; s,4/3/6,4/3/7,' base.csv
            run "${words[@]}" "$format" --check --baseline base.csv
            ends 1 '0 passed, 1 failed'
        done
    done
    only_files base.csv job.yaml plain.csv t.csv
    for saved in base.json base.jsonl; do
        quadbatch job.yaml -o $saved
        run job.yaml --check --baseline $saved
        refuses "$saved:1: " 'a baseline is CSV' --update-baseline
    done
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

test_a_step_with_nothing_to_compare_runs_if_a_later_job_reads_it() {
    lines quadkey 231 >t.csv
    lines 'input: t.csv' 'to: tile' 'keep: []' 'output: mid.csv' >first.yaml
    lines 'input: ./mid.csv' 'to: quadrant' 'baseline: b.csv' >second.yaml
    run --update-baseline first.yaml second.yaml
    ends 0 '1 passed, 0 failed'
    holds b.csv tile,quadrant 3/3/6,341
    run --check first.yaml second.yaml
    ends 0 '1 passed, 0 failed'
    has out 'RAN first.yaml:1: '
    only_files b.csv first.yaml second.yaml t.csv
}

test_a_step_that_no_job_reads_is_exit_2_and_no_later_baseline_is_written() {
    lines quadkey 231 >t.csv
    lines jobs: '- {input: t.csv, output: mid.csv}' '- {input: t.csv, baseline: b.csv}' >job.yaml
    run --update-baseline job.yaml
    exits 2
    says job.yaml:2: 'baseline: FILE'
    lacks err --check
    only_files job.yaml t.csv
}

test_an_update_warns_of_the_bad_rows_that_it_records() {
    start
    run --update-baseline job.yaml
    exits 0
    says 'moves: the baseline records 1 bad row' '--check --strict'
    run --check --strict job.yaml
    ends 1 '0 passed, 1 failed'
    has out "t.csv:3: quadrant '301'"
}

test_blank_expects_are_counted_and_strictness_fails_them() {
    table 'quadkey,expect 1,1 2, 9,error 3,NA' convert --check
    ends 0 '1 passed, 0 failed'
    has out '2 rows compared, 2 rows with a blank expect'
    run convert --check --strict t.csv
    ends 1 '0 passed, 1 failed'
    has out ', 2 differences' 't.csv:3: op=convert quadkey=2: expect is blank' t.csv:5:
    table 'quadkey,expect 1,1 9,error' convert --check --strict
    exits 0
}

test_strictness_fails_missing_values_and_skipped_rows_and_changes_no_output() {
    table 'quadkey,n NA,1 9,2 1,3' convert --status --on-error skip
    exits 0
    cp out lenient
    run convert --status --on-error skip --strict t.csv
    exits 1
    same out lenient
    says 't.csv:2: ' 'a value is missing' "t.csv:3: quadkey '9'"
    table 'quadkey,n NA,1 1,3' count --strict
    exits 1
}

test_max_messages_sets_how_many_are_shown() {
    { echo zorder,expect && seq 3000 | sed 's/$/,0/'; } >t.csv
    for shown in =20 --max-messages=3=3 --max-messages=0=3000; do
        # shellcheck disable=SC2086
        run convert --depth 9 t.csv ${shown%=*}
        equal "$(grep -c 'expect is' err)" "${shown##*=}"
    done
    cut -d, -f1 t.csv >plain.csv
    sed '1s/expect/new_zorder/' t.csv >base.csv
    for shown in =10 --max-messages=25=25 --max-messages=0=3000; do
        # shellcheck disable=SC2086
        run convert --depth 9 --check --baseline base.csv plain.csv ${shown%=*}
        has out '3,000 differences'
        equal "$(grep -c '^  ' out)" "${shown##*=}"
    done
    run convert --max-messages -1 t.csv
    refuses --max-messages
}

# Each test case of report.xml, as a parser reads it.
junit_cases() {
    need python3
    python3 -X utf8 -c 'import xml.etree.ElementTree as tree
suite = tree.parse("report.xml").find("testsuite")
print(*(suite.get(name) for name in ("tests", "failures", "errors", "skipped")))
for case in suite:
    print(case.get("name"), *(f"{each.tag} {each.text}" for each in case))' >cases
}

test_junit_has_a_case_for_each_job_and_keeps_text_as_text() {
    lines jobs: '- {queries: [{quadkey: 1, expect: 1}]}' '- name: "<a b=\"&\">한글\x01"' \
        '  queries: [{id: "]]></failure>", quadkey: 1, expect: 2}]' >job.yaml
    run --check --junit report.xml job.yaml
    ends 1 '1 passed, 1 failed'
    junit_cases
    holds cases '2 1 0 0' job.yaml \
        "<a b=\"&\">한글\\x01 failure job.yaml:4: id=]]></failure> op=convert quadkey=1: expect is '2' in the file, but quadbatch gives '1'" ''
}

test_junit_replaces_an_old_report_when_the_run_fails_and_never_a_job_file() {
    start
    quadbatch --check --junit report.xml job.yaml >/dev/null
    rm t.csv
    run --check --junit report.xml job.yaml
    exits 2
    junit_cases
    has cases '1 0 1 0' 'error cannot read'
    run --check --junit job.yaml job.yaml
    refuses 'not XML'
    has job.yaml moves
    run --junit report.xml job.yaml
    refuses 'add --check'
}

test_a_pattern_that_matches_the_baseline_is_refused() {
    lines quadkey 1 >a.csv
    lines 'op: count' 'input: "*.csv"' 'baseline: good.csv' >job.yaml
    run --update-baseline job.yaml
    for mode in --check --update-baseline; do
        run $mode job.yaml
        refuses "'good.csv' is also among the job's inputs" pattern
    done
}

test_a_region_is_read_as_an_input_is() {
    lines quadkey 1 >cells.csv
    run cover --region cells.csv --depth 2 -o cells.csv
    refuses "the job's input"
    holds cells.csv quadkey 1
    lines jobs: '- {op: compact, input: cells.csv, output: area.csv}' \
        '- {op: cover, region: area.csv, depth: 2, baseline: base.csv}' >job.yaml
    run --update-baseline job.yaml
    exits 0
    has out RAN UPDATED
}

test_a_baseline_with_no_result_is_refused() {
    lines 'baseline: base.csv' 'queries: [{op: move, quadrant: 341, dx: 2}]' >job.yaml
    lines id 1 >base.csv
    for mode in --update-baseline --check; do
        run $mode job.yaml --keep id
        refuses 'add result to keep'
    done
    for kept in result result.quadrant; do
        run --update-baseline --strict job.yaml --keep id,$kept
        exits 0
        holds err
    done
}

test_junit_names_are_unique_and_a_comment_changes_none() {
    query='queries: [{quadkey: 1, expect: 1}]'
    lines jobs: "- {$query}" "- {name: a, $query}" "- {$query}" "- {name: a, $query}" "- {name: a (2), $query}" >job.yaml
    for _ in before after; do
        run --check --junit report.xml job.yaml
        junit_cases
        holds cases '5 0 0 0' job.yaml a 'job.yaml (2)' 'a (2)' 'a (2) (2)'
        sed -i '1i # a comment' job.yaml
    done
}

test_an_update_leaves_an_unchanged_baseline_alone_and_counts_changes() {
    start
    touch -d 2001-01-01 base.csv
    before=$(stat -c '%i %Y' base.csv)
    run --update-baseline job.yaml
    ends 0 '1 passed, 0 failed'
    has out 'UNCHANGED job.yaml:1: moves: 2 rows left unchanged in base.csv'
    equal "$(stat -c '%i %Y' base.csv)" "$before"
    only_files base.csv job.yaml t.csv
    cp base.csv wanted.csv
    for edit in 's/424/423/=1 row' 's/,2,/,2.0,/=1 row' '2d=1 row' '2p;3s/$/x/=2 rows' '1s/dx/x/=2 rows' '3s/^/"/=2 rows' 'd=2 rows'; do
        sed -i "${edit%=*}" base.csv
        run --update-baseline job.yaml
        ends 0 '1 passed, 0 failed'
        has out "2 rows written to base.csv, ${edit#*=} changed"
        same base.csv wanted.csv
    done
}

test_queries_with_no_expect_are_counted_and_strictness_fails_them() {
    lines queries: '- {quadkey: 0}' '- {quadkey: 1, expect: 1}' '- {quadkey: 2}' >job.yaml
    run --check job.yaml
    gives 'PASS job.yaml:1: 1 row compared, 2 rows with no expect' '1 passed, 0 failed'
    run --check --strict job.yaml
    ends 1 '0 passed, 1 failed'
    has out ', 2 differences' 'job.yaml:2: the query has no expect' job.yaml:4:
    run --strict job.yaml
    exits 1
    says job.yaml:2: job.yaml:4:
    for mode in --update-baseline --check; do
        run $mode --strict --baseline base.csv job.yaml
        ends 0 '1 passed, 0 failed'
    done
    sed -i 's/, expect: 1//' job.yaml
    run --strict job.yaml
    exits 0
    holds err
    sed -i 's/\([0-9]\)}/\1, expect: \1}/' job.yaml
    run --check --strict job.yaml
    gives 'PASS job.yaml:1: 3 rows compared' '1 passed, 0 failed'
}

test_expect_error_passes_a_bad_value_and_no_misspelling() {
    job 'keep: [status]' queries: '- {op: move, quadrant: 301, dx: 1, expect: error}' \
        '- {op: move, quadrant: 341, dx: [1], expect: error}' '- {op: mvoe, quadrant: 341, dx: 1, expect: error}' \
        '- {op: move, quadrant: 301, ddx: 1, expect: error}' '- {quadkey: 9, expect: error}'
    exits 1
    holds out status ok ok error error ok
    says "job.yaml:5: op 'mvoe'" "job.yaml:6: the key 'ddx'"
}

test_expect_minus_1_is_off_the_grid_in_any_notation() {
    for to in quadrant xyz point wkt quadkey,tile; do
        table 'quadrant,dx,expect 1,1,-1 1,1,-1.0 2,1,-1 1,1,-2' move --dy 0 --to $to --check
        has out ', 2 differences' t.csv:4: t.csv:5:
        lines "queries: [{op: move, quadrant: 1, dx: 1, to: [$to], expect: -1}]" >job.yaml
        run --check job.yaml
        exits 0
    done
    run move --quadrant 1 --dx 1 --expect -1 'then' children --to point
    exits 0
}

test_an_expect_that_a_spreadsheet_rounded_is_named_as_that() {
    table 'depth,row,col,expect 29,342138332,121021048,1.59083066535885E+017' zorder --check
    exits 1
    has out "gives '159083066535884768'" 'may have rounded it'
    table 'depth,row,col,expect 2,3,1,12.0' zorder --check
    exits 1
    lacks out rounded
}

test_each_sheet_of_a_check_has_its_own_verdict_also_beside_job_files() {
    mkdir cases
    lines op,quadrant,dx,dy,expect move,341,2,1,424 >cases/a.csv
    lines op,depth,row,col,expect zorder,2,3,1,12 >cases/b.csv
    lines '- {op: zorder, quadrant: 424, expect: 51}' >c.yaml
    run --check cases/*.csv
    exits 1
    has out 'PASS cases/a.csv' 'FAIL cases/b.csv' "gives '11'" '1 passed, 1 failed'
    run --check cases/a.csv c.yaml --junit report.xml
    exits 0
    has out '2 passed, 0 failed'
    has report.xml 'name="cases/a.csv"' 'name="c.yaml"'
    run c.yaml cases/a.csv --format lines
    gives 51 424
    run c.yaml cases/a.csv -o cases/a.csv
    refuses cases/a.csv
    holds cases/a.csv op,quadrant,dx,dy,expect move,341,2,1,424
}

test_a_sheet_with_its_own_result_or_status_is_the_same_when_run_again() {
    table 'op,quadrant,result,status zorder,424,mine,open'
    gives op,quadrant,result,status,new_result,new_status,message zorder,424,mine,open,51,ok,
    cp out once.csv
    run once.csv
    same out once.csv
}

test_an_output_that_was_saved_as_tsv_serves_as_a_baseline() {
    table 'op,quadrant,dx,dy move,341,2,1' -o good.tsv
    run t.csv --check --baseline good.tsv
    exits 0
    sed -i s/424/423/ good.tsv
    run t.csv --check --baseline good.tsv
    exits 1
    has out "result is '423' in the baseline, but quadbatch gives '424'"
}

test_a_column_that_is_nearly_expect_is_named() {
    for name in expected Expected_result expct answer; do
        for op in move --check; do
            table "op,quadrant,dx,dy,$name move,341,2,1,424" $op --check
            refuses "(--column expect='$name')"
            run $op --check t.csv --column expect=$name
            exits 0
            has out '1 row compared'
        done
    done
    table 'op,quadrant,dx,dy,export move,341,2,1,424' --check
    refuses 'give its rows an expect'
}

run_tests
