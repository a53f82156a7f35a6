#!/usr/bin/env bash
# Operations that follow each other with `then`. Values are worked out by hand, or come from pipes.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

north_east=(--west 0 --south 0 --east 90 --north 60)

# A good row, and then one that leaves the grid, one that is missing, a bad one, and one that is
# good until its second parent.
write_moves() {
    lines id,quadrant,dx,dy A,341,2,1 B,1,1,0 C,,1,1 D,9,0,0 E,3,0,0 >t.csv
}

write_zones() {
    lines tile,zone,size 1/1/0,ne,1.125 1/0/1,sw,2 >zones.csv
}

write_features() {
    lines '{"type":"FeatureCollection","features":[' \
        '{"type":"Feature","id":7,"properties":{"n":"a"},"geometry":{"type":"Point","coordinates":[20,45,100]}},' \
        '{"type":"Feature","id":8,"properties":{"n":"b"},"geometry":{"type":"Point","coordinates":[-20,-10]}}' \
        ']}' >f.geojson
}

test_random_chains_give_what_pipes_give() {
    need python3
    try python3 "$SOURCE_DIR/tests/support/step_chains.py" 0 40
    exits 0
    equal "$(cut -d ' ' -f 1 out | xargs)" \
        'children compact convert count cover enclose expand filter locate move neighbors parent zorder'
}

test_one_query_prints_the_last_steps_bare_results() {
    run move --quadrant 341 --dx 2 --dy 1 'then' zorder
    gives 51
    run move --quadrant 1 --dx 1 'then' parent
    gives -1
    run children --quadkey 1 'then' parent --to tile
    gives 1/1/0 1/1/0 1/1/0 1/1/0
    run children --quadkey 1 'then' filter "${north_east[@]}"
    gives 12
    run children --quadkey 1 --to-depth 3 'then' count --to-depth 2
    gives '10 4' '11 4' '12 4' '13 4'
}

test_a_step_reads_the_cell_whatever_was_written() {
    table 'quadkey 12' parent --to wkt 'then' children --to quadkey --keep ''
    gives quadkey 10 11 12 13
    table 'quadkey 1' parent 'then' children
    gives quadkey,new_quadkey,new_new_quadkey 1,,0 1,,1 1,,2 1,,3
    table 'tile 2/3/1' parent --template 'a/{z}-{x}-{y}' 'then' parent
    gives tile,path,new_tile 2/3/1,a/1-1-0,0/0/0
}

test_after_filter_or_locate_the_rows_own_point_is_read_again() {
    write_zones
    table 'lon,lat 20,45 -20,-10' filter "${north_east[@]}" 'then' convert --depth 3
    gives lon,lat,quadkey 20,45,120
    table 'lon,lat,zoom 20,45,1 20,-45,2' locate --region zones.csv --properties zone 'then' convert
    gives lon,lat,zoom,zone,quadkey 20,45,1,ne,1 20,-45,2,,30
}

test_from_or_columns_choose_other_columns() {
    table 'quadkey,other 12,2/0/0' parent 'then' parent --column tile=other
    gives quadkey,other,new_quadkey,tile 12,2/0/0,1,1/0/0
    table 'quadkey 123' parent --to tile 'then' parent --to grid 'then' zorder --from tile
    gives quadkey,tile,depth,row,col,zorder 123,2/2/1,1,0,1,6
}

test_an_operation_that_takes_areas_reads_the_cells_box() {
    table 'quadkey 123' parent 'then' cover --depth 3 --keep ''
    gives quadkey 120 121 122 123
    table 'quadkey 123' parent 'then' ranges --depth 3 --format lines
    gives '24 27'
}

test_a_step_that_is_left_with_no_cell_is_refused() {
    table 'west,south,east,north,tile 0,0,90,60,2/2/1' size --depth 2 'then' parent
    refuses 'step 2 (parent)' 'size gives none' --from
    run size --depth 2 t.csv 'then' parent --from tile --keep ''
    gives tile 1/1/0
    run ranges "${north_east[@]}" --depth 2 'then' parent
    refuses 'ranges gives none'
}

test_an_outline_can_be_covered() {
    need_library geos
    table 'quadkey 0 1' dissolve 'then' cover --depth 1 --keep ''
    gives quadkey 0 1
    run dissolve t.csv 'then' parent
    refuses 'dissolve gives none'
}

