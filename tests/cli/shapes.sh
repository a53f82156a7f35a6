#!/usr/bin/env bash
# Shapes and regions: cover, ranges, size, enclose, filter and locate.
# Covers are from GEOS's predicates on each cell (tests/vectors/shapes.csv), or can be seen by eye.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

samples=$SOURCE_DIR/samples
ring='[[4.1,45.2],[9.3,45.2],[9.3,46.1],[5.4,46.1],[5.4,49.7],[4.1,49.7],[4.1,45.2]]'
concave="{\"type\":\"Polygon\",\"coordinates\":[$ring]}"
concave_wkt='POLYGON((4.1 45.2,9.3 45.2,9.3 46.1,5.4 46.1,5.4 49.7,4.1 49.7,4.1 45.2))'

# feature PROPERTIES GEOMETRY
feature() {
    echo "{\"type\":\"Feature\",\"properties\":$1,\"geometry\":$2}"
}

# square WEST SOUTH EAST NORTH
square() {
    echo "{\"type\":\"Polygon\",\"coordinates\":[[[$1,$2],[$3,$2],[$3,$4],[$1,$4]]]}"
}

test_the_known_covers_hold_as_queries() {
    tail -n +2 "$SOURCE_DIR/tests/vectors/shapes.csv" |
        sed -E 's/^[^,]*,(".*"),([0-9]+),([a-z]+),(.*)/- {op: cover, shape: \1, depth: \2, rule: \3, wrap: false, expect: "\4"}/' >job.yaml
    run --check job.yaml
    exits 0
    has out '15 rows compared'
}

test_a_table_of_shapes_takes_every_form() {
    need_library yajl
    point=0101000000000000000000F03F0000000000000040
    lines id,geom,zoom 'a,"LINESTRING(0 0, 90 0)",2' "b,$point,1" 'c,SRID=4326;POINT Z(-1 -1 9),1' \
        'd,"{""type"":""Point"",""coordinates"":[-1,1]}",1' 'e,,1' 'f,POINT EMPTY,1' >t.csv
    run cover --keep id --status t.csv
    exits 0
    holds out id,quadkey,status a,30,ok a,31,ok b,1,ok c,2,ok d,0,ok e,,missing f,,missing
}

test_a_file_of_wkt_has_a_row_for_each_shape() {
    printf 'GEOMETRYCOLLECTION (\r\nPOINT (1 1),\r\nPOINT (-1 1)\r\n)\r\n\r\nPOINT(1 1\r\npoint z(1 -1 0)' >t.wkt
    run cover --depth 1 t.wkt
    exits 1
    holds out quadkey 0 1 '""' 3
    says t.wkt:6 'closing bracket'
    lines 'POINT(1 1),a' >t.csv
    run cover --depth 1 --no-header --column shape=1 t.csv
    gives 'POINT(1 1),a,1'
}

test_a_bad_shape_is_a_row_error_that_says_where() {
    lines id,wkt 'a,"POLYGON((0 0,1 1,0 0))"' 'b,POINT(nan 1)' 'c,"LINESTRING(1 1,500000 4649776)"' \
        'd,SRID=3857;POINT(1 1)' 'e,POINT(47.6 -122.3)' 'f,POINT(1 1)' >t.csv
    run cover --depth 1 --keep id t.csv
    exits 1
    holds out id,quadkey a, b, c, d, e, f,1
    says t.csv:2: 'too few points' t.csv:3: 'finite' t.csv:4: 'point 2 of' metres 'SRID 3857' swapped
}

test_a_shape_of_one_point_is_a_point() {
    need_library yajl
    { feature '{"n":1}' '{"type":"Point","coordinates":[11.25,0]}' && feature '{"n":2}' "$concave"; } >t.json
    run convert --depth 5 --to tile t.json
    exits 1
    holds out n,tile 1,5/17/16 2,
    says 'not a single point' cover --from
    job "- {depth: 1, shape: '{\"type\":\"Point\",\"coordinates\":[1,1]}'}"
    gives id,op,input,result,status,message '1,convert,"depth=1 shape={""type"":""Point"",""coordinates"":[1,1]}",1,ok,'
    run convert --quadkey 1 --to shape
    refuses wkt
}

