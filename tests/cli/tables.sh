#!/usr/bin/env bash
# Binding a table's columns, and the shape of its output.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_headers_bind_in_any_case_and_an_exact_name_wins() {
    lines ' LON , Latitude ,longitude' -22.5,-74,0 | run convert --depth 3
    gives ' LON , Latitude ,longitude,quadkey' -22.5,-74,0,231
}

test_columns_bind_by_name_or_position() {
    table 'a,b,c -74,-22.5,3' convert --column lat=a --column lon=2 --column depth=c
    gives a,b,c,quadkey -74,-22.5,3,231
    run convert --column lat=nope --column lon=2 --depth 3 t.csv
    refuses nope "'a', 'b', 'c'"
}

test_other_keys_bind_only_through_columns() {
    table 'quadkey,to_depth 231,1' parent
    gives quadkey,to_depth,new_quadkey 231,1,23
    run parent --column to_depth=to_depth t.csv
    gives quadkey,to_depth,new_quadkey 231,1,2
}

test_a_depth_column_is_not_taken_for_a_points_depth() {
    table 'latitude,longitude,depth -74,-22.5,10' convert
    refuses --depth '--column depth=depth'
    run convert --depth 3 t.csv
    gives latitude,longitude,depth,quadkey -74,-22.5,10,231
    table 'lat,lon,zoom -74,-22.5,3' convert
    gives lat,lon,zoom,quadkey -74,-22.5,3,231
}

test_a_value_in_the_job_beats_a_header_with_a_warning() {
    table 'quadrant,dx,dy 341,0,1' move --dx 2
    exits 0
    holds out quadrant,dx,dy,new_quadrant 341,0,1,424
    says dx
}

test_an_unclear_header_is_listed_with_the_fix() {
    table 'name,x,y a,1,2' convert
    refuses "'name', 'x', 'y'" --column
    table 'quadkey,tile 1,1/1/0' convert
    refuses "'quadkey', 'tile'" --from
    run convert --from tile --to tms t.csv
    gives quadkey,tile,tms 1,1/1/0,1/1/1
    table 'quadrant,dx 341,2' move
    refuses "'quadrant', 'dx'" dy
    run move --dy 1 t.csv
    gives quadrant,dx,new_quadrant 341,2,424
    table 'name:en,[x] a,1' convert
    refuses "'name:en'"
    table 'zoom,new_zoom,row,col 1,2,0,0' convert
    refuses 'both zoom and new_zoom'
    table 'quadkey,new_quadkey 1,2' convert
    refuses new_quadkey --column
    run convert --column quadkey=new_quadkey --to tile t.csv
    gives quadkey,new_quadkey,tile 1,2,1/0/1
}

test_keep_prefix_and_status_shape_the_output() {
    table 'a,quadkey,b 1,231,2 3,NA,4' convert -q --to grid --keep b,a --prefix cell_ --status
    gives b,a,cell_depth,cell_row,cell_col,status 2,1,3,6,3,ok 4,3,,,,missing
    run convert --keep c t.csv
    refuses "'c'"
}

test_any_run_of_lines_is_a_table() {
    echo 2,3,1 | run zorder --no-header --from grid
    gives 2,3,1,11
    echo -22.5,-74,x | run convert --no-header --from point --depth 3
    gives -22.5,-74,x,231
    run zorder --no-header --from grid
    gives_nothing
    table 'quadkey 1' convert --to tile --no-output-header
    gives 1,1/1/0
}

test_a_width_that_fits_the_header_rules_out_row_names() {
    table 'name,lon,lat Smith,John,10,50 Jones,Ann,10,50 b,10,50' convert --depth 4 --width 3 --on-error skip
    holds out name,lon,lat,quadkey b,10,50,1202
}

test_width_gives_the_number_of_columns() {
    lines '2,1,1,Smith, John' | run zorder --no-header --from grid --width 4
    exits 1
    holds out '2,1,1,"Smith, John",'
    says 'input:1:' '5 fields, not 4'
    lines 2,1,1,a 2,1,2 2,1,3 | run zorder --no-header --from grid --width 4 --on-error skip
    holds out 2,1,1,a,3
    lines 2,1,1 | run zorder --no-header --from grid --width 2
    refuses 'width is 2' 'column 3'
    for width in 0 x 65537; do
        run zorder --no-header --from grid --width $width
        refuses "width '$width'"
    done
}