test_columns_give_their_offsets_to_one_step() {
    table 'tile,dx,dy,a,b 3/1/1,1,0,0,-2' move 'then' move
    refuses 'step 2 (move)' 'an earlier step' '--column dx=dx --column dy=dy'
    run move t.csv 'then' move --column dx=dx --column dy=dy --format lines
    gives 3/3/1
    run move t.csv 'then' move --dy -1 --format lines
    gives 3/2/2
    run move t.csv --column dx=a --column dy=b 'then' move --format lines
    gives 3/2/3
    run parent t.csv 'then' move --format lines
    gives 2/1/0
}

test_no_step_inherits_anothers_keys() {
    table 'tile 2/3/0' move --dx 1 --wrap --prefix a_ --to quadkey 'then' move --dx -1 --status
    gives tile,a_quadkey,quadkey,status 2/3/0,00,-1,off-grid
    write_zones
    run locate --region zones.csv t.csv 'then' filter
    refuses 'step 2 (filter)' 'needs a region'
}

test_the_jobs_flags_and_tables_may_stand_in_any_step() {
    lines id,quadkey a,12 >a.csv
    lines id,quadkey b,30 >b.csv
    run parent --keep id,new_quadkey a.csv -o o.csv 'then' convert --to tile b.csv --status
    gives_nothing
    holds o.csv id,new_quadkey,tile,status a,1,1/1/0,ok b,3,1/1/1,ok
    run count a.csv 'then' convert --keep id
    refuses "keep has 'id'"
}

test_a_row_stays_bad_missing_or_off_the_grid_and_is_reported_once() {
    write_moves
    run move t.csv 'then' parent --prefix p_ 'then' parent --prefix g_ --status --rejects r.csv -q
    exits 1
    holds out id,quadrant,dx,dy,new_quadrant,p_quadrant,g_quadrant,status A,341,2,1,424,42,4,ok \
        B,1,1,0,-1,-1,-1,off-grid C,,1,1,,,,missing D,9,0,0,,,,error E,3,0,0,3,,,error
    equal "$(cut -d : -f 2,3 err | xargs)" 't.csv:5 t.csv:6'
    says 't.csv:6: step 3 (parent): the root has no parent'
    equal "$(cut -d , -f 2 r.csv | xargs)" 'line 5 6'
    has r.csv '"E,3,0,0"'
}

test_a_row_with_many_bad_results_is_reported_once() {
    table 'quadkey 1' children 'then' parent --to-depth 3 --format lines
    exits 1
    equal "$(wc -l <out) $(grep -c 't.csv:2: step 2' err)" '4 1'
}

test_on_error_is_about_every_step() {
    write_moves
    run move t.csv 'then' parent 'then' parent --keep id --on-error skip -q
    gives id,quadrant A,4 B,-1 C,
    table 'tile 2/0/0 1/0/0 2/1/1' parent 'then' parent --on-error stop -o o.csv
    refuses 't.csv:3: step 2 (parent)'
    only_files t.csv
}

test_rows_off_the_grid_are_missing_to_a_filter_or_a_fold() {
    table 'quadrant,dx,dy 341,2,1 1,1,0 ,0,0' move 'then' count -v
    exits 0
    holds out quadrant,count 424,1
    says '3 rows read: 1 answered, 2 missing'
    run move t.csv 'then' filter --west -180 --south -85 --east 180 --north 85 'then' zorder --format lines -q
    gives 51
    run move t.csv 'then' count --strict
    exits 1
    grep -q 't.csv:3: .*off the grid' err
    grep -q 't.csv:4: .*a value is missing' err
    run move t.csv 'then' parent --strict
    exits 1
    lacks err t.csv:3
}

test_a_row_that_a_filter_leaves_out_is_not_read_by_later_steps() {
    table 'lon,lat,v,dx 20,45,1,0 -20,45,bad,bad ,45,bad,bad' filter "${north_east[@]}" 'then' count --depth 1 --sum v -q
    gives quadkey,count,v_sum 1,1,1
    run filter "${north_east[@]}" t.csv 'then' move --depth 1 --dy 0 --format lines -q
    gives 1
}

