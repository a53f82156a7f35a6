#!/usr/bin/env bash
# Counts by group, totals with no cell, and min_count.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

TRIPS='q,quadkey,v b,120,1 a,121,2 b,120,3 ,033,4 a,033,5 b,121,6'
POINTS='name,lon,lat,depth x,10,10,700 y,-10,10,3 x,11,11,5'

districts() {
    lines name,quadkey '=Ost(),1' West,0 >districts.csv
}

test_groups_match_a_reference() {
    need python3
    for seed in $(seq 0 14); do
        python3 "$SOURCE_DIR/tests/support/groups.py" "$seed"
        mapfile -t arguments <arguments
        run count "${arguments[@]}" -j $((1 + seed % 4)) table.csv
        exits 0
        same out wanted.csv
        run count "${arguments[@]}" --format json table.csv
        if ((seed % 2)) && [[ ${arguments[0]} == *g0* ]]; then
            exits 1
            says 'the text'
            python3 -c 'import json; json.load(open("out", encoding="utf-8"))'
        else
            python3 -c 'import json; assert json.load(open("out")) == json.load(open("wanted.json"))'
        fi
    done
}

test_a_million_groups() {
    awk 'BEGIN { print "g,v"; for (i = 0; i < 1200000; i++) print i * 7919 % 1000000 "," i % 10 }' >t.csv
    awk 'BEGIN { for (i = 0; i < 1000000; i++) { n = 1 + (i < 200000); print i * 7919 % 1000000 "," n "," i % 10 * n } }' |
        sort -t , -k 1,1 >wanted.csv
    run count --by g --to '' --sum v --no-output-header t.csv
    exits 0
    same out wanted.csv
    need_plain_build
    lines old >kept.csv
    run_under -v 60000 count --by g --to '' --sum v -j 1 -o kept.csv t.csv
    refuses 'out of memory'
    holds kept.csv old
}

test_groups_come_first_and_in_order() {
    table "$TRIPS" count --by q --to-depth 1-2 --sum v --prefix p_
    gives q,p_quadkey,p_count,p_v_sum ,0,1,4 ,03,1,4 a,0,1,5 a,1,1,2 a,03,1,5 a,12,1,2 b,1,3,10 b,12,3,10
    table "$TRIPS" count --by quadkey --to-depth 1
    gives quadkey,new_quadkey,count 033,0,2 120,1,2 121,1,2
    table "$TRIPS" count --by 1 --to-depth 1 --format lines
    gives ' 0 1' 'a 0 1' 'a 1 1' 'b 1 3'
    table "$TRIPS" count --by qq
    refuses "by has 'qq'"
    table "$TRIPS" count --by q,1
    refuses twice
}

test_totals_need_no_cell() {
    table "$TRIPS" count --to '' --sum v
    gives count,v_sum 6,21
    table 'Sales shop,v a,1 b,2 a,3' count --by shop --to '' --mean v
    holds out shop,count,v_mean a,2,2 b,1,2
    job 'input: t.csv' 'op: count' 'to: []' 'sum: v' 'format: geojsonl'
    holds out '{"type":"Feature","geometry":null,"properties":{"count":3,"v_sum":6}}'
    table shop,v count --to '' --sum v
    gives count,v_sum 0,
    table shop,v count --to '' --by shop
    gives shop,count
    table "$TRIPS" parent --to ''
    refuses 'only count'
}

test_a_total_loses_no_row_to_a_header_and_counts_no_header() {
    table '3/1/1 3/1/2' count --to ''
    refuses --no-header
    run count --to '' --no-header t.csv
    gives 2
    table 'shop,v a,1 shop,v b,2' count --to ''
    exits 1
    holds out count 2
    says t.csv:3 'repeats the header'
    for use in --sum=v --by=shop; do
        table 'shop,v a,1 v,shop 2,b' count --to '' $use --on-error skip --no-output-header
        refuses t.csv:3 'a second header'
    done
    for use in --sum=v --by=shop; do
        table 'a,1 shop,v z,2' count --to '' $use
        refuses t.csv:1 '--header-line 2'
    done
    table 'Sales Shops, #by,hand shop,v z,2' count -q --to '' --sum v
    gives count,v_sum 1,2
    table 'shop,v v,1 shop,2' count --to '' --by shop
    gives shop,count shop,1 v,1
}