test_leading_columns_are_not_guessed_beside_columns_that_clash() {
    echo 341,2,1 | run move --no-header --from quadrant --column dx=2 --column dy=3
    gives 341,2,1,424
    echo 2,1,341 | run move --no-header --from quadrant --column dx=1 --column dy=2
    refuses '--column quadrant='
    echo 3,1,1 | run convert --no-header --from point --column depth=1
    refuses '--column lon='
}

test_one_odd_depth_among_equal_ones_is_read_as_itself() {
    for odd in 3 12 20 02 x 2.5; do
        table "depth,row,col 2,1,1 $odd,1,1 2,1,1" convert -q --to depth --keep ''
        [[ $odd =~ ^[0-9]+$ ]] && depth=$((10#$odd)) || depth='""'
        holds out depth 2 "$depth" 2
    done
    table 'depth,row,col 99,1,1 99,1,1' zorder
    says t.csv:{2,3}": depth '99'"
}

# A plot needs each result on its own, so it takes the plain path.
test_rows_written_in_bulk_are_those_written_one_by_one() {
    lines name,tile '"a,b",3/7/0' c,NA d,9 e,0/0/0 f,5/9/9 >t.csv
    for op in 'move --dx 1' 'children --to-depth 6' 'neighbors --to quadkey,offset'; do
        for shape in --status --keep= '--keep=name --output-delimiter=;'; do
            # shellcheck disable=SC2086
            run $op $shape t.csv --plot p.svg
            exits 1
            cat out err >plain
            # shellcheck disable=SC2086
            run $op $shape t.csv
            cat out err | same - plain
        done
    done
}

test_a_missing_value_does_not_excuse_one_that_is_no_number() {
    table 'lon,lat foo,NA NA,foo NA,1' convert --depth 3 --status --keep ''
    exits 1
    holds out quadkey,status ,error ,error ,missing
}

test_a_missing_value_does_not_excuse_junk_in_any_notation() {
    for name in quadrant quadkey tile tms pmtiles quadbin; do
        table "$name,dx,dy xyz,NA,1 NA,NA,1 -1,NA,1" move --status --keep '' --to tile
        exits 1
        holds out tile,status ,error ,missing ,missing
        says "t.csv:2: $name 'xyz'"
    done
    table 'quadkey,dx,dy 19,,1 1.2E+11,,1 12,,1' move --status --keep '' --to tile
    holds out tile,status ,error ,error ,missing
}

test_an_input_of_blank_lines_is_counted() {
    lines '' '' >a.csv
    table 1 convert --no-header --from quadkey a.csv
    holds out 1,1
    says '2 blank rows'
}

test_output_is_quoted_only_where_needed() {
    lines 'name;quadkey' '"plain";"1"' 'a,b;2' '"say ""x""";3' | run convert --to tile
    gives name,quadkey,tile plain,1,1/1/0 '"a,b",2,1/0/1' '"say ""x""",3,1/1/1'
    table 'name,quadkey "a,b",1 c/d,2' convert --to tile --output-delimiter /
    gives name/quadkey/tile 'a,b/1/"1/1/0"' '"c/d"/2/"1/0/1"'
    table 'a:quadkey b:1' convert --delimiter : --output-delimiter tab
    gives $'a\tquadkey\tnew_quadkey' $'b\t1\t1'
}

test_missing_values_get_an_empty_result_and_a_count() {
    table 'id,lon,lat 1,,5 2,NA,NA 3,N/A,1 4,1,NULL 5,1,1' convert --depth 1
    exits 0
    holds out id,lon,lat,quadkey 1,,5, 2,NA,NA, 3,N/A,1, 4,1,NULL, 5,1,1,1
    says '4 rows'
}

test_several_inputs_share_one_header() {
    lines quadkey 1 >a.csv
    lines QuadKey 2 >b.csv
    lines quadkey,n 3,x >c.csv
    run convert --to tile a.csv b.csv
    gives quadkey,tile 1,1/1/0 2,1/0/1
    run convert --to tile a.csv c.csv -o o.csv
    refuses c.csv a.csv
    only_files a.csv b.csv c.csv
}

test_a_header_alone_gives_a_header_and_nothing_is_refused() {
    table quadkey convert --to tile
    gives quadkey,tile
    run convert
    refuses empty
}

run_tests
