#!/usr/bin/env bash
# What filter and locate make of a region that could be read two ways, and of a very large one.
# The right answers can be seen by eye.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_every_value_of_where_must_match() {
    lines quadkey,name 0,Germany 1,France >r.csv
    run size --region r.csv --where name=Germany --where name=Frnace --depth 1
    refuses "'Frnace'; did you mean 'France'"
    run size --region r.csv --where name=Germany --where name=France --depth 1
    gives '1 2'
}

# The cell 12 is from 0 to 90 east, and its centre is near 45 east, 41 north. 13 is east of it.
test_a_cell_is_located_by_its_centre_and_else_in_the_first_feature() {
    lines name,west,south,east,north edge,-5,0,5,70 most,5,0,95,70 corner,170,0,180,5 >r.csv
    table 'quadkey 12 13 03 22' locate --region r.csv
    gives quadkey,name 12,most 13,most 03,edge 22,
    lines quadkey,name 1200,corner 1230,middle 1333,last 1311,earlier >r.csv
    table 'quadkey 12 13' locate --region r.csv
    gives quadkey,name 12,middle 13,last
}

test_locate_inside_needs_one_feature_and_filter_takes_them_together() {
    lines quadkey,name 00,a 01,b 02,c 03,d >r.csv
    table 'quadkey 0 013' locate --region r.csv --rule inside --status
    gives quadkey,name,status 0,,outside 013,b,ok
    run filter --region r.csv --rule inside t.csv
    gives quadkey 0 013
    echo 0,whole >>r.csv
    run locate --region r.csv --rule inside t.csv
    gives quadkey,name 0,whole 013,b
}

test_a_region_with_one_cell_inside_another_needs_a_rule() {
    lines tile,name 0/0/0,root 1/0/0,corner >r.csv
    for op in filter locate; do
        table 'tile 1/1/0 1/0/0' $op --region r.csv
        refuses '1/0/0 in 0/0/0' '--rule exact'
    done
    run filter --region r.csv --invert --rule exact t.csv
    gives tile 1/1/0
    run locate --region r.csv --rule exact t.csv
    gives tile,name 1/1/0, 1/0/0,corner
    run filter --region r.csv --rule overlap t.csv
    gives tile 1/1/0 1/0/0
    table 'lon,lat 1,1' filter --region r.csv
    gives lon,lat 1,1
    run size --region r.csv --depth 1
    gives '1 4'
    lines tile 1/0/0 2/3/3 1/0/0 >twice.csv
    table 'tile 2/0/0 1/1/0' filter --region twice.csv
    gives tile 2/0/0
}

test_rule_exact_is_only_for_cells_among_cells() {
    lines quadkey 1 >cells.csv
    lines west,south,east,north 0,0,9,9 >boxes.csv
    table 'lon,lat 1,1' filter --region cells.csv --rule exact
    refuses 'has points'
    quadbatch convert --depth 1 --keep '' t.csv >keys.csv
    run filter --region cells.csv --rule exact keys.csv
    gives quadkey 1
    run filter --region boxes.csv --rule exact cells.csv
    refuses 'a table of cells'
    run filter --row-min 0 --row-max 1 --col-min 0 --col-max 1 --depth 1 --rule exact cells.csv
    refuses 'a table of cells'
    table 'quadkey,how 1,overlap 1,exact' filter --region boxes.csv --column rule=how
    exits 1
    holds out quadkey,how 1,overlap
    for op in cover size ranges enclose; do
        run $op --region cells.csv --depth 1 --rule exact
        says 'for filter and locate'
        holds out
    done
}

test_a_depth_that_points_cannot_use_is_refused() {
    lines lon,lat,name 11.26,48.915,shop >r.csv
    table 'lon,lat 11.255,48.91' locate --region r.csv --depth 14 --status
    refuses 'no use for depth' '--region-from tile'
    quadbatch convert --depth 14 --to tile r.csv >r-tiles.csv
    run locate --region r-tiles.csv --region-from tile --properties name t.csv
    gives lon,lat,name 11.255,48.91,shop
    quadbatch convert --depth 14 --to tile t.csv >t-tiles.csv
    run locate --region r.csv --from tile --keep lon t-tiles.csv
    gives lon,name 11.255,shop
    run filter --west 0 --south 0 --east 20 --north 50 --depth 3 t.csv
    refuses 'no use for depth'
    run filter --row-min 0 --row-max 0 --col-min 1 --col-max 1 --depth 1 t.csv
    gives lon,lat 11.255,48.91
    job 'depth: 3' 'jobs:' '- {op: filter, region: r-tiles.csv, region_from: tile, input: t.csv}'
    gives lon,lat 11.255,48.91
}

