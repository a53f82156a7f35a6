#!/usr/bin/env bash
# Job files: their forms, their reports and their mistakes.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

header=id,op,input,result,status,message
move='{op: move, quadrant: 341, dx: 2, dy: 1}'
json_move='{"op":"move","quadrant":"341","dx":2,"dy":1}'
moved='move,quadrant=341 dx=2 dy=1,424,ok,'

test_a_report_has_a_row_for_each_result() {
    job queries: "  - $move" '  - {id: first-z, op: zorder, depth: 2, row: 3, col: 1, expect: 11}' \
        '  - {op: move, quadrant: 1, dx: 1}' '  - {op: convert, depth: 3, zorder: 45, to: grid}' \
        '  - {op: neighbors, quadkey: 0}' '  - {quadkey: 0123, to: [quadkey, depth]}'
    gives $header "1,$moved" 'first-z,zorder,depth=2 row=3 col=1,11,ok,' \
        '3,move,quadrant=1 dx=1,-1,off-grid,' '4,convert,depth=3 zorder=45 to=grid,3 6 3,ok,' \
        5,neighbors,quadkey=0,{1,2,3},ok, '6,convert,"quadkey=0123 to=quadkey,depth",0123 4,ok,'
}

test_an_input_with_commas_or_quotes_is_one_field() {
    lines '- {tile: "a,3-1-2"}' "- {tile: 'a\"3-1-2'}" '- {tile: "3-1-2\n"}' '- {tile: 3-1-2}' |
        run - --pattern '{z}-{x}-{y}' --no-header
    gives '1,convert,"tile=a,3-1-2",3/1/2,ok,' '2,convert,"tile=a""3-1-2",3/1/2,ok,' \
        '3,convert,"tile=3-1-2' '",3/1/2,ok,' 4,convert,tile=3-1-2,3/1/2,ok,
}

test_a_file_is_a_job_a_list_of_jobs_or_a_list_of_queries() {
    job "- $move" --- 'version: 1' 'name: n' "queries: [$move]" --- "jobs: [{queries: [$move]}]"
    gives $header "1,$moved" "n:1,$moved" "1,$moved"
}

test_json_utf16_and_crlf_are_read() {
    job '{"queries":[{"op":"move","quadrant":"341","dx":2,"dy":1}]}'
    gives $header "1,$moved"
    { printf '\xff\xfe' && printf -- '- %s\r\n' "$move" "$move" | iconv -t UTF-16LE; } | run -
    gives $header {1,2}",$moved"
}

test_surrogate_pairs_are_read_in_json_and_nowhere_else() {
    printf '%s' '{"keep":["id"],"queries":[{"id":"\ud83c\uDFE0 \\ud83c\\udfe0","quadkey":1}]}' |
        dd bs=1 status=none | run -
    gives id $'\xf0\x9f\x8f\xa0 \\ud83c\\udfe0'
    job "{keep: [id], queries: [{id: ':\"\\ud83c\\udfe0', quadkey: 1}]}"
    gives id '":""\ud83c\udfe0"'
}

test_empty_documents_are_not_jobs() {
    lines --- --- 'output: own.csv' "queries: [$move]" --- >job.yaml
    run job.yaml -o flag.csv
    only_files flag.csv job.yaml
}

test_paths_in_a_piped_job_file_follow_the_working_directory() {
    lines quadkey 1 >t.csv
    echo '{input: t.csv, to: tile}' | run /dev/stdin
    gives quadkey,tile 1,1/1/0
}

test_a_bad_query_through_an_alias_has_its_own_line() {
    job '- &bad {quadkey: 9}' '- *bad' '- {<<: *bad, id: z}'
    says job.yaml:{1,2,3}:
}

test_job_keys_are_defaults_in_any_order() {
    job 'queries: [{quadrant: 341}, {quadrant: 341, dy: 0}, {op: parent, quadrant: 341}]' \
        'op: move' 'dx: 2' 'dy: 1' 'keep: [result]' 'output_header: false'
    gives 424 431 34
    run --dx 0 job.yaml
    gives 314 341 34
}

