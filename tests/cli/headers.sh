#!/usr/bin/env bash
# Which line of a table is its header, tables with none, and the names that other tools use.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# given LINE... -- ARGUMENT...: runs on the lines as a file, and from a pipe that gives a few bytes
# at a time with CRLF line ends. Both must give the same rows.
given() {
    : >t.csv
    while [ "$1" != -- ]; do
        lines "$1" >>t.csv
        shift
    done
    sed 's/$/\r/' t.csv | dd bs=3 status=none | run "${@:2}"
    mv out piped
    run "${@:2}" t.csv
    same out piped
}

# The run succeeded with one note, and printed these lines.
notes() {
    exits 0
    holds out "${@:2}"
    equal "$(wc -l <err)" 1
    says "$1"
}

test_a_move_with_no_header_reads_dx_and_dy_after_the_cell() {
    given 341,2,1,note -- move --no-header --from quadrant
    gives 341,2,1,note,424
    given 6,3,2,1 -- move --no-header --from grid --depth 3 --to quadrant
    gives 6,3,2,1,424
    given 341,5,5 -- move --no-header --from quadrant --dx 2 --dy 1
    gives 341,5,5,424
    given 341,2 -- move --no-header --from quadrant
    notes 'no dx or dy' 341,2,341
}

test_names_are_matched_loosely_where_exact_ones_find_nothing() {
    for names in 'Zoom,TileX,TileY' tile_z,tile_x,tile_y 'Zoom Level,tile-x,Tile Y' zoom_level,col,row; do
        given "$names" 3,3,6 -- convert --to quadkey
        gives "$names,quadkey" 3,3,6,231
    done
    given 'Quad Key' 231 -- convert --to tile
    gives 'Quad Key,tile' 231,3/3/6
    given 'Quad Key,tms' 0,3/3/1 -- convert --to tile
    gives 'Quad Key,tms,tile' 0,3/3/1,3/3/6
    given 'Quad Key,quad_key' 1,2 -- convert
    refuses 'more than one column for quadkey'
}

test_z_x_and_y_are_a_tile_with_one_note() {
    printf 'z\tx\ty\thits\n6\t33\t21\t900\n6\t32\t21\t100\n9\t268\t170\t7\n6\t10\t24\t40\n' >zxy.tsv
    run convert --to quadkey --keep '' zxy.tsv
    notes '--from xyz' quadkey 120203 120202 120203120 023010
    run convert --to quadkey --keep '' --from xyz zxy.tsv
    gives quadkey 120203 120202 120203120 023010
    table 'zoom,x,y 3,3,6' convert
    refuses --column
}

test_mbtiles_count_rows_from_the_bottom() {
    table 'zoom_level,tile_column,tile_row 8,135,181 8,235,102' convert --to tile --keep ''
    gives tile 8/135/74 8/235/153
    run convert --to tile --keep '' --column col=tile_column --column row=tile_row t.csv
    notes '--from mbtiles' tile 8/135/181 8/235/102
}

run_tests
