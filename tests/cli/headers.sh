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
    sed 's/$/\r/' t.csv | dd bs=3 status=none | run "${@:2}" -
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

test_a_comment_that_names_keys_is_not_the_header() {
    for remark in '# exported columns: id, lon, lat' '// id,lon,lat' 'Columns: n, lon, lat' \
        'exported id, lon, lat'; do
        given "$remark" id,lat,lon 1,48.8,2.3 -- convert --depth 5 --to tile
        notes '1 line above' id,lat,lon,tile 1,48.8,2.3,5/16/11
    done
    given '# id, lon, lat' '# in degrees' '' id,lat,lon 1,NA,2.3 -- convert -q --depth 5
    gives id,lat,lon,quadkey 1,NA,2.3,
    given '# id, lon, lat' z,x,y 3,3,6 -- convert -q --to quadkey
    gives z,x,y,quadkey 3,3,6,231
    given '# id, lon, lat' n,north,east 1,48.8,2.3 -- convert --depth 5
    refuses "t.csv:2: the header ('n', 'north', 'east')"
    given '#east,north' 2.3,48.8 -- convert --depth 5
    refuses "t.csv:1: the header ('#east', 'north')"
}

test_a_comment_with_rows_below_it_is_the_header() {
    given '# id,lon,lat' 1,2.3,48.8 -- convert --depth 5 --to tile
    gives '# id,lon,lat,tile' 1,2.3,48.8,5/16/11
    for names in '#lon,lat' '# lon,lat'; do
        given "$names" 2.3,48.8 -- convert --depth 5 --to tile
        gives "$names,tile" 2.3,48.8,5/16/11
    done
    given '# lon lat' '2.3 48.8' -- convert --depth 5 --to tile
    gives lon,lat,tile 2.3,48.8,5/16/11
    given '# lon,lat' lat,lon 48.8,2.3 -- convert -q --depth 5 --to tile
    gives lat,lon,tile 48.8,2.3,5/16/11
}

test_a_comments_mark_is_no_column_between_spaces() {
    given '# lon lat' '2.3 48.8 7' -- convert --depth 5 --to tile
    refuses "t.csv:1: the header ('# lon lat')"
    given '# lon lat' '7 2.3 48.8' -- convert --depth 5 --to tile --delimiter space
    gives '#,lon,lat,tile' 7,2.3,48.8,5/16/11
}

test_a_title_is_not_the_header() {
    given 'Survey 2024,,' id,dx,dy 1,2,1 -- move --quadrant 341
    notes '1 line above' id,dx,dy,quadrant 1,2,1,424
    given 'Survey 2024,,' n,a,b 1,2.3,48.8 -- convert --column lon=2 --column lat=3 --depth 5 --to tile
    notes '1 line above' n,a,b,tile 1,2.3,48.8,5/16/11
    for title in Tile 'Quadkey,' 'Export of quadkey data'; do
        given "$title" name,quadkey a,231 -- convert --to tile
        notes '1 line above' name,quadkey,tile a,231,3/3/6
    done
    given Source,OSM,v2 2020,lon,lat 1.5,10,50 -- convert -q --depth 4
    gives 2020,lon,lat,quadkey 1.5,10,50,1202
    given Report,Year quadkey,2020 231,5 -- convert -q --to tile
    gives quadkey,2020,tile 231,5,3/3/6
    given 'Cities, by hand' name,quadkey -- convert -q --to tile
    gives name,quadkey,tile
}

test_a_row_that_holds_a_keys_name_is_not_the_header() {
    given id,material,code 1,brick,0231 2,wood,0232 3,tile,0233 -- convert --to quadkey
    refuses "t.csv:1: the header ('id', 'material', 'code')"
    lacks err header_line
    for rows in 'roof,tile' 'roof,tile wall,brick' 'wall,brick roof,tile door,' '1,quadkey 2,12'; do
        table "part,material $rows" convert
        refuses "t.csv:1: the header ('part', 'material')"
    done
    table 'material brick tile wood' convert
    refuses "('material')"
    given z,x,y,kind 3,3,6,road 3,3,6,tile -- convert -q --to quadkey --keep kind
    gives kind,quadkey road,231 tile,231
}