test_a_job_key_that_no_query_uses_is_refused_if_an_op_is_left_out() {
    job 'keep: [result]' 'dx: 2' 'dy: 1' 'queries: [{quadrant: 341}, {op: parent, quadrant: 341}]'
    exits 2
    says job.yaml:2: 'dx, dy' --op
    run job.yaml --op move
    gives result 424 34
    run job.yaml --op convert
    exits 0
    holds out result 341 34
    says job.yaml:2: 'dx, dy'
    job 'keep: [result]' 'dx: 2' 'jobs: [{queries: [{quadrant: 341}]}]'
    gives result 341
    job 'keep: [result]' 'dx: 5' 'tile: 1/0/0' "queries: [{quadrant: 341}, $move]"
    gives result 341 424
    run job.yaml --radius 2
    gives result 341 424
}

test_anchors_aliases_and_merges() {
    job 'keep: [id, result]' queries: "- &first $move" '- *first' '- {dy: &up 0, <<: *first}' \
        '- {<<: [{dx: *up}, *first], id: last}'
    gives id,result 1,424 2,424 3,431 last,314
    job '- *nowhere'
    refuses job.yaml:1: nowhere
}

test_jobs_chain_and_paths_follow_the_job_file() {
    mkdir data
    lines name,x,y a,-22.5,-74 b,-20,-70 >data/in.csv
    lines jobs: '- {input: in.csv, columns: {lon: x, lat: y}, depth: 3, output: mid.csv}' \
        '- {input: mid.csv, op: count, from: quadkey, to_depth: 2}' >data/job.yaml
    run data/job.yaml
    gives quadkey,count 23,2
    holds data/mid.csv name,x,y,quadkey a,-22.5,-74,231 b,-20,-70,231
    run data/job.yaml -o last.csv
    gives_nothing
    holds last.csv quadkey,count 23,2
}

test_jobs_with_one_destination_append() {
    lines quadkey 1 >t.csv
    job jobs: "- queries: [$move]" '- {input: t.csv, to: tile}'
    gives $header "1,$moved" '' quadkey,tile 1,1/1/0
    job 'output: o.csv' 'input: t.csv' 'jobs: [{op: parent, to: tile}, {to: tile}]'
    gives_nothing
    holds o.csv quadkey,tile 1,0/0/0 1,1/1/0
    job 'output: new.csv' 'input: t.csv' 'jobs: [{to: tms}, {to: tile}]'
    refuses new.csv
}

test_a_failed_job_ends_the_run_and_earlier_outputs_stay() {
    job jobs: "- {queries: [$move], output: a.csv}" '- {input: none.csv, output: b.csv}' \
        "- {queries: [$move], output: c.csv}"
    refuses none.csv
    only_files a.csv job.yaml
}

test_settings_are_checked_before_anything_is_written() {
    job jobs: "- queries: [$move]" "- queries: [$move]" '  on_eror: skip'
    refuses job.yaml:4: "'on_error'"
    job "queries: [$move]" 'output: a' 'output: b'
    refuses job.yaml:3: output
    job "queries: [$move]" 'output:'
    refuses job.yaml:2: 'no value'
    job "queries: [$move]" 'input: t.csv'
    refuses queries input
    job "queries: [$move]" 'version: 2'
    refuses version
    job jobs: "- queries: [$move]" '- {input: t.csv, to: offset}'
    refuses job.yaml:3: neighbors
    job jobs: "- queries: [$move]" '- {input: t.csv, header: false}'
    refuses job.yaml:3: from
    job 'input: t.csv' 'radius: 2'
    refuses radius
}

test_only_a_streamed_list_refuses_a_late_setting() {
    { echo queries: && yes -- "- $move" | head -n 65536 && echo 'keep: [result]'; } >job.yaml
    run job.yaml
    exits 0
    equal "$(uniq out | xargs)" 'result 424'
    sed -i "2i - $move" job.yaml
    run job.yaml -o o.csv
    refuses job.yaml:65539: move sort_keys=False
    sed -i '$s/.*/version: 1/' job.yaml
    run job.yaml
    exits 0
    equal "$(tail -n 1 out)" "65537,$moved"
}