test_every_cells_own_wkt_covers_it_alone() {
    for depth in 0 1 7 19 32; do
        quadbatch convert --depth $depth --to tile,wkt --keep id "$samples/points.csv" >t.csv
        for rule in overlap center inside; do
            quadbatch cover --depth $depth --rule $rule --keep tile --to tile t.csv >out
            equal "$(awk -F, '$1 == $2' out | wc -l) $(wc -l <out)" '100 101'
        done
    done
}

test_a_long_edge_is_refused_until_wrap_is_set() {
    asked=(size --depth 8 --shape 'LINESTRING(179 10, -179 10)')
    run "${asked[@]}" -q
    exits 1
    holds out
    says '179, to -179' '(--wrap)' '(--no-wrap)'
    run "${asked[@]}" --wrap
    gives '8 2'
    run "${asked[@]}" --no-wrap
    gives '8 256'
    lines wkt '"LINESTRING(170 10,-170 10)"' '"LINESTRING(-100 10,100 10)"' >t.csv
    run size --depth 2 --region t.csv
    refuses t.csv:2 --no-wrap
    run size --depth 2 --region t.csv --wrap
    gives '2 2'
    run size --depth 2 --region t.csv --no-wrap
    gives '2 4'
    run parent --quadkey 12 --outline t.csv --plot p.svg
    refuses t.csv:2 --no-wrap
    run parent --quadkey 12 --outline t.csv --plot p.svg --no-wrap
    gives 1
    table quadkey count --outline <(echo 'LINESTRING(170 10,-170 10)') --plot p.svg --wrap
    exits 0
    job 'op: size' 'depth: 2' 'shape: LINESTRING(170 10,-170 10)' 'keep: [result]' 'queries: [{wrap: true}, {wrap: false}, {id: unset}]'
    exits 1
    holds out result '2 2' '2 4' '""'
    for line in '-180 10,180 10' '-180 10,179.99999999999997 10' '0 10,360 10'; do
        run size --depth 2 --shape "LINESTRING($line)"
        gives '2 4'
    done
    run size --depth 2 --shape 'LINESTRING(-90 10,90 10)'
    gives '2 3'
}

test_a_box_that_may_have_west_and_east_swapped_is_refused() {
    table 'west,south,east,north 10.7523,59.9138,10.7521,59.9139' size --depth 16 --keep ''
    exits 1
    says t.csv:2 'swap them' --wrap
    run size --depth 16 --keep '' --no-wrap t.csv
    exits 1
    run size --depth 16 --keep '' --wrap t.csv
    gives depth,cells 16,65536
    run size --depth 2 --west 90 --south 1 --east -90 --north 2
    gives '2 2'
    table 'lon,lat 20,1' filter --west 11 --south 0 --east 10 --north 2
    refuses 'swap them'
}

# Its north edge is the tile's as another library rounds it, and its west is a hair outside the tile.
test_a_region_is_snapped_for_cells_and_exact_for_points() {
    echo 'POLYGON((-9e-12 0,90 0,90 66.51326044311188,-9e-12 66.51326044311188,-9e-12 0))' >r.wkt
    for area in '--region r.wkt' '--west -9e-12 --south 0 --east 90 --north 66.51326044311188'; do
        read -ra asked <<<"$area"
        run size --depth 2 "${asked[@]}"
        gives '2 1'
        run size --depth 2 "${asked[@]}" --no-snap
        gives '2 4'
        table 'quadkey 01 03 10 12' filter "${asked[@]}"
        gives quadkey 12
        run filter "${asked[@]}" --no-snap t.csv
        gives quadkey 01 03 10 12
        table 'lon,lat -9e-12,1 -1e-11,1 1,66.51326044311188' filter "${asked[@]}"
        gives lon,lat -9e-12,1 1,66.51326044311188
    done
    for op in convert cover; do
        run $op --depth 2 --shape 'POINT(-9e-12 1)'
        gives 03
    done
}

test_boxes_go_past_180_with_wrap_and_by_a_hair_without() {
    lines name,west,south,east,north crossing,174,-20,-176,-14 past180,174,-20,184,-14 \
        world,-180.00000000000006,-90,180.00000000000006,90.00000000000001 round,0,-90,360,90 >t.csv
    run size --depth 5 --wrap --keep name t.csv
    gives name,depth,cells crossing,5,2 past180,5,2 world,5,1024 round,5,1024
    run size --depth 5 --keep name t.csv
    exits 1
    holds out name,depth,cells crossing,5,2 past180,, world,5,1024 round,,
    says --wrap
    run cover --depth 2 --west 180 --south 1 --east 190 --north 2 --wrap
    gives 02
    run cover --depth 2 --west 0 --south 1 --east 361 --north 2 --wrap
    exits 1
    run cover --depth 2 --west 0 --south 1 --east 180.00001 --north 2
    exits 1
}