test_a_title_or_a_bad_row_does_not_unseat_a_header_of_few_rows() {
    given Survey,, 2020,quadkey,n 5,231,1 -- convert -q --to tile --keep ''
    gives tile 3/3/6
    given lon,lat,kind NA,NA,tile -- convert -q --depth 5
    gives lon,lat,kind,quadkey NA,NA,tile,
    given name,quadkey Tile -- convert --to tile
    exits 1
    says t.csv:2:
}

test_a_bad_first_row_does_not_become_the_header() {
    for header in a,b ,b; do
        given "$header" foo,bar 2.3,48.8 -- convert --column lon=1 --column lat=2 --depth 5 --to tile
        exits 1
        holds out "$header,tile" foo,bar, 2.3,48.8,5/16/11
    done
    table 'quadkey quadkey 231' convert --to tile
    exits 1
    holds out quadkey,tile quadkey, 231,3/3/6
    given lon,lat,name '1,1,Smith, J' '1,1,Jones, K' -- convert --column lon=1 --column lat=2 --depth 1
    exits 1
    says t.csv:2: t.csv:3:
}

test_two_lines_that_fit_alike_are_refused_and_header_line_chooses() {
    given lon,lat lat,lon 48.8,2.3 -- convert --depth 5 --to tile
    refuses 'lines 1 and 2' '--header-line 2'
    run convert --depth 5 --to tile --header-line 2 t.csv
    notes '1 line above' lat,lon,tile 48.8,2.3,5/16/11
    run convert --depth 5 --to tile --header-line 1 t.csv
    exits 2
    says t.csv:2: 'in other columns'
    given quadkey,n 231,5,6 n,quadkey 7,231 -- count
    refuses 'lines 1 and 3' '--header-line 3'
}

test_header_line_names_any_line() {
    { lines 'sep=;' 'an "open quote' && seq 97 && lines 'a,b;quadkey' 'c;231' 'd;9'; } | sed 's/$/\r/' >t.csv
    run convert --to tile --header-line 100 t.csv
    holds out '"a,b",quadkey,tile' c,231,3/3/6 d,9,
    says t.csv:102: '98 lines above'
    for line in 1 103; do
        run convert --header-line $line t.csv
        refuses "header_line is $line"
    done
    table 'source,bing name,quadkey' convert --to tile
    refuses '--header-line 2'
    run convert -q --to tile --header-line 2 t.csv
    gives name,quadkey,tile
    run convert --header-line 1 t.csv
    refuses "('source', 'bing')"
    run convert --header-line 0 t.csv
    refuses "header_line '0'"
    run convert --header-line 2 --no-header --from quadkey t.csv
    refuses header_line
}

test_a_list_of_tiles_has_no_header() {
    lines 12/2100/1360 12/2101/1360 12/2100/1361 12/2101/1361 >expired.list
    run compact expired.list
    notes 'expired.list:1: this line is data' 11/1050/680
    run compact expired.list --column tile=1
    notes 'no header' 11/1050/680
    run compact expired.list
    says '--no-header --column tile=1'
    run compact expired.list --no-header --column tile=1
    gives 11/1050/680
    run compact -q expired.list --output-header
    gives tile 11/1050/680
    given '# expired' 3/3/1 -- convert -q --from tms --to quadkey
    gives 3/3/1,231
    given 3/3/6,tile 3/3/6,road -- convert -q --to quadkey
    gives 3/3/6,tile,231 3/3/6,road,231
    run convert --header --column tile=1 --to quadkey t.csv
    gives 3/3/6,tile,quadkey 3/3/6,road,231
    given 12/25/2024,quadkey 5,231 -- convert --to tile --header
    gives 12/25/2024,quadkey,tile 5,231,3/3/6
}

