#!/usr/bin/env bash
# What becomes of bad rows, and how they are accounted for.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

rows='id,quadkey a,1 b,9 c,NA d,2'

test_by_default_a_bad_row_is_written_without_a_result() {
    table "$rows" convert --to tile
    exits 1
    holds out id,quadkey,tile a,1,1/1/0 b,9, c,NA, d,2,1/0/1
    says "quadbatch: t.csv:3: quadkey '9'" '; '
}

test_skip_leaves_it_out_and_counts_it() {
    table "$rows" convert --to tile --on-error skip
    exits 0
    holds out id,quadkey,tile a,1,1/1/0 c,NA, d,2,1/0/1
    says skipped
}

test_stop_ends_the_run_and_keeps_the_old_output() {
    echo old >o.csv
    table "$rows" convert --on-error stop -o o.csv
    refuses t.csv:3:
    holds o.csv old
    only_files o.csv t.csv
}

test_verbose_counts_add_up() {
    table "$rows" convert -v
    says '4 rows read: 2 answered, 1 missing, 0 skipped, 1 error; 4 rows written'
    table "$rows" children -v --on-error skip
    says '4 rows read: 2 answered, 1 missing, 1 skipped, 0 errors; 9 rows written'
}

test_rejects_hold_each_bad_row_with_its_line_and_text() {
    lines id,quadkey '"a' 'b",1' =c,9 d | run convert --rejects r.csv
    exits 1
    sed -E 's/^([^,]*,[0-9]+),("[^"]*"|[^,]*),/\1,/' r.csv >brief
    holds brief source,line,reason,text "standard input,4,\"'=c,9\"" 'standard input,5,d'
}

test_many_bad_rows_get_twenty_messages_and_a_count() {
    { echo quadkey && yes 9 | head -n 100000; } | run convert --rejects r.csv
    exits 1
    equal "$(wc -l <err) $(wc -l <out) $(wc -l <r.csv)" '21 100001 100001'
    says :21: 100,000
    has r.csv ,100001,
}

test_formulas_are_escaped_in_reports_and_on_request_in_tables() {
    job 'keep: [id, result]' queries: '- {id: =1+1, op: move, quadkey: 1, dx: 1}' '- {id: -5, quadkey: 1}'
    gives id,result "'=1+1,-1" -5,1
    table 'a,quadkey @x,1' convert
    gives a,quadkey,new_quadkey @x,1,1
    run convert --escape-formulas t.csv
    gives a,quadkey,new_quadkey "'@x,1,1"
}

test_control_characters_cannot_reach_the_terminal() {
    printf 'quadkey\n\33]0;x\7\n' >$'\e[2J.csv'
    run convert $'\e[2J.csv'
    exits 1
    says '\x1b]0;x\x07'
    lacks err $'\e'
}

run_tests