test_boxes_take_a_rule_and_snap() {
    box=(--depth 2 --west -50 --south -1 --east 100 --north 67)
    equal "$(quadbatch cover "${box[@]}" | xargs)" '01 03 10 11 12 13 21 30 31'
    equal "$(quadbatch cover "${box[@]}" --rule center | xargs)" '03 12'
    equal "$(quadbatch cover "${box[@]}" --rule inside | xargs)" 12
    run cover --depth 2 --west -9e-12 --south -9e-12 --east 90 --north 66.51326044311188
    gives 12
}

test_a_range_of_depths_comes_shallowest_first() {
    box=(--west 1 --south 1 --east 100 --north 2 --to tile)
    run cover "${box[@]}" --depth 0-2
    gives 0/0/0 1/1/0 2/2/1 2/3/1
    run cover "${box[@]}" --depth 0-2 --max-cells 3
    exits 1
    says 'would give 4 rows'
    run cover "${box[@]}" --depth 0-2 --compact
    says 'leave compact out'
    run size --row-min 0 --col-min 0 --row-max 1 --col-max 1 --depth 1-2
    says 'rows and columns are of one depth'
    run ranges --west 1 --south 1 --east 2 --north 2 --depth 1-2
    says 'is for cover, size'
}

test_size_is_the_rows_of_cover() {
    need_library yajl
    for rule in overlap center inside; do
        asked=(--region "$samples/zones.geojson" --rule "$rule" --depth 5-9)
        quadbatch cover "${asked[@]}" --to depth | uniq -c | awk '{ print $2, $1 }' >listed
        run size "${asked[@]}"
        same out listed
        total=$(awk '{ sum += $2 } END { print sum }' out)
        equal "$(quadbatch cover "${asked[@]}" --max-cells "$total" | wc -l)" "$total"
        run cover "${asked[@]}" --max-cells $((total - 1))
        exits 1
        holds out
    done
}

test_size_counts_the_whole_grid() {
    last=18446744073709551615
    run size --row-min 0 --col-min 0 --row-max $last --col-max $last --depth 64
    gives '64 340282366920938463463374607431768211456'
    lines tile 0/0/0 >root.csv
    run size --region root.csv --depth 63-64
    gives '63 85070591730234615865843651857942052864' '64 340282366920938463463374607431768211456'
}

test_a_huge_cover_is_refused_before_any_row() {
    need_library yajl
    for shape in "$(square -180 -90 180 90)" "$concave" '{"type":"LineString","coordinates":[[0,0],[50,50]]}'; do
        run cover --depth 32 --shape "$shape"
        exits 1
        holds out
        says 'max_cells, which is 10,000,000'
    done
    run cover --depth 32 --compact --to tile --shape "$(square -180 -90 180 90)"
    gives 0/0/0
}

test_a_walk_along_too_long_an_outline_is_refused() {
    sliver='POLYGON((0 0,50 50,50 50.000000001,0 0))'
    run size --depth 32 --shape 'POLYGON((4.1 45.2,9.3 45.2,5.4 49.7,4.1 45.2))'
    exits 1
    holds out
    says 'limit is 100,000,000' --depth --max-cells
    for asked in enclose 'cover --depth 32' 'cover --depth 32 --compact' 'ranges --depth 32' 'ranges --depth 32 --max-ranges 1'; do
        # shellcheck disable=SC2086
        run $asked --rule inside --shape "$sliver" --max-cells 200000000
        exits 1
        says 'limit is 200,000,000'
    done
    run enclose --rule inside --shape "$sliver" --depth 12
    gives ''
    run cover --rule inside --depth 32 --west 0 --east 90 --south 1 --north 1.000000001
    exits 1
    says 'the outline passes'
}

