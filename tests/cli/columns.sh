#!/usr/bin/env bash
# Which columns are read and by which operation, where a table or a query could mean two things.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_move_needs_dx_or_dy() {
    table 'quadrant,right,up 341,2,1' move -q
    refuses 'no dx and no dy' '--column dx=NAME --column dy=NAME'
    run move --column dx=right --column dy=up --keep '' t.csv
    gives quadrant 424
    table 341 move --no-header --from quadrant
    refuses '--column dx=POSITION'
    run move --quadrant 341
    refuses 'no dx and no dy' '--dx 1'
    run move --tile 3/3/6 --dx 1
    gives 3/4/6
    job 'keep: [result]' 'queries: [{op: move, quadrant: "341"}]'
    gives result 341
    run move --no-header --from quadrant /dev/null
    gives_nothing
}

test_dx_and_dy_columns_need_an_operation() {
    lines quadrant,dx,dy 341,2,1 >t.csv
    job 'input: t.csv' 'keep: []'
    refuses 'dx and dy' move convert
    job 'input: t.csv' 'keep: []' 'op: move'
    gives quadrant 424
    job 'input: t.csv' 'keep: []' 'op: convert'
    gives quadrant 341
}

test_a_row_that_names_another_operation_is_an_error() {
    table 'OP,quadrant Parent,341 move,341 ,341 insert,341 morton,NA' parent --keep '' --status
    exits 1
    holds out quadrant,status 34,ok ,error 34,ok 34,ok ,error
    says "t.csv:3: the row's op is move, but the job's is parent" 't.csv:6: '
    table 'op,quadkey count,01 parent,01' count
    exits 1
    holds out quadkey,count 01,1
    need_library yajl
    lines '{"op":"parent","quadkey":"01"}' '{"op":"move","quadkey":"01"}' >t.jsonl
    run parent --keep '' --status t.jsonl
    exits 1
    holds out quadkey,status 0,ok ,error
}

test_the_results_in_a_report_are_read_whatever_made_them() {
    job 'output: r.csv' 'queries: [{op: move, quadrant: "341", dx: 2, dy: 1}]'
    run parent --column quadrant=result --keep '' r.csv
    gives quadrant 42
}

# As a tile, x = 3 and y = 5 interleave to 100111.
test_zorder_of_x_y_and_z_may_be_a_point_or_a_tile() {
    table 'x,y,z 3,5,7' zorder
    refuses interleave tile '--from xyz'
    run zorder --from xyz t.csv
    gives x,y,z,zorder 3,5,7,39
    table '3,5,7' zorder --no-header --column x=1 --column y=2 --column z=3
    refuses interleave
    run zorder --x 3 --y 5 --z 7
    refuses interleave '--tile Z/X/Y'
    run zorder --tile 7/3/5
    gives 39
    job 'keep: [result, status]' 'op: zorder' 'queries: [{x: 3, y: 5, z: 7}, {tile: 7/3/5}]'
    exits 1
    holds out result,status ,error 39,ok
    says interleave 'tile: Z/X/Y'
}

test_zorder_of_x_and_y_is_told_the_way() {
    table 'x,y 5,9 300,41' zorder
    refuses '--column col=x --column row=y --depth 64'
    run zorder --column col=x --column row=y --depth 64 --keep '' t.csv
    gives zorder 147 68818
}

test_mbtiles_columns_beside_id_may_be_a_geopackages() {
    table 'id,zoom_level,tile_column,tile_row 1,8,136,88' convert --to tile
    refuses '--column z=zoom_level --column x=tile_column --column y=tile_row' '--from mbtiles'
    run convert --to tile --keep '' --column z=zoom_level --column x=tile_column --column y=tile_row t.csv
    gives tile 8/136/88
    run convert --to tile --keep '' --from mbtiles t.csv
    gives tile 8/136/167
}

test_degrees_under_tile_x_and_tile_y_are_told_the_way() {
    table 'kbps,tests,tile_x,tile_y 100,1,18.0642,59.3321 300,3,18.0697,59.3293' count --depth 10
    exits 1
    says '--column lon=tile_x --column lat=tile_y'
    run count --depth 10 --weight tests --mean kbps --column lon=tile_x --column lat=tile_y t.csv
    gives quadkey,count,kbps_mean 1200312213,4,250
}