test_any_operation_may_follow_a_fold() {
    table 'quadkey,v 00,1 01,2 00,6 30,5' count --mean v 'then' count --to-depth 1 --weight count --max v_mean
    gives quadkey,count,v_mean_max 0,3,3.5 3,1,5
    run count t.csv 'then' move --dx 1 'then' compact 'then' convert --to tile --keep ''
    gives tile 2/1/0 2/2/0 2/3/2
    run count t.csv 'then' count
    refuses 'step 2 (count)' --no-weight
    run count --to-depth 0 --to tile t.csv 'then' parent
    exits 1
    holds out tile,count,new_tile 0/0/0,4,
    says 'step 2 (parent): the root has no parent'
}

test_a_result_has_a_decimal_point_whatever_the_table_has() {
    table 'quadkey;v 0;1,25 0;1' count --mean v --decimal , 'then' count --sum v_mean --no-weight
    gives quadkey,count,v_mean_sum 0,1,1.125
    run count --mean v t.csv 'then' count --sum v_mean --no-weight
    gives quadkey,count,v_mean_sum 0,1,1.125
}

test_a_later_step_reads_each_files_numbers_as_a_first_step_does() {
    lines tile,dx,dy 12/0/0,1,0 >a.csv
    lines 'tile;dx;dy' '12/0/0;1.000;0' >b.csv
    run convert a.csv b.csv 'then' move --format lines
    exits 1
    holds out 12/1/0 ''
    says 'b.csv:2: step 2 (move)'
}

test_steps_follow_every_input_format() {
    lines 'GET /2/3/1.png' >log
    run convert --input-format lines --pattern '/{z}/{x}/{y}.png' log 'then' parent --format lines
    gives 1/1/0
    lines 'POLYGON((1 1,50 1,50 50,1 1))' >s.wkt
    run cover --depth 2 s.wkt 'then' parent
    gives quadkey,new_quadkey 12,1
    echo 341,2,1 | run move --no-header --from quadrant 'then' zorder
    gives 341,2,1,424,51
    echo 341,2,1,x | run move --no-header --from quadrant 'then' zorder --keep 4,5
    gives x,424,51
    need_library yajl
    echo '[{"tile": "2/3/1", "n": 1.50}]' | run parent 'then' zorder --format jsonl
    gives '{"tile":"2/3/1","n":1.50,"new_tile":"1/1/0","zorder":"1"}'
    write_features
    run filter "${north_east[@]}" f.geojson 'then' convert --depth 3
    gives n,id,geometry,quadkey 'a,7,POINT Z (20 45 100),120'
}

test_a_later_step_finds_a_member_that_the_first_row_lacks() {
    need_library yajl
    lines '{"lon":20,"lat":45}' '{"lon":21,"lat":45,"v":3}' >t.jsonl
    run convert --depth 2 t.jsonl 'then' count --sum v
    gives quadkey,count,v_sum 12,2,3
    run filter "${north_east[@]}" 'then' count --depth 2 --sum v < <(cat t.jsonl)
    gives quadkey,count,v_sum 12,2,3
    run filter "${north_east[@]}" t.jsonl 'then' count --depth 2 --sum w
    exits 2
    says "'w'"
    run convert --depth 2 t.jsonl 'then' parent --format jsonl
    has out '"new_quadkey":"1","v":3}'
}

test_steps_write_every_output_format() {
    lines id,tile '"a,b",3/6/2' c, d,3/0/7 >t.csv
    for format in csv jsonl json geojson geojsonl lines; do
        quadbatch parent -q t.csv | quadbatch children -q --column tile=new_tile --format $format >piped
        run parent -q t.csv 'then' children --format $format
        exits 0
        # In a pipe, a missing result comes back as an empty text.
        sed 's/"new_tile":null/"new_tile":""/' out | same - piped
    done
}

test_features_stay_whole_through_filters_and_locates() {
    need_library yajl
    write_features
    write_zones
    local geometry='"geometry":{"type":"Point","coordinates":[20,45,100]}}'
    run filter "${north_east[@]}" f.geojson 'then' filter --region zones.csv --format geojsonl
    gives '{"type":"Feature","id":7,"properties":{"n":"a"},'"$geometry"
    run locate --region zones.csv --properties zone f.geojson 'then' filter "${north_east[@]}" --format geojsonl
    gives '{"type":"Feature","id":7,"properties":{"n":"a","zone":"ne"},'"$geometry"
    run filter "${north_east[@]}" f.geojson 'then' locate --region zones.csv --properties zone --format geojsonl
    gives '{"type":"Feature","id":7,"properties":{"n":"a","zone":"ne"},'"$geometry"
    run filter "${north_east[@]}" f.geojson --keep geometry --format geojsonl
    exits 0
    has out "},$geometry"
}