test_a_long_outline_is_answered_if_little_of_it_is_needed() {
    triangle='POLYGON((1 1,80 1,1 60,1 1))'
    for rule in overlap center inside; do
        run enclose --rule $rule --shape "$triangle"
        gives 12
    done
    equal "$(quadbatch ranges --depth 32 --max-ranges 100 --shape "$triangle" | wc -l)" 100
    run size --depth 32 --shape 'LINESTRING(-180 1,180 1)'
    gives "32 $((1 << 32))"
}

# The north-east quarter of the map hides the long line. The short one is in 2^20 + 1 cells of a row.
test_max_cells_lets_a_longer_walk_be_made() {
    asked=(size --depth 32 --shape 'GEOMETRYCOLLECTION(POLYGON((0 0,180 0,180 90,0 90,0 0)),
        LINESTRING(1 1,170 60),LINESTRING(-180 -1e-9,-179.912109375 -2e-9))')
    run "${asked[@]}"
    exits 1
    run "${asked[@]}" --max-cells "$(sed -n 's/.*--max-cells \([0-9]*\).*/\1/p' err)"
    gives "32 $(((1 << 62) + (1 << 20) + 1))"
}

test_ranges_and_enclose_of_a_shape() {
    need_library yajl
    run ranges --depth 2 --shape "$(square -100 -1 -1 1)"
    gives '2 3' '8 9'
    run ranges --depth 2 --max-ranges 1 --shape "$(square -100 -1 -1 1)"
    gives '2 9'
    run enclose --shape "$concave"
    gives 1202
    run enclose --depth 8 --rule inside --shape "$concave"
    gives ''
}

test_enclose_needs_no_depth_for_degrees() {
    table 'west,south,east,north,depth -180,20,180,60,9 -0.4,51.3,0.3,51.7,9 2.25,48.81,2.42,48.9,9 4.5703125,51.56341232867588,4.658203125,51.6180165487737,9 179,1,-179,2,9' \
        enclose --to tile --keep depth
    gives depth,tile 9,0/0/0 9,0/0/0 9,10/518/352 9,12/2100/1360 9,0/0/0
    run enclose --west 2.25 --south 48.81 --east 2.42 --north 48.9 --depth 8 --to tile
    gives 8/129/88
    run enclose --row-min 0 --col-min 0 --row-max 1 --col-max 1
    refuses 'a depth is needed'
}

test_a_region_is_the_same_in_every_form() {
    need_library yajl isal
    echo "$concave" >a.json
    feature '{}' "$concave" | gzip >b.gz
    echo "${concave_wkt//,/,$'\n'}" >c.wkt
    lines 'lon;lat;WKT' "0;0;$concave_wkt" >d.csv
    quadbatch cover --region a.json --depth 9 --compact --to tile >e.list
    quadbatch cover --region a.json --depth 9 --to depth,hilbert --format jsonl >f.jsonl
    quadbatch cover --region a.json --depth 9 --to bounds --format csv >g.csv
    quadbatch cover --region a.json --depth 9 >wanted
    equal "$(wc -l <wanted)" 48
    for file in b.gz c.wkt d.csv e.list f.jsonl g.csv; do
        quadbatch cover --depth 9 --region - <$file 2>err >out
        same out wanted
    done
}

test_a_region_alone_is_a_job_and_a_query() {
    lines quadkey 1 20 >cells.csv
    job 'op: cover' 'region: cells.csv' 'depth: 1'
    gives quadkey 1 2
    job 'region: cells.csv' 'keep: [result]' 'queries:' '- {op: size, depth: 3}' '- {op: enclose, to: tile}' \
        '- {op: cover, depth: 1, west: -2, south: 1, east: -1, north: 2}'
    gives result '3 20' 0/0/0 0
    run cover --region cells.csv
    refuses 'a depth is needed with region'
    run cover --region cells.csv --depth 1 --west 1
    refuses 'either region or west'
    run cover --region cells.csv --depth 1 cells.csv
    refuses filter
    run cover --where a=b --depth 1 --west 1 --south 1 --east 2 --north 2
    refuses --region
}

