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

test_the_manuals_example() {
    examples_hold docs/spark.md
}

run_tests