test_a_list_of_tiles_can_be_a_region() {
    lines 1/0/1 3/7/7 >region.list
    table 'quadkey 231 0 333' filter -q --region region.list
    gives quadkey 231 333
}

test_later_inputs_are_read_as_the_first_was() {
    lines 3/3/6,1,1 >a.list
    : >b.list
    lines 3/3/7,1,1 3/3/7,1 3/3/7,1 >c.list
    run convert -q --on-error skip a.list b.list c.list
    holds out 3/3/6,1,1,3/3/6 3/3/7,1,1,3/3/7
}

test_a_first_line_of_values_at_the_given_positions_is_a_row() {
    point=(convert --column lon=2 --column lat=3 --depth 5 --to tile)
    given a,2.3,48.8 b,2.3,48.8 -- "${point[@]}"
    notes 'no header' a,2.3,48.8,5/16/11 b,2.3,48.8,5/16/11
    given a,NA,NA b,2.3,48.8 -- "${point[@]}" -q
    gives a,NA,NA, b,2.3,48.8,5/16/11
    given Title 'a;2,3;48,8' -- "${point[@]}"
    holds out 'a,"2,3","48,8",5/16/11'
    says 't.csv:2: this line is data' '1 line above'
    given a,, b,2.3,48.8 -- "${point[@]}" -q
    gives a,,, b,2.3,48.8,5/16/11
    given '#1,2.3,48.8' b,2.3,48.8 -- "${point[@]}" -q
    gives '#1,2.3,48.8,5/16/11' b,2.3,48.8,5/16/11
}

test_a_first_line_of_numbers_that_may_be_names_is_refused() {
    point=(convert --column lon=2 --column lat=3 --depth 5 --to tile)
    for names in 0,1,2 ,0,1 a,200,95 1,2,3; do
        given $names a,2.3,48.8 -- "${point[@]}" -q
        refuses t.csv:1: '--header or --no-header'
    done
    run "${point[@]}" --header t.csv
    gives 1,2,3,tile a,2.3,48.8,5/16/11
    run "${point[@]}" --no-header t.csv
    gives 1,2,3,5/16/15 a,2.3,48.8,5/16/11
    given 1,2 a,3/3/6 -- convert --column tile=2 --to quadkey
    gives 1,2,quadkey a,3/3/6,231
}

test_numbers_in_columns_are_all_names_or_all_positions() {
    given 0,1,2 a,2.3,48.8 -- convert --header --column lon=2 --column lat=3 --depth 5 --to tile
    refuses t.csv:1: "'2' for lon" 'by its name'
    run convert -q --header --column lon=1 --column lat=2 --depth 5 --to tile t.csv
    gives 0,1,2,tile a,2.3,48.8,5/16/11
}

test_no_row_is_dropped_as_a_title() {
    given 0,1 1,2 quadkey,n 0,2 -- count -q
    refuses t.csv:1: '--header-line 3'
    run count -q --header-line 3 t.csv
    gives quadkey,count 0,1
    for above in '#1,10,50' 1,NA,NA; do
        given Title "$above" id,lon,lat -- convert --depth 5
        refuses t.csv:2: 'move the header to the top' header_line
        lacks err --header-line
    done
    given '"1" 10 50' '"2" 10 50' '"lon" "lat"' -- convert --depth 5
    refuses t.csv:1: 'move the header to the top'
    { seq 60 | sed 's/.*/0,&/' && lines quadkey,n; } | run count
    refuses header_line
}

test_a_header_below_rows_that_needed_none_is_refused() {
    for header in tile 'n;tile'; do
        given 12/25/2024 "$header" "${header%tile}12/656/1430" -- count -q --on-error skip
        refuses t.csv:2: header_line
        run count -q --header-line 2 t.csv
        gives tile,count 12/656/1430,1
    done
    given 1,10,50 id,lon,lat 2,10,50 -- count --column lon=2 --column lat=3 --depth 1
    refuses t.csv:2: header_line
    given 3/3/6,road junk,tile -- count --on-error skip
    refuses t.csv:2: --no-header
    run count -q --on-error skip --no-header --column tile=1 t.csv
    holds out 3/3/6,1
}