test_an_expect_is_about_the_last_result() {
    table 'quadrant,dx,dy,expect 341,2,1,51 341,2,1,424 9,0,0,error 1,1,0,-1' move 'then' zorder --status --keep ''
    exits 1
    equal "$(cut -d , -f 2 out | sed 4d | xargs)" 'status ok mismatch off-grid'
    equal "$(grep -c 't.csv:[0-9]' err)" 1
    says "t.csv:3:" "quadbatch gives '51'"
    lines quadkey,want '1,4 5 6 7' '2,4 5 6 7' >t.csv
    run children --column expect=want t.csv 'then' zorder --check
    exits 1
    grep -q "t.csv:3: .*'8 9 10 11'" out err
    lacks err t.csv:2
    run move --quadrant 341 --dx 2 --dy 1 --expect 51 'then' zorder
    gives 51
    run children --quadkey 1 --expect 4 'then' count
    refuses 'step 2 (count)' --baseline
}

test_a_baseline_holds_the_last_steps_output() {
    lines quadkey 00 01 30 >t.csv
    lines quadkey,count 0,2 3,1 >counts.csv
    run parent t.csv 'then' count --baseline counts.csv --check
    exits 0
    lines quadkey,new_quadkey,zorder 00,0,0 01,0,0 30,3,2 >rows.csv
    run parent t.csv 'then' zorder --baseline rows.csv --check
    exits 1
    grep -q 'quadkey=30' out err
    run parent t.csv 'then' zorder --baseline rows.csv --update-baseline
    holds rows.csv quadkey,new_quadkey,zorder 00,0,0 01,0,0 30,3,3
}

test_a_plot_draws_the_last_step() {
    lines tile,v 3/1/1,1 3/5/5,2 3/5/4,7 >t.csv
    quadbatch parent t.csv |
        quadbatch count --column tile=new_tile --max v --color v_max --name v --plot piped.svg >piped
    run parent t.csv --color v_max --name v --plot chained.svg 'then' count --max v
    same out piped
    same chained.svg piped.svg
}

test_steps_in_a_job_file_have_their_own_regions_and_variables() {
    mkdir jobs
    (cd jobs && write_zones && lines lon,lat 20,45 -20,-10 20,-45 >t.csv)
    # shellcheck disable=SC2016 # quadbatch fills it in
    lines 'vars: {AREA: none}' 'input: t.csv' 'depth: 2' 'then:' \
        '  - {op: filter, region: "${AREA}.csv", where: {zone: sw}}' '  - parent' >jobs/job.yaml
    run jobs/job.yaml --set AREA=zones
    gives lon,lat,quadkey,new_quadkey -20,-10,21,2
    run jobs/job.yaml --set AREA=zones 'then' convert --to tile --keep ''
    gives tile 1/0/1
    run jobs/job.yaml
    refuses 'step 2 (filter)' none.csv
    run jobs/job.yaml --set AREA=zones -o jobs/zones.csv
    refuses zones.csv
}

test_then_beside_jobs_is_for_each_job_that_has_none() {
    lines quadkey 12 >t.csv
    job 'then: [parent]' 'format: lines' 'jobs:' '- {input: t.csv}' '- {input: t.csv, then: zorder}' \
        '- {input: t.csv, then: []}'
    gives 1 6 12
}

test_in_a_list_the_steps_follow_each_querys_operation() {
    job 'then: [{op: convert, to: tile}]' 'keep: [op, result, status]' 'queries:' \
        '- {op: move, quadrant: 341, dx: 2, dy: 1, expect: 3/5/5}' '- {op: move, quadrant: 1, dx: 1}' \
        '- {op: neighbors, quadkey: 0}' '- {op: parent, quadkey: 9}' \
        '- {op: size, west: 0, south: 0, east: 9, north: 9, depth: 1}' '- {op: parent, quadkey: 1}'
    exits 1
    holds out op,result,status move,3/5/5,ok move,-1,off-grid neighbors,1/1/0,ok neighbors,1/0/1,ok \
        neighbors,1/1/1,ok parent,,error size,,error parent,0/0/0,ok
    says 'job.yaml:7:' 'job.yaml:8: step 2 (convert)'
    job 'then: [count]' 'queries: [{quadkey: 1}]'
    refuses 'step 2 (count)' 'whole table'
}

