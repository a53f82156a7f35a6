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