test_a_later_line_that_names_the_keys_in_other_columns_is_refused() {
    for second in id,lat,lon Latitude,Longitude $'\xef\xbb\xbflat,lon,id' n,id,lon,lat; do
        given id,lon,lat 1,10,50 "$second" 2,50,10 -- convert -q --depth 5 --on-error skip
        exits 2
        holds out id,lon,lat,quadkey 1,10,50,12020
        says t.csv:3: 'in other columns'
    done
    given quadkey,n 231,5 ,quadkey 0,231 -- count --no-output-header
    refuses t.csv:3:
    given quadrant,dx,dy 341,2,1 quadrant,dy,dx -- move
    exits 2
    given id,lon,lat 1,10,50 n,lon,lat 2,10,50 -- count --depth 5 --on-error skip
    holds out quadkey,count 12020,2
    given tile,kind 3/3/6,road ,tile -- count --no-output-header
    refuses t.csv:3: 'by position'
    run count -q --column tile=1 t.csv
    gives tile,count 3/3/6,1
    given a,tile,b 1,3/3/6,10 b,tile,a 10,3/3/6,1 -- count --column tile=2 --sum 1 --no-output-header
    refuses t.csv:3: 'in other columns'
    lacks err 'by position'
}

test_xyz_with_no_header_is_z_x_y_and_the_error_gives_the_other_order() {
    given 9,270,171 270,171,9 99,99,99 -- convert --no-header --from xyz --to tile
    exits 1
    holds out 9,270,171,9/270/171 270,171,9, 99,99,99,
    equal "$(grep -e '--column x=1 --column y=2 --column z=3' err | cut -d : -f 3)" 2
    lines 270,171,9 | run convert --no-header --from xyz --to tile --column x=1 --column y=2 --column z=3
    gives 270,171,9,9/270/171
}

test_a_good_first_row_sets_the_width_unless_most_have_another() {
    grid=(zorder --no-header --from grid --on-error skip)
    for first in '2,1,1,Smith, John' 2,1,1; do
        given "$first" 2,1,2,a 2,1,3,b -- "${grid[@]}"
        exits 2
        says t.csv:1: '--width 4'
        run "${grid[@]}" --width 4 t.csv
        holds out 2,1,2,a,6 2,1,3,b,7
    done
    given 2,1 2,1,2,a 2,1,3,b -- "${grid[@]}"
    holds out 2,1,2,a,6 2,1,3,b,7
    says 'skipped 1 bad row'
    { yes 2,1,1 | head -n 10 && yes 2,1,2,a | head -n 99; } | run "${grid[@]}"
    exits 0
    { yes 2,1,1 | head -n 9 && yes 2,1,2,a | head -n 11 && yes 2,1,1 | head -n 99; } | run "${grid[@]}"
    exits 2
    given 2,1,1 2,1,2, 2,1,3, -- zorder --no-header --from grid
    gives 2,1,1,3 2,1,2,6 2,1,3,7
    given junk 'a;231' 'b;231' -- convert -q --no-header --column quadkey=2 --to tile --on-error skip
    holds out a,231,3/3/6 b,231,3/3/6
}

test_a_header_must_have_the_width_that_is_given() {
    table 'quadkey,n 1,2' convert --width 3
    refuses '2 columns' 'width is 3'
}

test_a_move_with_no_header_reads_dx_and_dy_after_the_cell() {
    given 341,2,1,note -- move --no-header --from quadrant
    gives 341,2,1,note,424
    given 6,3,2,1 -- move --no-header --from grid --depth 3 --to quadrant
    gives 6,3,2,1,424
    given 341,5,5 -- move --no-header --from quadrant --dx 2 --dy 1
    gives 341,5,5,424
    given 341,2 -- move --no-header --from quadrant
    refuses 'no dx and no dy'
}

