#!/usr/bin/env bash
# The Spark job, in local mode: make check-spark. It needs spark-submit and Java 17.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

command -v spark-submit >/dev/null || {
    echo "spark-submit is not on the PATH; install pyspark" >&2
    exit 2
}
export SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON=${PYSPARK_PYTHON:-python3} LC_ALL=C.UTF-8

# Several files make several partitions, and one of them is empty.
start() {
    mkdir in
    seq 30000 | awk '{ print "16," $1 * 2 "," $1 * 7 % 65536 ",é" }' | split -l 8000 - in/part
    touch in/partzz
}

spark() {
    try timeout 300 spark-submit --master 'local[2]' --conf spark.driver.host=127.0.0.1 \
        --conf spark.ui.enabled=false "$SOURCE_DIR/scripts/spark_job.py" in result "$@"
}

test_rows_and_counts_are_those_of_a_single_run() {
    start
    for op in zorder 'count --to-depth 3 --to quadkey'; do
        # shellcheck disable=SC2086
        spark $op --from grid
        exits 0
        # shellcheck disable=SC2086
        cat in/* | quadbatch $op --from grid --no-header | sort >wanted
        sort result/part-* | same - wanted
        rm -r result
    done
}

test_columns_by_position_need_no_header() {
    mkdir in
    tail -n +2 "$SOURCE_DIR/samples/points.csv" >in/rows.csv
    spark count --column lon=2 --column lat=3 --depth 3
    cat result/part-* | same - <(tail -n +2 "$SOURCE_DIR/samples/counts.expected.csv")
}

test_a_partition_that_fails_fails_the_job() {
    start
    for line in 16,x,1,a $'16,1,1,\xe9'; do
        echo "$line" >in/partzz
        spark zorder --from grid
        exits 1
        [ ! -e result/_SUCCESS ] || fail "the result is marked as whole"
        rm -rf result
    done
}

# The job's rows, with any header first, are those of one run on all the files.
is_as_one_run() {
    spark "$@"
    exits 0
    quadbatch "$@" in/* >wanted
    [ "$(wc -l <wanted)" -gt 3 ] || fail "there is too little to compare"
    cat result/part-* >got
    equal "$(head -n 1 got)" "$(head -n 1 wanted)"
    sort got | same - <(sort wanted)
    rm -r result
}

test_a_partition_that_starts_with_ragged_rows_loses_only_them() {
    start
    seq 3000 | sed 's/.*/16,1,1,Smith, John/' >in/partzz
    seq 1000 | sed 's/.*/16,2,&,a/' >>in/partzz
    spark zorder --from grid --on-error skip
    exits 0
    equal "$(cat result/part-* | wc -l)" 31000
    equal "$(cat result/part-* | grep -c Smith)" 0
}

# Each file has a title and a header. Most of one file's values are missing, and sums of the others
# have more digits than a partition's result would keep.
measurements() {
    mkdir in
    for part in 1 2 3; do
        awk -v part=$part 'BEGIN { srand(part); print "Speeds"; print "lon;lat;v;w"
            for (i = 0; i < 2000; i++)
                printf "%.4f;%.4f;%s;%d\n", rand() * 360 - 180, rand() * 160 - 80,
                    part == 2 && i % 9 ? "NA" : sprintf("%.17g", rand() * 10 ^ part), rand() * 5 }' >in/part$part
    done
}

test_aggregates_of_a_table_with_a_header_are_exact() {
    measurements
    is_as_one_run count --depth 6 --to-depth 1-3 --sum v --mean v,w --min v --max v --weight w
    is_as_one_run count --depth 2 --to tile --output-delimiter tab
}

test_the_region_is_sent_to_the_workers() {
    need_library yajl
    measurements
    cp "$SOURCE_DIR/samples/zones.geojson" .
    is_as_one_run filter --region zones.geojson --where name=Ring
    is_as_one_run locate --region=zones.geojson --output-delimiter ,
}

test_a_file_with_another_header_fails_the_job() {
    measurements
    sed -i 's/lon;lat/lat;lon/' in/part3
    spark convert --depth 3 --on-error skip
    exits 1
    cat out err | has - 'unlike the first'
}

test_a_header_is_no_row_even_where_bad_rows_are_skipped() {
    mkdir in
    lines id,quadkey,lon,lat 1,120,10,50 2,120,10,50 >in/t.csv
    spark count --from quadkey --on-error skip
    cat result/part-* | holds - quadkey,count 120,2
}

test_counts_of_cells_that_are_written_alike_stay_apart() {
    mkdir in
    { echo quadkey && yes 00 | head -n 1000 && yes 01 | head -n 2000; } >in/t.csv
    spark count --to depth
    cat result/part-* | holds - depth,count 2,1000 2,2000
}

test_a_table_that_one_run_refuses_for_its_header_is_refused() {
    mkdir in
    lines id,key 1,120 2,120 >in/t.csv
    spark count --from quadkey --on-error skip
    exits 1
    cat out err | has - '--column quadkey='
    spark count --column quadkey=key
    cat result/part-* | holds - quadkey,count 120,2
}

test_comments_above_rows_with_no_header_are_left_out() {
    mkdir in
    { echo '# expired tiles' && seq -f 12/%g/7 3000; } >in/t.txt
    is_as_one_run parent
}

test_r_row_names_are_a_column_in_every_partition() {
    mkdir in
    { echo lon,lat && seq 3000 | awk '{ print $1 "," $1 % 80 "," $1 % 70 }'; } >in/t.csv
    is_as_one_run convert --depth 9
}

test_stray_delimiters_at_the_start_of_a_partition_are_not_row_names() {
    mkdir in
    { echo name,lon,lat && seq -f a%g,10,50 2000; } >in/1.csv
    lines name,lon,lat 'Smith, John,10,50' 'Jones, Ann,10,50' b,10,50 >in/2.csv
    spark count --depth 4 --on-error skip
    cat result/part-* | holds - quadkey,count 1202,2001
}

# Each file is beyond doubt by itself.
test_zeros_that_were_lost_in_one_partition_only_are_refused() {
    mkdir in
    { echo quadkey && yes 1202301 | head -n 2000; } >in/1.csv
    lines quadkey 212300 212300 >in/2.csv
    spark count --to tile
    exits 1
    cat out err | has - --pad
    spark count --to tile --depth 7 --pad
    cat result/part-* | holds - tile,count 7/20/44,2 7/69/44,2000
}

test_a_decimal_mark_that_another_partition_puts_in_doubt_is_refused() {
    mkdir in
    { echo lon,lat,v && yes 10,50,950 | head -n 2000 && echo 10,50,1.250; } | tr , '\t' >in/1.tsv
    lines $'lon\tlat\tv' $'-100,5\t50,5\t1' >in/2.tsv
    spark count --depth 1 --sum v
    exits 1
    cat out err | has - --decimal
    spark count --depth 1 --sum v --decimal ,
    cat result/part-* | holds - quadkey,count,v_sum 0,1,1 1,2001,1901250
}

test_what_cannot_be_merged_is_refused() {
    for asked in compact 'expand --to-depth 3' dissolve 'count --plot map.svg' 'convert --format geojson'; do
        # shellcheck disable=SC2086
        spark $asked
        exits 1
        cat out err | grep -q 'whole\|in parts' || fail "$asked was not refused"
    done
}

test_the_manuals_example() {
    examples_hold docs/spark.md
}

run_tests