test_a_total_does_not_count_a_header_below_a_comment() {
    local comment
    for comment in '# note' '# a, b' '#a,b'; do
        lines "$comment" shop,v a,1 >t.csv
        run count --to '' t.csv
        refuses t.csv:1 --header-line
        run count -q --to '' --header-line 2 t.csv
        gives count 1
        run count -q --to '' --sum v t.csv
        gives count,v_sum 1,1
    done
    lines '# shop v' 'a 1' 'b 2' | run count --to '' -
    gives count 2
    lines '# shop' a b | run count --to '' --header-line 1 -
    gives count 2
}

test_points_with_no_depth_have_no_cell() {
    table "$POINTS" count --by name
    gives name,count x,2 y,1
    table "$POINTS" count --by name --depth 1
    gives name,quadkey,count x,1,2 y,0,1
    table "$POINTS" count --by name --to tile
    refuses 'a depth is needed'
}

test_groups_before_and_after_other_steps() {
    districts
    table 'lon,lat,v 10,10,1 -10,10,2 11,11,4 0,-50,8' locate --region districts.csv --properties name \
        'then' count --by name --sum v
    gives name,count,v_sum ,1,8 "'=Ost(),2,5" West,1,2
    table "$TRIPS" count --by q --to-depth 2 'then' parent
    gives q,quadkey,count,new_quadkey ,03,1,0 a,03,1,0 a,12,1,1 b,12,3,1
    table "$TRIPS" count --by q 'then' count --by q --to '' --no-weight
    gives q,count ,1 a,2 b,2
    run size --west -180 --south -85 --east 180 --north 85 --depth 1-3 'then' count --to '' --sum cells
    gives '3 84'
    table "$TRIPS" count --by q --to '' 'then' parent
    refuses 'needs a cell'
}

test_a_name_that_a_result_shares_is_not_guessed() {
    lines NAME,quadkey East,1 West,0 >lands.csv
    local locate=(locate --region lands.csv --properties NAME 'then' count)
    table "$POINTS" "${locate[@]}" --by NAME
    refuses "write 'new_NAME'" 'position, 1'
    table "$POINTS" "${locate[@]}" --by new_NAME
    gives new_NAME,count East,2 West,1
    for column in 1 name; do
        table "$POINTS" "${locate[@]}" --by $column
        gives name,count x,2 y,1
    done
    table 'quadkey,dx 0,5' offset --target 1 'then' count --to '' --sum dx
    refuses "write 'new_dx'"
    table 'quadkey,v,new_v 0,1,2' parent 'then' count --to '' --sum v
    gives count,v_sum 1,1
}

test_groups_need_no_cell_after_a_step_that_gives_none() {
    table 'quadkey,target 0,1 2,3 0,2' offset 'then' count --by dx,dy
    gives dx,dy,count 0,-1,1 1,0,2
    table 'x,y,z 1,0,0 0,0,1 1,0,0' interleave 'then' count --by zorder
    gives zorder,count 1,2 4,1
    run interleave t.csv 'then' count
    refuses "--to ''"
    run interleave t.csv 'then' count --to ''
    gives count 3
    table 'shop,v a,1' count --by shop
    refuses "--to ''"
}

test_shapes_need_a_centroid_only_for_cells() {
    lines kind,wkt 'a,"POLYGON((1 1,2 1,2 2,1 1))"' 'a,"LINESTRING(3 3,4 4)"' >t.csv
    run count --by kind t.csv
    gives kind,count a,2
    run count --depth 1 --min-count 2 t.csv
    exits 1
    says --centroid
    lacks err POLYGON
    run count --depth 1 --min-count 2 --centroid t.csv
    gives quadkey,count 1,2
    table 'quadkey x;secret' count --min-count 2 --delimiter ,
    exits 1
    lacks err secret
}

