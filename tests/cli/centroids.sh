#!/usr/bin/env bash
# A box or shape that stands for its centroid.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# centre_is LON LAT ARGUMENT...
centre_is() {
    run convert --depth 30 --centroid "${@:3}"
    gives "$(quadbatch convert --depth 30 --lon "$1" --lat "$2")"
}

test_a_centroid_is_of_the_area_or_else_the_length_or_else_the_points() {
    centre_is 2 1 --shape 'POLYGON((0 0, 6 0, 0 3, 0 0))'
    centre_is 2 1 --shape 'GEOMETRYCOLLECTION(POINT(50 50), LINESTRING(9 9, 20 20), POLYGON((0 0, 0 3, 6 0, 0 0)))'
    centre_is 3.25 2 --shape 'POLYGON((0 0, 6 0, 6 4, 0 4, 0 0), (0.75 1, 2.75 1, 2.75 3, 0.75 3, 0.75 1))'
    centre_is 4 1 --shape 'MULTIPOLYGON(((0 0, 2 0, 2 2, 0 2, 0 0)), ((4 0, 4 2, 8 2, 8 0, 4 0)), ((2 0, 4 0, 4 2, 2 2, 2 0)))'
    centre_is 1.875 0.125 --shape 'LINESTRING(0 0, 3 0, 3 1)'
    centre_is 2 0 --shape 'POLYGON((0 0, 4 0, 1 0, 0 0))'
    centre_is 1 3 --shape 'MULTIPOINT(0 0, 0 3, 3 6)'
    centre_is -175 10 --shape 'LINESTRING(170 10, -160 10)' --wrap
    centre_is -177.25 2 --wrap \
        --shape 'POLYGON((179.5 0, -174.5 0, -174.5 4, 179.5 4, 179.5 0), (-179.75 1, -177.75 1, -177.75 3, -179.75 3, -179.75 1))'
    centre_is 2 3 --west 1 --south 2 --east 3 --north 4
    centre_is -175 3 --west 170 --south 2 --east -160 --north 4
    run convert --depth 3 --centroid --shape 'POLYGON((0 0, 10 10, 0 10, 10.01 0, 0 0))'
    exits 1
    says 'rings cross'
}

test_the_refusal_of_a_polygon_or_a_box_offers_its_centroid() {
    lines id,wkt 'a,"POLYGON((2.29 48.85,2.30 48.85,2.295 48.86,2.29 48.85))"' >shapes.csv
    lines id,west,south,east,north a,2.29,48.85,2.30,48.86 >boxes.csv
    for file in shapes.csv boxes.csv; do
        run convert --depth 8 $file
        says --centroid
        run convert --depth 8 --centroid --keep id $file
        gives id,quadkey a,12022001
        run filter --centroid --west 2 --south 48 --east 3 --north 49 $file 'then' count --centroid --depth 8
        gives quadkey,count 12022001,1
    done
    run convert --depth 8 --west 1 --south 2 --east 3 --north 4
    refuses --centroid
}

test_a_list_takes_centroids() {
    job 'depth: 1' 'centroid: true' 'keep: [result]' 'queries:' "- {shape: 'LINESTRING(-10 5, 20 5)'}" \
        '- {west: -9, south: -9, east: 1, north: 1}' '- {quadkey: 3}' \
        '- {west: -9, south: -9, east: 1, north: 1, centroid: false}'
    holds out result 1 2 3 '""'
    says job.yaml:8 --centroid
}

test_keys_of_another_grid_need_from() {
    lines quadkey,wkt '031111121322,"POLYGON((13.70 45.12,13.76 45.12,13.76 45.17,13.70 45.12))"' >t.csv
    box=(--west 13 --south 45 --east 14 --north 46)
    run filter "${box[@]}" --centroid t.csv
    exits 2
    says '--from shape'
    run filter "${box[@]}" --centroid --from shape t.csv
    same out t.csv
}

test_a_feature_is_placed_by_its_centroid() {
    need_library yajl
    echo '{"type":"Feature","properties":{"shape":"x"},"geometry":{"type":"Polygon",
        "coordinates":[[[-1,-1],[9,-1],[9,9],[-1,-1]]]}}' >t.geojson
    run count --depth 1 --centroid t.geojson
    gives quadkey,count 1,1
}

run_tests