test_the_delimiter_is_the_one_that_gives_values() {
    polygon='POLYGON ((12.5354 52.4778, 12.5381 52.4778, 12.5381 52.4794, 12.5354 52.4778))'
    given $'p1\t17/70100/43010\t'"$polygon" -- convert --to quadkey --no-header --column tile=2
    gives "p1,17/70100/43010,\"$polygon\",12021200111010120"
    given '2,3;a;48,8' '2,4;;48,9' -- convert --depth 5 --to tile --no-header --column lon=1 --column lat=3
    gives '"2,3",a,"48,8",5/16/11' '"2,4",,"48,9",5/16/11'
}

test_spaces_split_a_table_that_nothing_else_does() {
    given '12/2100/1360 57' '12/2101/1360 11' -- convert --to quadkey
    notes 'no header' 12/2100/1360,57,120202130100 12/2101/1360,11,120202130101
    given 'name lon lat' '"Le Marais" 2.3 48.8' -- convert --depth 5 --to tile
    gives name,lon,lat,tile 'Le Marais,2.3,48.8,5/16/11'
    given '2 3 1' -- zorder --no-header --from grid
    gives 2,3,1,11
    given 'old quadkey' 231 -- convert
    refuses "('old quadkey')"
    given '"a" b' -- convert
    refuses 't.csv:1: the quote'
    given '1 000' 5 -- convert --no-header --from zorder --depth 5 --to depth
    exits 1
    holds out '1 000,' 5,5
}

test_names_are_matched_loosely_where_exact_ones_find_nothing() {
    for names in 'Zoom,TileX,TileY' tile_z,tile_x,tile_y 'Zoom Level,tile-x,Tile Y' zoom_level,col,row; do
        given "$names" 3,3,6 -- convert --to quadkey
        gives "$names,quadkey" 3,3,6,231
    done
    given 'Quad Key' 231 -- convert --to tile
    gives 'Quad Key,tile' 231,3/3/6
    given 'Quad Key,tms' 2,3/3/1 -- convert --to tile
    gives 'Quad Key,tms,tile' 2,3/3/1,3/3/6
    given 'Quad Key,quad_key' 1,2 -- convert
    refuses 'more than one column for quadkey'
}

test_a_reports_input_is_not_taken_for_its_result() {
    table 'quadrant,result.quadrant 341,424' convert --to tile
    refuses '--column quadrant=result.quadrant'
    run convert --to tile --column quadrant=result.quadrant t.csv
    gives quadrant,result.quadrant,tile 341,424,3/5/5
}

test_a_pattern_with_no_column_to_search_is_told_the_way_in() {
    search=(convert --pattern '/osm/{z}/{x}/{y}')
    for line in 'GET /osm/3/3/6.png, 200' '"GET /osm/3/3/6.png" 200'; do
        given "$line" -- "${search[@]}"
        refuses '--input-format lines'
        run "${search[@]}" --input-format lines --keep '' t.csv
        gives tile 3/3/6
    done
    table 'url /osm/3/3/6.png' "${search[@]}"
    refuses '--column tile=NAME'
    table 'n,line 1,/osm/3/3/6.png' "${search[@]}" --keep n
    gives n,tile 1,3/3/6
}

test_shapes_are_read_only_where_nothing_else_places_a_row() {
    need_library geos
    for name in shape WKT geometry geom the_geom; do
        given "zoom,$name" '5,POINT (2.3 48.8)' -- cover --to tile --keep ''
        gives tile 5/16/11
    done
    given quadkey,wkt '231,POINT (-22 -74)' -- convert --to tile --keep ''
    gives tile 3/3/6
}

test_json_below_other_lines_is_named() {
    need_library yajl
    for above in '# made today' '```json' 'key": "231"}'; do
        given "$above" '{"quadkey": "231", "n": 1}' -- convert --to tile
        refuses 't.csv:2: this line is JSON' '--input-format jsonl'
        run convert --to tile --input-format jsonl --on-error skip t.csv
        holds out quadkey,n,tile 231,1,3/3/6
    done
    given -- convert
    refuses '--input-format jsonl'
    run convert --input-format jsonl t.csv
    exits 0
}