test_a_wrong_step_is_refused_by_its_number() {
    lines quadkey 12 >t.csv
    while IFS='|' read -r step complaint; do
        job 'input: t.csv' "then: [parent, $step]"
        refuses 'job.yaml:2: step 3' "$complaint"
    done <<'END'
parnet|did you mean 'parent'
{to: tile}|no op
{op: parent, dx: 1}|no use for dx
{op: parent, output: a.csv}|belongs to the job
{op: parent, then: [parent]}|belongs to the job
{op: count, sum: v}|not a column
[parent]|not a step
END
    run parent t.csv 'then' parnet
    refuses "did you mean 'parent'"
}

test_then_is_a_file_or_a_value_unless_an_operation_follows() {
    lines quadkey 12 >'then'
    run parent 'then' --keep ''
    gives quadkey 1
    run parent 'then' 'then' zorder --prefix 'then' --keep ''
    gives thenzorder 1
    run parent --input 'then' --keep ''
    gives quadkey 1
}

test_there_may_be_32_steps() {
    local steps=()
    for _ in {1..32}; do steps+=('then' move --dx 1); done
    run convert --tile 6/0/0 "${steps[@]}"
    gives 6/32/0
    run convert --tile 6/0/0 "${steps[@]}" 'then' parent
    refuses 32
    job 'queries: [{tile: 40/0/0}]' 'format: lines' "then: [$(repeat 32 p | sed 's/p/parent,/g')]"
    gives 8/0/0
    run job.yaml 'then' parent
    refuses 32
    job 'queries: [{tile: 40/0/0}]' "then: [$(repeat 33 p | sed 's/p/parent,/g')]"
    refuses 32
}

test_help_is_about_the_last_step() {
    run move 'then' parent --help
    has out 'Usage: quadbatch parent'
}

test_groups_pass_from_step_to_step() {
    write_zones
    table 'lon,lat 20,45 30,50 -20,-10 20,-45' locate --region zones.csv 'then' count --by zone
    gives zone,count ,1 ne,2 sw,1
    run locate --region zones.csv t.csv 'then' count --by zone --depth 1 'then' zorder
    gives zone,quadkey,count,zorder ,3,1,3 ne,1,2,1 sw,2,1,2
    run locate --region zones.csv t.csv 'then' count --by zone 'then' count --to '' --max count
    gives count,count_max 3,2
    run locate --region zones.csv t.csv 'then' count --by zone 'then' parent
    refuses 'step 3 (parent)' 'count gives none'
}

# offers WORD...: what bash completes the last with.
offers() {
    # shellcheck source=scripts/completion/quadbatch
    . "$SOURCE_DIR/scripts/completion/quadbatch"
    COMP_WORDS=(quadbatch "$@")
    COMP_CWORD=$#
    _quadbatch
    echo "${COMPREPLY[*]}"
}

test_the_completion_offers_operations_and_then_that_steps_flags() {
    equal "$(offers move t.csv th)" 'then'
    equal "$(offers move t.csv 'then' par)" parent
    equal "$(offers parent 'then' move --dx)" --dx
    equal "$(offers move 'then' parent --dx)" ''
    equal "$(offers move 'then' count 'then' parent --su)" ''
    equal "$(offers move 'then' parent 'then' count --su)" --sum
    equal "$(offers move 'then' parent --rej)" --rejects
    equal "$(offers move 'then' parent --op)" ''
}

test_memory_is_constant() {
    peaks_below 16 children --quadkey 1 --to-depth 6 'then' children --to-depth 11 'then' parent --format csv
    holds out $((4 ** 10 + 1))
    { echo quadkey && yes 0123 | head -n 2000000; } >t.csv
    peaks_below 16 parent t.csv 'then' move --dx 1 'then' zorder
    holds out 2000001
}

test_a_pipes_rows_are_answered_as_they_arrive() {
    mkfifo pipe
    quadbatch children 'then' filter "${north_east[@]}" 'then' convert --to tile <pipe >out &
    exec 3>pipe
    lines quadkey 1 >&3
    wait_until grep -q 2/2/1 out
    lines 12 >&3
    wait_until grep -q 3/5/3 out
    exec 3>&-
    wait $!
}