test_a_depth_beside_a_quadrant_is_checked() {
    table 'depth,quadrant 4,341 3,341 ,341 0, -1,-1' convert --to tile --keep '' --status
    exits 1
    holds out tile,status ,error 3/3/6,ok 3/3/6,ok 0/0/0,ok ,missing
    says "t.csv:2: quadrant '341' is at depth 3, but depth is 4"
    table 'depth,quadrant,lon,lat 4,341,1,1' convert --from quadrant --to tile --keep ''
    gives tile 3/3/6
    table 'depth,quadrant,new_quadrant 3,341,34' convert --column quadrant=new_quadrant --to tile --keep ''
    gives tile 2/1/3
}

test_two_cells_that_disagree_are_refused() {
    table 'z,x,y,hilbert 10,163,395,557621' convert --depth 10 -q
    exits 2
    says "t.csv:2: this row's hilbert and its z, x, y" '--from xyz'
    run convert --from xyz --to tile --keep '' t.csv
    gives tile 10/163/395
    table 'quadkey,z,x,y 231,3,3,6 23,3,3,6 231,120.5,3,6 231,,, NA,3,3,6' convert -q --to tile --keep ''
    gives tile 3/3/6 2/1/3 3/3/6 3/3/6 '""'
}

test_a_cell_beside_its_point_is_read_unless_the_job_has_a_depth() {
    table 'lon,lat 2.3,48.8' convert --depth 12 -o cells.csv
    run count --to-depth 5 --to tile cells.csv
    gives tile,count 5/16/11,1
    run count --depth 5 --to tile cells.csv
    refuses '--from point' '--from quadkey'
    run count --depth 5 --to tile --from point cells.csv
    gives tile,count 5/16/11,1
    table 'lon,lat,quadkey 2.3,48.8,333' count
    exits 2
    says 'not the same place'
}

test_a_column_named_tile_that_holds_none_is_passed_over() {
    table 'lon,lat,tile 2.3,48.8,T31UDQ' convert --depth 5 --to quadkey --keep ''
    gives quadkey 12022
}

test_a_late_row_that_disagrees_ends_the_table_there() {
    { lines lon,lat,z,x,y && seq 40000 | sed 's/.*/2.3,48.8,5,16,11/' && lines 2.3,48.8,5,16,20; } >t.csv
    for threads in 1 3; do
        run convert --depth 5 -j $threads t.csv
        exits 2
        says 't.csv:40002: ' '--from point'
        equal "$(wc -l <out)" 40001
    done
    run count --depth 5 --to tile --from point t.csv
    gives tile,count 5/16/11,40001
}

test_a_point_agrees_with_its_tile_at_the_poles_and_when_rounded() {
    table 'lon,lat,z,x,y 0,90,9,256,0 0,-90,9,256,511 -0.0001,0.0001,9,256,256 180,1,1,0,0' count --depth 0 --to tile
    gives tile,count 0/0/0,4
}

test_a_cell_is_held_to_the_shape_beside_it() {
    need_library geos
    # Tile 5/16/11 runs from 0 to 11.25 east, and from 41 to 49 north.
    for shape in 'POINT(2 45)' 'LINESTRING(-50 45,2 45)' 'POINT(2e0 4.5e1)' circle 'POINT(500000 4000000)' ''; do
        lines tile,wkt "5/16/11,\"$shape\"" >t.csv
        run parent --keep '' t.csv
        gives tile 4/8/5
    done
    for shape in 'POINT(2 -45)' 'LINESTRING(-50 45,-2 45)' 'POINT(2 45e-1)' \
        01010000000000000000000040000000000000F03F; do
        lines tile,wkt '5/16/11,POINT(2 45)' "5/16/11,\"$shape\"" >t.csv
        run parent t.csv
        exits 2
        says t.csv:3: '--from tile, or --from shape'
    done
    run parent --from tile --keep '' t.csv
    gives tile 4/8/5 4/8/5
}

test_a_regions_shape_is_held_to_its_cell() {
    need_library geos
    lines tile,wkt '1/0/0,"POLYGON((1 1,2 1,2 2,1 1))"' >r.csv
    run cover --depth 1 --region r.csv
    refuses r.csv:2: '--region-from shape, or --region-from tile'
    run cover --depth 1 --region r.csv --region-from shape
    gives 1
}