test_z_x_and_y_are_a_tile() {
    printf 'z\tx\ty\thits\n6\t33\t21\t900\n6\t32\t21\t100\n9\t268\t170\t7\n6\t10\t24\t40\n' >zxy.tsv
    run convert --to quadkey --keep '' zxy.tsv
    gives quadkey 120203 120202 120203120 023010
    run convert --to quadkey --keep '' --from xyz zxy.tsv
    gives quadkey 120203 120202 120203120 023010
    table 'zoom,x,y 3,3,6' convert
    refuses --column
}

test_mbtiles_count_rows_from_the_bottom() {
    table 'zoom_level,tile_column,tile_row 8,135,181 8,235,102' convert --to tile --keep ''
    gives tile 8/135/74 8/235/153
    run convert --to tile --keep '' --column col=tile_column --column row=tile_row t.csv
    gives tile 8/135/181 8/235/102
}

test_each_kind_of_table_is_answered_from_a_pipe_that_then_waits() {
    answers() {
        rm -f pipe out
        mkfifo pipe
        quadbatch convert --to quadkey "${@:2}" <pipe >out 2>err &
        exec 3>pipe
        printf '%b' "$1" >&3
        wait_until grep -qs -e ,231 out
        exec 3>&-
        wait $! || true
    }
    answers '3/3/6\n'
    answers '3,6,3\n' --no-header --from grid
    answers 'z x y\n3 3 6\n'
    answers 'tile\nfoo\n3/3/6\n'
    answers 'Title\n"tile"\n"1",3/3/6\n'
    answers 'a,3/3/6,5 "x\n' --column tile=2
    answers 'tile,z,x,y\n3/3/6,3,3,6\n'
}

test_a_run_of_spaces_is_one_delimiter() {
    given 'n  lon id lat' '62 -19 4  -36' ' 28 -42 "a  b"  -33 ' -- convert --depth 5
    gives n,lon,id,lat,quadkey 62,-19,4,-36,21132 '28,-42,a  b,-33,21122'
    given '  3   3   6' -- convert --no-header --from xyz --to quadkey --delimiter space
    gives 3,3,6,231
    table 'a,b,quadkey ,,231 x,,NA' convert -q --to tile --output-delimiter space -o spaced.txt
    run convert -q --from tile --to zorder spaced.txt
    gives a,b,quadkey,tile,zorder ,,231,3/3/6,45 x,,NA,,
}

test_spaces_before_an_opening_quote_are_no_part_of_the_field() {
    given '"name", "lon", "lat"' '"a", 10, 50' ' "b", "10",  "50"' -- convert --depth 4
    gives name,lon,lat,quadkey 'a, 10, 50,1202' b,10,50,1202
    { echo quadkey,note && yes 1,a | head -n 50000 && yes $'2, "b,\n3,c"' | head -n 100000; } | run count -j 3
    gives quadkey,count 1,50000 2,50000
}

test_rs_row_names_are_a_first_column() {
    point=(convert --depth 5 --to tile)
    given '"lon","lat","n"' '"1",2.3,48.8,' -- "${point[@]}"
    gives ,lon,lat,n,tile 1,2.3,48.8,,5/16/11
    for table in '"lon","lat"/"1",2.3,48.8' '"lon" "lat"/"1" 2.3 48.8' '"","lon","lat"/"1",2.3,48.8'; do
        given "${table%/*}" "${table#*/}" -- "${point[@]}"
        gives ,lon,lat,tile 1,2.3,48.8,5/16/11
    done
    given lon,lat 1,2.3,48.8 2,2.3,48.8 lon,lat -- "${point[@]}" --on-error skip
    exits 0
    holds out ,lon,lat,tile 1,2.3,48.8,5/16/11 2,2.3,48.8,5/16/11
    for delimiter in ' ' ';' $'\t'; do
        given '"quadkey"' "\"1\"$delimiter\"231\"" -- convert --to tile
        gives ,quadkey,tile 1,231,3/3/6
    done
    given 'lon lat' 'Paris 2.3 48.8' 'Ivry 2.3 48.8' -- "${point[@]}"
    gives ,lon,lat,tile Paris,2.3,48.8,5/16/11 Ivry,2.3,48.8,5/16/11
}