test_where_picks_features() {
    need_library yajl
    {
        feature '{"NAME":"Austria","n":1}' "$(square 1 1 2 2)"
        feature '{"NAME":"Australia","n":2}' "$(square 1 -2 2 -1)"
        feature '{"NAME":"Chile","n":2,"late":true}' "$(square -2 -2 -1 -1)"
        feature '{"NAME":"Broken"}' "$(square 0 0 1 999)"
    } >r.json
    asked=(cover --depth 1 --region r.json)
    run "${asked[@]}" --where NAME=Austria --where name=Chile
    gives 1 2
    run "${asked[@]}" --where NAME=Austria --where n=2 --where NAME=Chile
    gives 2
    run "${asked[@]}" --where late=true
    gives 2
    run "${asked[@]}" --where NAME=Austira
    refuses "did you mean 'Austria'"
    run "${asked[@]}" --where NAME=Peru
    refuses "'Chile'"
    run "${asked[@]}" --where NAEM=Chile
    refuses "did you mean 'NAME'"
    run "${asked[@]}" --where NAME=Chile --where n=1
    refuses 'every name'
    run "${asked[@]}" --where NAME=Chile --where NAME=Austira
    refuses "'Austira'; did you mean"
    run "${asked[@]}"
    refuses r.json:4 'in the region'
}

test_a_region_that_cannot_be_used_ends_the_run() {
    lines lon,lat 1,1 >t.csv
    lines quadkey 1 9 >bad.csv
    run filter --region bad.csv t.csv
    refuses bad.csv:3
    lines row,col 1,1 >no-depth.csv
    run filter --region no-depth.csv --depth 3 t.csv
    refuses no-depth.csv:1 'convert it first'
    run filter --region absent.csv t.csv
    refuses absent.csv
    run filter t.csv
    refuses 'needs a region'
    lines quadkey >empty.csv
    run filter --region empty.csv t.csv
    holds out lon,lat
    says 'region is empty'
}