test_typos_in_queries_are_row_errors_with_hints() {
    job queries: '  - {op: move, quadrant:341, dx: 2}' '  - {op: move, quadrant: 341, dx: 1,000}' \
        '  - {op: mvoe, quadrant: 341}' '  - {op: move, quadrnt: 341}' '  - quadrant: 341' \
        '    quadrant: 342' '  - {quadrant: “341”}' '  - {op: move, quadrant: 1, dx: }' "  - $move"
    exits 1
    equal "$(tail -n 1 out)" "8,$moved"
    equal "$(grep -c ,error, out)" 7
    for hint in '2:.*space' '3:.*separator' "4:.*'move'" "5:.*'quadrant'" '7:.*repeated' '8:.*curly' \
        '9:.*no value'; do
        grep -q "job.yaml:$hint" err || fail "no hint like $hint"
    done
}

test_syntax_errors_get_the_right_line_and_a_hint() {
    job queries: $'\t- {quadkey: 1}'
    refuses job.yaml:2: tab
    job queries: '- quadrant: 341' '  dx:2' '  dy: 1'
    refuses job.yaml:3: space
    job queries: '- id: "open' '  quadkey: 1' '- quadkey: 2'
    refuses job.yaml:2: quote
    job queries: '- {quadkey: 1' '- {quadkey: 2}'
    refuses job.yaml:2: '}'
    job queries: '- quadkey: 1' $'- id: Z\xfcrich'
    refuses job.yaml:3: UTF-8
    job jobs: $'- name:\xc2\xa0a' '  input: t.csv'
    refuses job.yaml:2: no-break
    job '```yaml' '- {quadkey: 1}' '```'
    refuses job.yaml:1: Markdown
    job 'input: *.csv'
    refuses job.yaml:1: 'quotes around a pattern'
    job "$json_move," "$json_move"
    says job.yaml:1: 'remove the comma'
    job '# nothing'
    refuses empty
    job depth,row,col 2,3,1
    refuses table
}

test_a_comment_may_be_long_wherever_it_is() {
    for query in '- {quadkey: 1}' '- quadkey: 1' '- quadkey: "1"' $'- id: it\'s\n  quadkey: 1' \
        $'- quadkey: 1\n  id: >2\n     a' $'- quadkey: 1\n  id: a\n    "b'; do
        { printf '%s\n   # ' "$query" && repeat 1200000 c && printf '\n- quadkey: 2 # ' &&
            repeat 1200000 c; } | run - --keep result
        gives result 1 2
    done
}

# The text never ends, so a reader that took these lines for comments would not either.
test_a_scalar_of_comment_lines_is_refused_at_its_limit() {
    for opening in '|' '>- # a comment' '&a !!str |2' '"' "'it''s"; do
        { lines '- quadkey: 1' "  id: $opening" && yes '    # text'; } | run -
        refuses input:2: '1 MiB'
    done
    { lines '- id: |' '    a' && yes ''; } | run -
    refuses input:1: '1 MiB'
}

test_a_fault_in_a_long_line_of_json_is_quoted() {
    { printf '[' && yes '{"quadkey": "1"}, ' | head -n 1000 | tr -d '\n' &&
        echo '{"quadkey": "2" "id": "here"}]'; } | run -
    refuses input:1: '{"quadkey": "2" "id": "here"}' commas
}

test_a_merge_key_may_have_its_tag() {
    job 'keep: [result]' queries: "- &a $move" '- !!merge <<: *a' '  dy: 0'
    gives result 424 431
    job '- {quadkey: !!merge 1}'
    refuses job.yaml:1: merge
}