test_advice_for_a_point_cloud_fits_interleave() {
    table 'x,y,z 1.5,2,3' interleave
    exits 1
    says 'drop the fraction'
    lacks err lon=
    table '1,0,0 0,0,1' interleave
    refuses '--no-header --axes 1,2,3'
    run interleave --no-header --axes 1,2,3 t.csv
    gives 1,0,0,1 0,0,1,4
}

test_groups_from_json_keep_their_kind_and_stay_text() {
    need_library yajl
    lines '{"quadkey":"0"}' '{"quadkey":"0","g":7}' '{"quadkey":"0","g":"=A1()"}' \
        '{"quadkey":"0","g":1}' '{"quadkey":"0","g":"1"}' >t.jsonl
    run count --by g --to '' --format jsonl t.jsonl
    gives '{"g":null,"count":1}' '{"g":"1","count":2}' '{"g":7,"count":1}' '{"g":"=A1()","count":1}'
    run count --by g t.jsonl 'then' count --by g --to '' --weight count
    gives g,count ,1 1,2 7,1 "'=A1(),1"
    table $'g,quadkey \xff,0 a,1' count --by g --format jsonl
    exits 1
    says t.csv:2 'is not UTF-8' iconv
    table 'g,quadkey =A1(),0' count --by g --escape-formulas
    gives g,quadkey,count "'=A1(),0,1"
}

test_a_baseline_names_the_group_that_differs() {
    table "$TRIPS" count --by q --baseline b.csv --update-baseline
    run count --by q --baseline b.csv --check t.csv
    exits 0
    table "$TRIPS b,121,0" count --by q --baseline b.csv --check
    exits 1
    has out '1 difference' q=b
}

test_groups_and_totals_have_no_map() {
    table "$TRIPS" count --by q --plot map.svg
    refuses 'on top of each other'
    table "$TRIPS" count --by q --plot map.svg 'then' parent
    refuses 'on top of each other'
    table "$TRIPS" count --to '' --plot map.svg
    refuses 'no cells to draw'
    only_files t.csv
}

test_min_count_compares_the_weighted_count() {
    table "$TRIPS" count --by q --min-count 2
    exits 0
    holds out q,quadkey,count b,120,2
    says 'left out 4 results with a count below 2'
    table "$TRIPS" count --weight v --min-count 8.5
    holds out quadkey,count 033,9
    table "$TRIPS" count --min-count few
    refuses min_count
}

test_what_min_count_leaves_out_changes_no_plot() {
    table 'quadkey 120120120120 120120120120 120120120121 120120120121 000000000000 000000000000' \
        count --to-depth 11-12 --min-count 2 --plot wanted.svg
    lines 333333333333 000000000100 >>t.csv
    run count --to-depth 11-12 --min-count 2 --plot map.svg t.csv
    same map.svg wanted.svg
}

test_min_count_hides_the_values_of_bad_rows() {
    local rows='id,lon,lat,v secret,12.345,43.21,secret secret,12.345,432.1,1 secret,12.345 secret,12.345,,1'
    table "$rows" count --depth 9 --sum v --min-count 5 --rejects r.csv --strict -v
    exits 1
    says t.csv:2 t.csv:3 t.csv:4 t.csv:5 'run without it'
    equal "$(wc -l <r.csv)" 4
    cat err r.csv | lacks - secret 12.345 43.21 432.1
    table "$rows" convert --depth 9 --on-error stop 'then' count --min-count 5
    exits 2
    lacks err secret 432.1
    table 'id,quadkey a,0 "secret,0' count --min-count 5
    exits 2
    lacks err secret
}

test_min_count_keeps_the_flags_in_a_refusals_advice() {
    table 'quadkey,lon,lat 0,-10,10 1,-77.123,33.456' count --min-count 2
    exits 2
    says '(--from quadkey, or --from point)'
    table 'wkt SRID=3857;POINT(1)' count --min-count 2 --depth 2
    lacks err 3857 'cannot be used'
}

run_tests