test_other_long_rows_are_not_taken_for_rs() {
    point=(convert --depth 5 --to tile --on-error skip)
    given '"lon","lat","n"' '"1","48.8","5",' -- "${point[@]}"
    gives lon,lat,n,tile 1,48.8,5,5/16/11
    given name,lon,lat 'Smith, J,2.3,48.8' b,2.3,48.8 -- "${point[@]}"
    holds out name,lon,lat,tile b,2.3,48.8,5/16/11
    given lon,lat 2.3,48.8,7 2.4,48.8,7 -- "${point[@]}"
    holds out lon,lat,tile
}

test_long_rows_that_are_good_both_ways_are_refused_until_width_is_set() {
    point=(convert --depth 5 --to tile --keep '')
    for table in '"lon","lat"/"2.3","48.8","34"/"2.3","48.8","34"' 'id,lon,lat/1,2.3,48.8,34/2,2.3,48.8,34' \
        '"id","lon","lat"/"a",2.3,48.8,34/"b",2.3,48.8,34'; do
        IFS=/ read -ra rows <<<"$table"
        given "${rows[@]}" -- "${point[@]}"
        refuses t.csv:2: 'add its name'
        run "${point[@]}" --width "$(sed 's/.*--width \([0-9]*\).*/\1/' err)" t.csv
        gives tile 5/20/12 5/20/12
        sed '1s/$/,v/' t.csv | run "${point[@]}" -
        gives tile 5/16/11 5/16/11
    done
    given quadkey,v 1,120, 2,121, -- convert --to tile --keep ''
    refuses '--width 3' '--width 2'
    run convert --to tile --keep '' --width 3 t.csv
    gives tile 3/4/2 3/5/2
    run convert --to tile --keep '' --width 2 t.csv
    gives tile 1/1/0 1/0/1
}

test_row_names_are_found_beside_empty_last_fields() {
    point=(convert -q --depth 5 --to tile --keep '')
    given lon,lat,v 1,2.3,48.8, 2,2.3,48.8, 3,2.3,48.8,7 -- "${point[@]}"
    gives tile 5/16/11 5/16/11 5/16/11
    given lon,lat 1,2.3, 2,2.3,48.8 -- "${point[@]}"
    gives tile '""' 5/16/11
    given id,lon,lat,v 1,2.3,48.8,7, 2,2.3,48.8,7, -- "${point[@]}"
    gives tile 5/16/11 5/16/11
    given n,lon,lat,v 1,5,2.3,48.8, 2,5,2.3,48.8, 3,5,2.3,48.8,7 -- "${point[@]}"
    refuses '--width 5'
}

test_row_names_of_a_subset_and_of_pandas_are_read() {
    point=(convert --depth 5 --to tile --keep '')
    given '"n","lon","lat"' '"5",3,2.3,48.8' '"9",3,2.3,48.8' -- "${point[@]}"
    gives tile 5/16/11 5/16/11
    given '   lon   lat  v' '0  2.3  48.8  3' '1  2.3  48.8  4' -- "${point[@]}"
    gives tile 5/16/11 5/16/11
}

test_a_long_row_between_spaces_is_a_row_error() {
    given 'lon lat name' '2.3 48.8 Le Marais' -- convert --depth 5
    exits 1
    says t.csv:2: 'put quotes'
}