test_a_merged_null_counts_only_if_nothing_overrides_it() {
    lines x,y -22.5,-74 >t.csv
    job 'keep: [result]' queries: '- {<<: &a {op: move, quadrant: 341, dx: }, dx: 2}' \
        '- {dx: 2, <<: *a}' '- {<<: [{dx: 2}, *a]}' '- {<<: {dx: [1], <<: *a}, dx: 2}'
    gives result 431 431 431 431
    job '- <<: {op: move, quadrant: 341, dx: , dy: }' '  dx: 2'
    exits 1
    says 'dy has no value'
    job '<<: {depth: , input: t.csv}' 'depth: 3' 'columns: {<<: {lon: , lat: y}, longitude: x}'
    gives x,y,quadkey -22.5,-74,231
    job 'input: t.csv' '<<: {depth: }'
    refuses job.yaml:2: depth 'no value'
    job 'input: t.csv' 'columns: {<<: {lon: }, lat: y}'
    refuses job.yaml:2: lon 'no value'
}

# shellcheck disable=SC2016 # quadbatch fills these in
test_variables_fill_paths_and_names() {
    mkdir data
    lines quadkey 1 >data/mon.csv
    lines quadkey 2 >data/tue.csv
    lines 'vars: {DAY: mon, KIND: tile}' 'to: tile' jobs: '- input: ${DAY}.csv' \
        '  output: ${KIND}-${DAY}.csv' '- {vars: {KIND: own}, name: "${KIND}${DAY}", queries: [{quadkey: 3}]}' \
        >data/job.yaml
    run data/job.yaml
    gives $header ownmon:1,convert,quadkey=3,1/1/1,ok,
    holds data/tile-mon.csv quadkey,tile 1,1/1/0
    run data/job.yaml --set DAY=wed --set KIND=a=b --set DAY=tue
    gives $header a=btue:1,convert,quadkey=3,1/1/1,ok,
    holds data/a=b-tue.csv quadkey,tile 2,1/0/1
    lines 'input: ${FILE}' 'to: tile' >data/job.yaml
    run data/job.yaml --set "FILE=$PWD/data/mon.csv"
    gives quadkey,tile 1,1/1/0
}

# shellcheck disable=SC2016 # quadbatch fills these in
test_an_unset_variable_is_refused() {
    job 'output: ${DAY}.csv' "queries: [$move]"
    refuses job.yaml:1: "'DAY'" --set
    only_files job.yaml
    run job.yaml --set 'DAY=${DAY}'
    only_files '${DAY}.csv' job.yaml
    lines quadkey 1 >'${DAY}.csv'
    run convert --to tile '${DAY}.csv'
    refuses "'DAY'" --set
    run convert --to tile '${DAY}.csv' --set 'DAY=${DAY}'
    gives quadkey,tile 1,1/1/0
    job 'name: ${' "queries: [$move]"
    refuses job.yaml:1: 'not closed'
    job jobs: "- {queries: [$move], output: a.csv}" "- queries: [$move]" '  output: ${DYA}.csv' 'vars: {DAY: 1}'
    refuses job.yaml:4: "'DYA'" --set "'DAY'"
    only_files '${DAY}.csv' job.yaml
    job 'vars: {A: "${B}", B: 1}' 'name: ${A}' 'keep: [id]' 'queries: [{quadkey: 1}, {id: "${B}", quadkey: 1}]'
    gives id '${B}:1' '${B}'
    job '{vars: {A: 1}, output: ${A}.csv, queries: []}'
    refuses job.yaml:1: quotes
}

test_an_input_pattern_gives_its_files_in_byte_order() {
    mkdir -p 'in[1]/d.csv'
    for pair in b:3 B:0 a10:1 a9:2 .hidden:33; do
        lines quadkey "${pair#*:}" >"in[1]/${pair%:*}.csv"
    done
    lines 'input: ["*.csv", "a?.csv"]' 'to: tile' 'keep: []' >'in[1]/job.yaml'
    run 'in[1]/job.yaml'
    gives tile 1/0/0 1/1/0 1/0/1 1/1/1 1/0/1
    lines quadkey 11 >'in[1]/a?.csv'
    sed -i '1s/.*/input: a?.csv/' 'in[1]/job.yaml'
    run 'in[1]/job.yaml'
    gives tile 2/3/0
    job 'to: tile' 'input: day-*.csv'
    refuses job.yaml:2: "'day-*.csv'" 'no file matches'
    job 'input: day-*.csv' "jobs: [{queries: [$move]}]"
    gives $header "1,$moved"
}