test_filter_keeps_the_cells_that_a_cover_would_have() {
    need_library yajl
    echo "$concave" >r.json
    links='Location,QuadKey L1,120220112 L2,120221100 L3,120221320 L4,12022 L5,033111012'
    table "$links" filter --region r.json
    gives Location,QuadKey L1,120220112 L3,120221320 L4,12022
    quadbatch children --quadkey 1202 --to-depth 9 --format csv >all.csv
    for rule in overlap:48 center:30 inside:14; do
        quadbatch cover --region r.json --depth 9 --rule "${rule%:*}" --format csv >wanted
        run filter --region r.json --rule "${rule%:*}" all.csv
        same out wanted
        equal "$(wc -l <out)" $((${rule#*:} + 1))
    done
    table "quadkey $(repeat 33 1)" filter --region r.json
    exits 1
    says 'depth 33'
}

test_filter_and_its_inverse_share_out_the_good_rows() {
    lines id,lon,lat,depth,expect 'a,0,0,3.5,x' '"b,""",10,10,,x' c,10.000000000000002,5,,x d,,1,,x e,1,99,,x f,365,5,,x >t.csv
    asked=(filter --west 0 --south 0 --east 10 --north 10 --wrap t.csv)
    run "${asked[@]}"
    exits 1
    holds out id,lon,lat,depth,expect 'a,0,0,3.5,x' '"b,""",10,10,,x' f,365,5,,x
    says t.csv:6 '1 row had a missing value'
    run "${asked[@]}" --invert --keep id
    holds out id c
    run "${asked[@]}" --keep id --plot p.svg
    holds out id a '"b,"""' f
}

test_filter_takes_any_box() {
    table 'lon,lat 179,1 0,1 -179,1' filter --west 170 --south 0 --east -170 --north 2
    gives lon,lat 179,1 -179,1
    table 'quadkey 0 1 1333 2' filter --row-min 0 --row-max 0 --col-min 1 --col-max 1 --depth 1
    exits 0
    holds out quadkey 1 1333
    run filter --west 0 --south 5 --east 1 --north 2 t.csv
    refuses 'swap them'
    run filter --west 0 --south 5 t.csv
    refuses 'east, north'
}

test_a_region_of_cells_goes_to_depth_64() {
    deep=$(repeat 63 3)
    lines quadkey,name "${deep}1,deep" 0,shallow >r.csv
    table "quadkey ${deep}1 ${deep}2 $deep 0123 1" locate --region r.csv
    exits 0
    holds out quadkey,name "${deep}1,deep" "${deep}2," "$deep,deep" 0123,shallow 1,
    run enclose --region r.csv --where name=deep
    gives "${deep}1"
}

test_locate_adds_the_first_features_properties() {
    need_library yajl
    {
        feature '{"id":"a,b","n":1}' "$(square 0 0 10 10)"
        feature '{"id":"none"}' null
        feature '{"id":"=c","n":null,"late":[1]}' "$(square 5 5 20 20)"
    } >r.json
    table 'id,lon,lat 1,7,7 2,20,20 3,30,30 4,,' locate --region r.json --status
    holds out id,lon,lat,new_id,n,late,status '1,7,7,"a,b",1,,ok' "2,20,20,'=c,,[1],ok" 3,30,30,,,,outside 4,,,,,,missing
    says 'leaves out 1 row'
    run locate --region r.json --properties late,n --keep id --format jsonl t.csv
    holds out '{"id":"1","late":null,"n":1}' '{"id":"2","late":[1],"n":null}' \
        '{"id":"3","late":null,"n":null}' '{"id":"4","late":null,"n":null}'
    run locate --region r.json --properties n --keep id --format geojson t.csv
    has out '{"type":"Point","coordinates":[30,30]},"properties":{"id":"3","n":null}'
    run locate --region r.json --properties idd t.csv
    refuses "did you mean 'id'"
    square 0 0 1 1 >bare.json
    run locate --region bare.json t.csv
    refuses 'no properties' --status
}

test_locate_quotes_its_properties_for_the_output() {
    lines quadkey,name '1,=a;b' >r.csv
    table 'lon,lat 1,1 -1,1' locate --region r.csv --escape-formulas --output-delimiter ';'
    gives 'lon;lat;name' "1;1;\"'=a;b\"" '-1;1;'
    lines id,lon,lat ,1,1 >t.csv
    run filter --region r.csv --keep id t.csv
    gives id '""'
}

test_a_box_with_a_table_of_cells_gets_a_warning() {
    table 'quadkey 0 1' cover --west 1 --south 1 --east 2 --north 2 --depth 1
    exits 0
    says 'use filter'
    table 'zoom 1 2' cover --west 1 --south 1 --east 2 --north 2
    gives zoom,quadkey 1,1 2,12
}

test_threads_change_no_byte() {
    need_library yajl
    quadbatch children --quadkey 1 --to-depth 9 --to point --format csv >points.csv
    for threads in 1 2 7; do
        quadbatch -j $threads cover --depth 12 --status "$samples/zones.geojson" | cksum
        quadbatch -j $threads cover --depth 10-12 --format jsonl --region "$samples/zones.geojson" | cksum
        quadbatch -j $threads locate --region "$samples/zones.geojson" points.csv | cksum
    done | sort | uniq -c | awk '{ print $1 }' >out
    holds out 3 3 3
}

test_a_long_answer_keeps_its_rows_fields_and_stops_at_a_failure() {
    need_library yajl
    {
        feature '{"id":1}' "$(square 1 1 2 2)"
        feature '{"id":"=a,b","late":[1]}' "$(square 0 0 90 66.5)"
    } >t.json
    run -j 3 cover --depth 11 --escape-formulas --keep id t.json
    equal "$(grep -c "^\"'=a,b\",12[0-3]*$" out)" $((512 * 512))
    run -j 3 cover --depth 11 --format jsonl t.json
    equal "$(grep -F '"late":[1]' out | grep -c '"id":"=a,b"')" $((512 * 512))
    status=0
    (ulimit -f 4000 && exec quadbatch -j 3 cover --depth 12 -o big.csv t.json) >out 2>err || status=$?
    refuses big.csv
    only_files t.json
}

test_a_large_cover_streams() {
    need_library yajl
    peaks_below 24 cover --depth 13 "$samples/zones.geojson"
    equal "$(cat out)" "$(quadbatch size --depth 13 "$samples/zones.geojson" | awk -F, '{ sum += $4 } END { print sum + 1 }')"
}

test_from_chooses_between_a_box_and_a_shape() {
    lines west,south,east,north,wkt '-9,-9,9,9,"POLYGON((-9 -9,9 -8,-8 -1,-9 -9))"' >t.csv
    run size --depth 1 --keep '' t.csv
    exits 2
    says '--from bounds, or --from shape'
    run size --depth 1 --keep '' --from shape t.csv
    gives depth,cells 1,2
    run size --depth 1 --keep '' --from bounds t.csv
    gives depth,cells 1,4
}

run_tests