test_a_second_header_may_not_change_what_a_column_is() {
    for second in id,lon,lat,b,a id,lon,lat,c,b; do
        for use in --sum --weight; do
            given id,lon,lat,a,b 1,10,50,1,100 $second 2,10,50,100,1 -- \
                count --depth 3 $use a --on-error skip --no-output-header
            refuses t.csv:3: 'a job of its own'
            lacks err position
        done
    done
    given id,lon,lat,a,b 1,10,50,1,100 n,Longitude,lat,A,c 2,10,50,1,9 -- count --depth 3 --sum a --on-error skip
    holds out quadkey,count,a_sum 120,2,2
    given n,quadkey 1,231 2,tile -- count --on-error skip
    holds out quadkey,count 231,1
    given n,a,b 1,10,50 id,lon,lat -- count --depth 3 --column lon=2 --column lat=3 --on-error skip
    exits 0
    given tile 3/1/1 tms 3/1/1 -- count --on-error skip --no-output-header
    refuses t.csv:3: 'a second header'
    given quadrant,dx,dy 341,2,1 quadrant,n,dy 341,2,1 -- move --on-error skip
    exits 2
}

test_a_line_that_is_no_row_is_told_the_way_out() {
    for line in lon,lat '(1 row)'; do
        given lon,lat 2.3,48.8 "$line" -- convert --depth 5 --to tile
        exits 1
        says t.csv:3: '--on-error skip'
        run convert --depth 5 --to tile --on-error skip t.csv
        exits 0
        holds out lon,lat,tile 2.3,48.8,5/16/11
    done
}

test_a_first_line_of_bad_degrees_may_be_a_row() {
    given a,10.5N,-50.1E b,2.3,48.8 -- convert --depth 5 --column lon=2 --column lat=3
    refuses '--header or --no-header'
}

test_a_date_above_a_quoted_header_is_told_header_line() {
    given 12/25/2024 '"n";"tile"' '1;3/3/6' -- count --no-output-header
    refuses t.csv:2: header_line
    run count -q --header-line 2 t.csv
    gives tile,count 3/3/6,1
}

test_long_is_a_longitude() {
    given lat,long 48.8,2.3 -- convert --depth 5 --to tile
    gives lat,long,tile 48.8,2.3,5/16/11
}

test_rejects_named_tsv_have_tabs() {
    table 'quadkey,n 9,a' convert --rejects r.tsv
    cut -f 1,2,4 r.tsv | holds - $'source\tline\ttext' $'t.csv\t2\t9,a'
}

test_a_short_first_row_of_numbers_is_no_title() {
    given 2.3 2.3,48.8 2.3,48.8 -- convert --column lon=1 --column lat=2 --depth 5 --to tile
    exits 1
    holds out 2.3,, 2.3,48.8,5/16/11 2.3,48.8,5/16/11
    says "t.csv:1: the row '2.3' has 1 field"
}

test_a_given_width_chooses_the_delimiter_past_a_bad_first_row() {
    given 3/3/6 '3/1/2 5' '3/1/2 6' -- convert -q --to quadkey --width 2 --on-error skip
    holds out 3/1/2,5,021 3/1/2,6,021
}

test_advice_on_x_and_y_leads_to_the_right_tile() {
    table 'zoom,x,y 3,3,6' convert --to quadkey
    refuses '--column z=NAME or --z N'
    run convert --to quadkey --column z=zoom t.csv
    gives zoom,x,y,quadkey 3,3,6,231
    run convert --to quadkey --z 3 t.csv
    gives zoom,x,y,quadkey 3,3,6,231
    table 'x,y,z 2.3,48.8,5' convert --to tile --depth 5
    exits 1
    says "x '2.3'" '--column lon=x --column lat=y'
    run convert --to tile --depth 5 --column lon=x --column lat=y t.csv
    gives x,y,z,tile 2.3,48.8,5,5/16/11
}

test_a_title_that_is_also_a_tile_is_told_of_header_line() {
    lines 12/25/2024 'quadkey|dx|dy' '0|1|0' >t.csv
    run move t.csv
    exits 2
    has err '--header-line N'
    run move t.csv --header-line 2 -q
    gives quadkey,dx,dy,new_quadkey 0,1,0,1
}

run_tests