test_an_input_pattern_matches_what_earlier_jobs_write() {
    lines quadkey 1 >t.csv
    for _ in first again; do
        job 'keep: []' jobs: '- {input: t.csv, op: parent, to: tile, output: ./part-2.csv}' \
            '- {input: t.csv, to: tile, output: part-1.csv}' '- {input: part-*.csv, to: tms}'
        gives tms 1/1/1 0/0/0
    done
    job '{input: "part-*.csv", to: tms, output: part-2.csv}'
    refuses part-2.csv "job's input"
}

test_two_stars_stand_for_any_number_of_folders() {
    mkdir -p in/a/b in/.hidden in/c.csv
    ln -s .. in/a/circle
    for pair in top:0 a/one:1 a/b/two:2 .hidden/no:33; do
        lines quadkey "${pair#*:}" >"in/${pair%:*}.csv"
    done
    for pattern in 'in/**/*.csv' '**/*.csv' 'in/**/**/*.csv' 'in/**.csv' "$PWD/i?/**/*.csv"; do
        run convert --to tile --keep '' "$pattern"
        gives tile 1/0/1 1/1/0 1/0/0
    done
    run convert --to tile --keep '' '**/b/two.csv' 'in/*/one.csv'
    gives tile 1/0/1 1/1/0
    job 'keep: []' jobs: '- {input: in/top.csv, to: tile, output: in/a/b/new.txt}' \
        '- {input: "**/*.txt", to: tms}'
    gives tms 1/0/1
}