test_a_box_is_read_only_if_the_shape_beside_it_is_that_box() {
    need_library geos
    box='-9,-9,9,9,"POLYGON((-9 -9,-9 9,9 9,9 0,9 -9,-9 -9))"'
    lines west,south,east,north,wkt "$box" '1,1,1,1,POINT(1 1)' '1,1,2,2,' >t.csv
    run size --depth 1 --keep '' t.csv
    gives depth,cells 1,4 1,1 1,1
    for shape in 'POLYGON((-9 -9,9 -9,-9 9,-9 -9))' 'LINESTRING(-9 -9,-9 9,9 9,9 -9,-9 -9)' \
        'POLYGON((-9 -9,-9 9,9 9,9 -9,-9 -9),(1 1,2 1,2 2,1 1))' 'POLYGON((-9 -9,-9 8,9 8,9 -9,-9 -9))'; do
        lines west,south,east,north,wkt "$box" "-9,-9,9,9,\"$shape\"" >t.csv
        run size --depth 1 t.csv
        exits 2
        says t.csv:3: '--from bounds, or --from shape'
    done
}

test_places_that_quadbatch_wrote_agree() {
    need_library geos
    lines quadkey 0 3 033111012 120220112120220112 >k.csv
    quadbatch convert --to xyz,mbtiles,wkt k.csv | run count --to-depth 0 --to tile -
    gives tile,count 0/0/0,4
    quadbatch convert --to bounds,wkt --keep '' k.csv | run enclose --keep '' -
    gives quadkey 0 3 033111012 120220112120220112
}

test_a_column_that_holds_something_else_is_no_choice() {
    for shape in '"POLYGON((1 1,2 1,2 2,1 1))"' '"{""type"":""Point""}"' 0101000000000000000000F03F000000000000F03F; do
        lines tile,quadkey "$shape,122" >t.csv
        run parent --keep '' t.csv
        gives quadkey 12
        lines tile,lon,lat "$shape,1,1" >t.csv
        run convert --depth 3 --keep '' t.csv
        gives quadkey 122
    done
    table 'quadkey,tile_x,tile_y 122,1.5,1.5' parent --keep ''
    gives quadkey 12
    table "quadkey,tile $(repeat 50 0),1/0/0" parent
    refuses 'offers both quadkey and tile'
    need_library yajl
    echo '{"tile":"POINT(1 1)","quadkey":"122"}' | run parent --keep '' -
    gives quadkey 12
}

test_polygons_in_geojson_are_read_by_their_cells_if_they_agree() {
    need_library yajl
    feature() {
        echo '{"type":"Feature","properties":{"quadkey":"'"$1"'"},"geometry":{"type":"Polygon","coordinates":[[[1,1],[2,1],[2,2],[1,1]]]}}'
    }
    feature 122 | run count --to-depth 2 -
    gives quadkey,count 12,1
    feature 000 | run count --to-depth 2 -
    exits 2
    says '--from quadkey'
    feature 000 | run count --to-depth 2 --from quadkey -
    gives quadkey,count 00,1
}

# Runs again with the flags that the last refusal gave in brackets.
follow_advice() {
    read -ra flags <<<"$(sed -E 's/.*\((--[^)]*)\)$/\1/' err)"
    run "$@" "${flags[@]}"
}

test_the_advice_after_two_moves_leads_to_the_last_cell() {
    lines depth,row,col 2,1,0 | quadbatch move --dx 1 |
        quadbatch move --dx 1 --column depth=new_depth --column row=new_row --column col=new_col >t.csv
    run zorder t.csv
    exits 2
    follow_advice zorder t.csv --format lines
    gives 6
}

test_a_header_that_nearly_has_a_cell_is_told_which_name_is_wrong() {
    table 'depth,row,column 2,3,1' zorder
    refuses "did you mean col for 'column'?" '--column col=column'
    run zorder --column col=column t.csv
    gives depth,row,column,zorder 2,3,1,11
    table 'name,colour a,b' zorder
    lacks err 'did you mean'
}

test_a_depth_that_beats_a_column_of_a_cell_is_noted() {
    table 'depth,zorder 3,5' convert --depth 4 --to tile
    holds out depth,zorder,tile 3,5,4/3/0
    has err "the job's depth, '4', is used and not the column"
    table 'depth,lon,lat 3,5,4' convert --depth 4 --to tile
    holds err
}

run_tests