test_the_advice_for_used_columns_leads_to_the_latest() {
    table 'quadrant,dx,dy,target 341,1,0,424' move 'then' offset 'then' move --from quadrant
    refuses 'step 3 (move)' '(--column dx=new_dx --column dy=new_dy)'
    run offset t.csv 'then' offset --from quadrant
    refuses 'step 2 (offset)' 'the column target' '(--column target=target)'
    run offset t.csv 'then' offset --from quadrant --column target=target --format lines
    gives '2 1'
}

test_steps_written_as_other_tools_have_them_are_put_right() {
    lines kind,quadkey a,120 a,121 >t.csv
    job 'input: t.csv' 'op: parent' 'steps: [{count: {by: kind}}]'
    refuses "did you mean 'then'?"
    job 'input: t.csv' 'op: parent' 'then: [{count: {by: kind}}]'
    refuses "write 'op: count'"
    job 'input: t.csv' 'op: parent' 'then: [{op: count, by: kind}]'
    gives kind,quadkey,count a,12,2
}

test_keep_and_status_are_refused_if_a_roll_up_is_last() {
    table 'id,quadkey a,120' parent --keep id 'then' count
    refuses 'count has no use for keep'
    run parent --status t.csv 'then' count
    refuses 'count has no use for status'
}

test_a_template_is_told_how_to_get_several_columns() {
    run convert --quadkey 1 --template 'wms?bbox={xmin}'
    refuses '(--to mercator)'
    run convert --quadkey 1 --template '{bounds}'
    refuses '(--to bounds)'
    run convert --quadkey 1 --to mercator --format csv
    has out xmin,ymin,xmax,ymax 0,0,20037508.34
}

test_a_key_on_the_wrong_step_is_sent_to_the_right_one() {
    local filter=(filter --bbox '0,0,90,80' t.csv)
    lines lon,lat,kind 10,10,a 20,20,a 30,70,b >t.csv
    run "${filter[@]}" --min-count 2 'then' count --depth 2
    refuses 'step 1 (filter): filter has no use for min_count; move it to step 2 (count)'
    run "${filter[@]}" --depth 2 'then' count --min-count 2
    refuses 'no use for depth; move it to step 2 (count)'
    run "${filter[@]}" 'then' count --depth 2 --min-count 2 -q
    gives quadkey,count 12,2
    run "${filter[@]}" --by kind 'then' count
    refuses 'no use for by; move it to step 2 (count)'
    run "${filter[@]}" --to-depth 1 'then' count --depth 3 'then' parent
    refuses 'no use for to_depth; move it to step 2 (count) or step 3 (parent)'
    run "${filter[@]}" 'then' count --depth 2 --invert
    refuses 'no use for invert; move it to step 1 (filter)'
    run "${filter[@]}" --radius 1 'then' count --depth 2
    refuses 'no use for radius; remove it'
    run move --quadkey 120 --dx 1 --to-depth 1 'then' parent
    refuses 'no use for to_depth; move it to step 2 (parent)'
}

test_pad_belongs_to_the_step_that_reads_the_quadkeys() {
    table 'quadkey 120 12' parent 'then' count --pad --depth 3
    refuses 'step 2 (count): count has no use for pad; move it to step 1 (parent)'
    run parent --pad --depth 3 t.csv 'then' count
    gives quadkey,count 01,1 12,1
}

test_min_count_beside_a_job_is_sent_to_its_count() {
    lines quadkey 120 121 300 >t.csv
    lines '{input: t.csv, op: parent, then: [count]}' >job.yaml
    run job.yaml --min-count 2
    refuses 'move it to step 2 (count) in the job file, as a flag does not reach its then'
    job 'min_count: 2' 'jobs: [{input: t.csv, op: parent, then: [count]}]'
    refuses 'job.yaml:1: ' 'move it to step 2 (count)'
    job 'min_count: 9' 'jobs: [{input: t.csv, op: parent, then: [{op: count, min_count: 2}]}]'
    exits 0
    holds out quadkey,count 12,2
}

test_count_is_offered_only_what_it_can_write() {
    table 'quadkey 120 121' count --to none
    refuses 'quadkey, tile' "--to ''"
    lacks err offset
    run count --to '' t.csv
    gives count 2
    run neighbors --quadkey 1 --to none
    refuses ', offset'
    lacks err "--to ''"
}

run_tests