test_patterns_match_what_the_shell_matches() {
    mkdir -p a ab/c
    for name in {,a/,ab/,ab/c/}{a,ab,b,ba,aba,.a,'a]','a*'}.csv; do
        lines name,quadkey "$name,1" >"$name"
    done
    shopt -s globstar
    for pattern in {,'*/','a?/','**/','a*/**/',./a//}{'*.csv','a*a.csv','?b*v','[!a]*v','.a*','*].csv','a[*].c?v'}; do
        run convert --keep name --no-output-header "$pattern"
        # shellcheck disable=SC2086 # the shell is to expand it
        equal "$(cut -d , -f 1 out)" "$(tail -qn 1 $pattern | cut -d , -f 1)"
    done
}

test_a_pattern_sees_files_that_were_made_since_the_last_piped_job() {
    lines quadkey 1 >a.csv
    coproc quadbatch - --to tile --keep '' --no-output-header 2>err
    child=$COPROC_PID to=${COPROC[1]}
    lines 'input: "*.csv"' --- 'description: the next job has begun' 'op: convert' >&"$to"
    read -r -t 60 first <&"${COPROC[0]}"
    rm a.csv
    lines quadkey 2 >b.csv
    exec {from}<&"${COPROC[0]}"
    lines 'input: "*.csv"' >&"$to"
    exec {to}>&-
    equal "$first $(xargs <&"$from")" '1/1/0 1/0/1'
    wait "$child"
}

test_a_later_job_may_not_replace_an_earlier_jobs_input() {
    lines quadkey 12 >t.csv
    ln -s t.csv link.csv
    first='{input: t.csv, to: tile, keep: [], output: mid.csv}'
    for written in 'output: t.csv' 'output: ./link.csv' 'rejects: t.csv' 'plot: t.csv'; do
        job jobs: "- $first" "- {input: mid.csv, to: tms, $written}"
        refuses job.yaml:3: "earlier job's input"
        only_files job.yaml link.csv t.csv
    done
    job '{op: size, depth: 2, region: t.csv, output: /dev/null}' --- "{queries: [$move], output: t.csv}"
    refuses "earlier job's input"
    holds t.csv quadkey 12
    job jobs: "- $first" '- {input: mid.csv, to: tms, output: new.csv}' "- $first"
    gives_nothing
    run job.yaml
    gives_nothing
    holds new.csv tile,tms 2/2/1,2/2/2
    holds mid.csv tile 2/2/1 2/2/1
}

test_rejects_lists_errors_and_no_mismatches() {
    job 'rejects: r.csv' queries: '- {quadkey: 1, expect: 2}' '- {quadkey: 9}'
    exits 1
    equal "$(cut -d , -f 1,2 r.csv | xargs)" 'source,line job.yaml,4'
}

test_only_where_takes_a_list_of_values_for_a_name() {
    job 'where: {NAME: [a, b], CODE: 1}' "queries: [$move]" 'version: 2'
    refuses job.yaml:3: version
    job "queries: [$move]" where: '  CODE: 1' '  NAME: []'
    refuses job.yaml:4: "no value for 'NAME'"
    job "queries: [$move]" 'where: {NAME: [a, [b]]}'
    refuses job.yaml:2: '{NAME: [Austria, Italy]}'
    job 'input: t.csv' 'columns: {lon: [x, y]}'
    refuses job.yaml:2: '{lon: longitude_deg}'
}

# At depth 1 the line lies in the two northern cells.
test_a_shape_may_be_a_geojson_mapping() {
    need_library yajl
    job '{"op":"cover","depth":1,"shape":{"type":"LineString","x":"\"","coordinates":[[-1,5],[1e1,5.5]]}}'
    exits 0
    equal "$(grep -o '.,ok,$' out | xargs)" '0,ok, 1,ok,'
    job 'keep: [result]' 'depth: 1' shape: '  type: Point' '  coordinates: [10, -10]' 'queries: [{op: cover}]'
    gives result 3
}

test_where_takes_any_of_a_names_values() {
    lines NAME,quadkey a,0 b,1 c,2 >cells.csv
    job 'op: cover' 'depth: 1' 'region: cells.csv' 'where: {<<: {NAME: b}, NAME: [c, a]}'
    gives quadkey 0 2
}

test_descriptions_and_x_keys_are_ignored() {
    # shellcheck disable=SC2016 # it is a key's name
    job '$schema: quadbatch.schema.json' 'description: two moves' "x-shared: &shared $move" jobs: \
        '- Description: [any, {shape: at all}]' '  X-Owner:' '  queries:' \
        '  - {description: "a, b", <<: *shared, x-ticket: {n: 7}}' \
        '  - {op: move, x-a: 1, quadrant: 341, dx: 2, description: up, dy: 1}' '  - *shared'
    gives $header {1,2,3}",$moved"
    job '- {description: first, and best, quadkey: 1}'
    says "'and best'" quotes
}

test_other_words_for_a_key_lead_to_it() {
    for pair in type:op operation:op column:col level:depth n:depth r:row expected:expect \
        name:id comment:description; do
        job "- {quadkey: 1, ${pair%:*}: 1}"
        says "did you mean '${pair#*:}'?"
    done
    for pair in type:op file:input tests:queries title:name; do
        job "${pair%:*}: 1" "queries: [$move]"
        refuses "did you mean '${pair#*:}'?"
    done
    job 'column: 1' "queries: [$move]"
    refuses "'col'" "'columns'"
    for name in result.new_quadrant new_quadrant result.quadrnt; do
        job "keep: [$name]" "queries: [$move]"
        refuses "did you mean 'result.quadrant'?"
    done
    job '- {quadkey: 1, outptu: a}' '- {quadkey: 1, colour_of_day: 1}'
    says "'output', which is a key of a job" x-
}

test_json_lines_are_a_list_of_queries() {
    job '# a comment' "$json_move" '' '{"id": "\ud83c\udfe0", "op": "zorder", "depth": 2, "row": 3, "col": 1}' \
        "  $json_move "
    gives $header "1,$moved" $'\xf0\x9f\x8f\xa0,zorder,depth=2 row=3 col=1,11,ok,' "3,$moved"
    printf '%s\r\n%s' "$json_move" "$json_move" | run - --keep id,result
    gives id,result 1,424 2,424
    lines '{"op":"parent"}' '{"op":"move","dx":2,"dy":1}' | run - --quadrant 341 --keep result
    gives result 34 424
}

test_a_broken_json_line_is_a_row_error_and_the_next_is_read() {
    for broken in '{"op":"move","quadrant":"34' '{"op":"move",' "$json_move$json_move" \
        $'{"id":"Z\xfcrich"}' '{"op" "move"}'; do
        job "$broken" "$json_move" "$broken" "$json_move"
        exits 1
        equal "$(grep -v ,error, out | xargs)" "$header 2,$moved 4,$moved"
        says job.yaml:{1,3}: 'not one JSON object'
    done
    job '{"op":"move","quadrnt":"341"}' '[1, 2]' 'words: here' "$(repeat 40 '[')" "$json_move"
    exits 1
    says job.yaml:{1,2,3,4}: "'quadrant'"
    equal "$(tail -n 1 out)" "5,$moved"
    { lines "$json_move" && printf '{"id":"' && tr '\0' a </dev/zero; } | run - -o o.csv
    refuses input:2: '1 MiB'
}

test_a_json_table_with_no_operation_gets_one_message() {
    for row in '{"name":"a","lon":1.5,"lat":2}' '{"city":"a","x":1,"y":2,"z":3}' '[1, 2, 3]' \
        '{"Tile X":1,"Tile Y":2,"zoom":3}' '{"input":"a","quadkey":"1"}' $'{\n"city": "a"}'; do
        job "$row" "$row" "$row"
        refuses 'name its operation first: quadbatch OP FILE (see --help)'
        equal "$(wc -l <err)" 1
    done
    job '{"city":"a","quadkey":"1"}'
    refuses "'city'" 'name its operation'
    job '{"inptu":"t.csv"}'
    refuses "did you mean 'input'?"
    job '{"quadkye":"1","id":"a"}' "$json_move"
    exits 1
    has out "2,$moved"
    job '{"op":"parent","name":"a","quadkey":"1"}' "$json_move"
    says job.yaml:1: "did you mean 'id'?"
    has out "2,$moved"
}

test_geojson_with_no_operation_gets_one_message() {
    for text in '{"type": "FeatureCollection", "features": []}' '{"features": [], "type": "x"}' \
        $'{\n"type": "Feature",\n"id": 1, "geometry": null, "properties": {}}' \
        '{"type":"Point","coordinates":[1,2]}'; do
        job "$text"
        refuses GeoJSON 'name an operation'
    done
}

test_a_job_file_given_as_a_table_gets_one_message() {
    for text in "queries: [$move]" "- $move" $'- op: move\n  quadrant: 341' $'# a job\ninput: t.csv' \
        "{\"queries\": [$json_move]}" $'{\n  "queries": [\n'"$json_move"$'\n  ]\n}'; do
        [[ $text != '{'* ]] || built_with yajl || continue
        lines "$text" | run move
        refuses 'run it with no operation'
        equal "$(wc -l <err)" 1
    done
}

test_a_job_file_may_be_compressed() {
    need_library isal zstd
    need zstd
    lines "$json_move" | gzip >job.gz
    lines "- $move" | zstd -q >job.zst
    { cat job.gz job.gz; } | run - job.zst job.gz
    gives $header {1,2,1,1}",$moved"
    for text in "$json_move" "- $move"; do
        lines "$text" "$text" | gzip | head -c -6 | run - -o o.csv
        refuses 'cut short'
    done
    only_files job.gz job.zst
}

test_json_lines_are_answered_as_they_arrive() {
    for threads in 1 4; do
        coproc quadbatch - -j $threads --keep id,result,status --no-header 2>err
        child=$COPROC_PID to=${COPROC[1]}
        for exchange in "$json_move=1,424,ok" '{"op":"mo=2,,error' "$json_move=3,424,ok" \
            '{"op":"parent","quadkey":"\u00312"}=4,1,ok'; do
            echo "${exchange%=*}" >&"$to"
            read -r -t 60 answer <&"${COPROC[0]}" || fail "no answer to ${exchange%=*}"
            equal "$answer" "${exchange#*=}"
        done
        exec {to}>&-
        try wait "$child"
        exits 1
    done
}

test_json_lines_are_answered_in_json_as_they_arrive() {
    coproc quadbatch - --format jsonl --keep id,result
    child=$COPROC_PID to=${COPROC[1]}
    for id in 1 2 3; do
        echo "$json_move" >&"$to"
        read -r -t 60 answer <&"${COPROC[0]}" || fail "no answer to query $id"
        equal "$answer" "{\"id\":\"$id\",\"result\":\"424\"}"
    done
    exec {to}>&-
    wait "$child"
}

test_documents_that_are_each_one_query_make_one_list() {
    job 'op: move' 'quadrant: 341' 'dx: 2' 'dy: 1' --- "$move" --- --- '<<: {op: move}' 'quadrant: 341' \
        'description: a' 'dx: 2' 'dy: 1' ... --- 'name: n' "queries: [$move]" --- "$move"
    gives $header {1,2,3,n:1,1}",$moved"
    job "$move" "$move" "--- $move" --- 'quadrnt: 341' --- "$move"
    exits 1
    says job.yaml:5: "'quadrant'"
    equal "$(grep -v ,error, out | xargs)" "$header 1,$moved 2,$moved 3,$moved 5,$moved"
    job '{' ' "quadrant": "341"' '}' '{' ' "quadrant": "342"' '}'
    exits 2
    says job.yaml:4: 'jq -c'
}

test_a_job_is_not_taken_for_a_query() {
    lines quadrant 341 >t.csv
    job '{"op": "move", "dx": 2, "dy": 1, "quadrant": "341",' ' "queries": [{}]}'
    gives $header 1,move,,424,ok,
    job '{op: move, dx: 2, dy: 1, <<: {input: t.csv}, keep: []}'
    has out 424
    lines '{op: move, dx: 2, dy: 1}' | run - --input t.csv
    has out 341,424
    job 'op: move' 'dx: 2'
    refuses 'nothing to do'
    job 'quadrant: 341' 'querys:' '- op: parent'
    refuses job.yaml:2: "'queries'"
}

# Odd items make the workers hand the text back, and each must keep its number and its line.
test_a_long_list_is_the_same_in_every_form_and_on_any_threads() {
    seq 90000 | awk '{ printf "{\"depth\": 20, \"zorder\": %s}\n", $1 % 4999 ? $1 : $1 % 2 ? "\"\\u0031\"" : -1 }' >lines
    seq 90000 | awk '{ print $1 "," ($1 % 4999 ? $1 : $1 % 2 ? 1 : "") }' >wanted
    sed 's/^/- /' lines >block
    sed '1s/^/[/; $!s/$/,/; $s/$/]/' lines >brackets
    for file in lines block brackets; do
        for threads in 1 5; do
            run $file -j $threads --keep id,result --no-header --to zorder
            exits 1
            same out wanted
            equal "$(grep -o "$file:[0-9]*" err | cut -d : -f 2 | xargs)" "$(seq 9998 9998 90000 | xargs)"
        done
    done
}

test_reading_goes_on_after_a_long_list_inside_a_merge() {
    {
        lines '<<:' '  - jobs:' '    - output: long.csv' '      <<:' '        queries:'
        seq 70000 | sed 's/.*/        - {id: &, op: move, quadrant: 341, dx: 1}/'
        lines '    - {output: short.csv, queries: [{op: move, quadrant: 341, dx: 1}]}'
    } >job.yaml
    run job.yaml
    exits 0
    equal "$(grep -c ',432,ok,$' long.csv)" 70000
    equal "$(grep -c ',432,ok,$' short.csv)" 1
}

test_a_flag_that_is_no_key_is_named_as_one_and_starts_nothing() {
    job 'run: touch started' "queries: [$move]"
    refuses 'never start a command' --run
    only_files job.yaml
    for flag in check strict explain junit judge threads; do
        job "$flag: 1" "queries: [$move]"
        refuses "give --$flag on the command line"
    done
}

run_tests