test_the_rows_in_the_region_are_counted_if_none_is_or_if_asked() {
    lines quadkey,name 1,a >r.csv
    for op in filter 'filter --invert' locate; do
        read -ra asked <<<"$op --region r.csv"
        table 'lon,lat -1,1 -2,1' "${asked[@]}"
        exits 0
        says '0 of 2 rows in the region'
        run "${asked[@]}" -q t.csv
        holds err
        table 'lon,lat 1,1 -2,1 -3,1' "${asked[@]}"
        holds err
        table 'id,lon,lat a,1,1 b,, c,-2,1 d,-3,1' "${asked[@]}" -v
        says '1 of 3 rows in the region'
    done
}

test_region_from_chooses_the_regions_notation() {
    lines quadkey,tile 0,1/1/1 >r.csv
    run cover --depth 1 --region r.csv
    refuses r.csv: '--region-from tile'
    run cover --depth 1 --region r.csv --region-from tile
    gives 3
    job 'op: cover' 'depth: 1' 'region: r.csv' 'region_from: quadkey'
    gives quadkey 0
    run cover --depth 1 --region r.csv --region-from tiel
    refuses region_from "'tile'"
    run cover --depth 1 --west 1 --south 1 --east 2 --north 2 --region-from tile
    refuses --region
    lines quadkey,wkt '0,POINT(1 1)' >r.csv
    run cover --depth 1 --region r.csv --region-from quadkey
    gives 0
}

test_a_regions_two_places_must_agree() {
    need_library geos
    lines quadkey,wkt '0,"POLYGON((1 1,2 1,2 2,1 1))"' >r.csv
    run cover --depth 1 --region r.csv
    refuses '--region-from shape' '--region-from quadkey'
    run cover --depth 1 --region r.csv --region-from shape
    gives 1
}

test_a_region_that_needs_other_flags_is_converted_first() {
    lines row,col 0,1 >r.csv
    table 'quadkey 0 1' filter --region r.csv
    refuses r.csv:1 --depth "convert r.csv --to tile --keep '' -o cells.csv"
    quadbatch convert r.csv --depth 1 --to tile --keep '' -o cells.csv
    run filter --region cells.csv t.csv
    gives quadkey 1
    run filter --region absent.csv t.csv
    lacks err convert
}

test_no_pad_reaches_the_region_whatever_the_job_reads() {
    lines quadkey 21230030220 120203023311 >r.csv
    run size --region r.csv --depth 12 --no-pad
    gives '12 5'
    job 'op: size' 'depth: 12' 'region: r.csv' 'pad: false'
    gives depth,cells 12,5
    quadbatch convert --quadkey 120203023311 --to point --format csv >t.csv
    run filter --region r.csv --no-pad --from point t.csv
    same out t.csv
    lines quadkey 0 >r.csv
    table 'quadkey 1 11' filter --region r.csv --pad --depth 2
    gives quadkey 1
}

test_an_outline_takes_wrap_and_no_pad_as_a_region_does() {
    need_library geos
    asked=(convert --quadkey 1 --plot p.svg --outline)
    echo 'LINESTRING(170 10,-170 10)' >long.wkt
    echo 'LINESTRING(170 10,190 10)' >short.wkt
    quadbatch "${asked[@]}" short.wkt >out
    mv p.svg short.svg
    run "${asked[@]}" long.wkt --wrap
    gives 1
    same p.svg short.svg
    lines quadkey 21230030220 120203023311 >keys.csv
    run "${asked[@]}" keys.csv --no-pad
    gives 1
    lines row,col 0,1 >bad.csv
    run "${asked[@]}" bad.csv
    refuses 'in the outline' 'convert it first'
    lacks err region
}

test_sparse_properties_take_little_memory() {
    need_library yajl
    awk 'BEGIN { for (i = 0; i < 100000; i++)
        printf "{\"type\":\"Feature\",\"properties\":{\"name\":\"n%d\",\"tag%d\":1},%s[%d,%d]}}\n",
            i, i % 2000, "\"geometry\":{\"type\":\"Point\",\"coordinates\":", i % 1000 / 10, i / 2000 }' >r.json
    lines lon,lat 0,0 1,-2 99,49 >t.csv
    head -n 4000 r.json >some.json
    lines lon,lat 0,0 1,-2 99,1 >some.csv
    quadbatch locate --region some.json some.csv |
        awk -F, '{ line = NF; for (i = 3; i <= NF; i++) if (NR == 1) name[i] = $i; else if ($i != "") line = line " " name[i] "=" $i
                   print line }' >out
    holds out 2003 '2003 name=n0 tag0=1' 2003 '2003 name=n2990 tag990=1'
    peaks_below 200 locate --region r.json t.csv
    holds out 4
}

test_an_empty_file_is_no_region() {
    : >empty.csv
    table 'quadkey 120' filter --region empty.csv --rule exact --invert
    refuses "empty.csv: the region's file is empty" 'a header line, such as tile'
    lines tile >empty.csv
    run filter --region empty.csv --rule exact --invert -q t.csv
    gives quadkey 120
}

run_tests
