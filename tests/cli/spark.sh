#!/usr/bin/env bash
# The Spark job, in local mode: make check-spark. It needs spark-submit and Java 17.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

command -v spark-submit >/dev/null || {
    echo "spark-submit is not on the PATH; install pyspark" >&2
    exit 2
}
export SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON=${PYSPARK_PYTHON:-python3} LC_ALL=C.UTF-8

# Spark is slow to start, so one session runs every job. Files are cut into small blocks.
session=$(mktemp -d)
mkfifo "$session/jobs" "$session/statuses"
PATH=$BUILD_DIR:$PATH spark-submit --master 'local[2]' --conf spark.driver.host=127.0.0.1 \
    --conf spark.sql.files.maxPartitionBytes=40000 --conf spark.sql.files.openCostInBytes=1 \
    --conf spark.ui.enabled=false "$SOURCE_DIR/tests/support/spark_session.py" "$SOURCE_DIR/scripts/spark_job.py" \
    "$session/jobs" >"$session/statuses" 2>"$session/log" &
exec {jobs}<>"$session/jobs" {statuses}<"$session/statuses"

# Runs the job from the folder in to the folder result, and joins the parts in the file out.
spark() {
    local IFS=$'\x1f'
    rm -rf result
    echo "$PWD$IFS$*" >&"$jobs"
    until [[ ${reply:-} = status=* ]]; do
        read -r reply <&"$statuses" || fail "Spark has ended: $(tail "$session/log")"
    done
    status=${reply#status=} reply=
    : >out
    [ ! -d result ] || cat result/part-* >out
}

# The job failed, wrote nothing, and said these things.
is_refused() {
    exits 1
    says "$@"
    lacks err Traceback
    [ ! -e result ] || fail "there is a result"
}

# The job's bytes are those of one run on all the files.
is_as_one_run() {
    spark "$@"
    exits 0
    quadbatch "$@" in/* >wanted 2>said
    [ "$(wc -l <wanted)" -gt 1 ] || fail "there is too little to compare"
    same out wanted
}

# Several files with no header, and one of them is empty.
start() {
    mkdir in
    seq 9000 | awk '{ print "16," $1 * 2 "," $1 * 7 % 65536 ",é" }' | split -l 4000 - in/part
    touch in/partzz
}

test_rows_and_counts_are_those_of_a_single_run() {
    start
    is_as_one_run zorder --from grid --no-header
    [ "$(find result -name 'part-*' | wc -l)" -gt 2 ] || fail "the table was not split"
    is_as_one_run count --to-depth 3 --from grid --no-header
    spark zorder --from grid
    is_refused --no-header
}

test_columns_by_position_need_no_header() {
    mkdir in
    tail -n +2 "$SOURCE_DIR/samples/points.csv" >in/rows.csv
    spark count --column lon=2 --column lat=3 --depth 3
    same out <(tail -n +2 "$SOURCE_DIR/samples/counts.expected.csv")
}

test_a_bad_row_fails_the_job_and_is_found() {
    start
    sed -i '3900s/.*/16,x,1,a/' in/partab
    spark zorder --from grid --no-header
    line=$((3900 - $(head -c 40000 in/partab | wc -l) - 1))
    is_refused "in/partab, line $line after byte 40000: row 'x'" '--on-error skip'
    sed -i '5s/.*/16,y,1,a/; 6s/.*/16,NA,1,a/' in/partaa
    spark zorder --from grid --no-header
    is_refused "in/partaa:5: row 'y'"
    is_as_one_run zorder --from grid --no-header --on-error skip
    says 'bad rows skipped: 2' 'rows with a missing value: 1'
}

test_a_partition_that_starts_with_ragged_rows_loses_only_them() {
    start
    seq 3000 | sed 's/.*/16,1,1,Smith, John/' >>in/partac
    seq 1000 | sed 's/.*/16,2,&,a/' >>in/partac
    spark zorder --from grid --no-header --on-error skip
    exits 0
    equal "$(wc -l <out)" 10000
    lacks out Smith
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

# Groups that are empty, have quotes, are not UTF-8, or sort otherwise once they are quoted.
groups() {
    mkdir in
    for part in 1 2 3; do
        LC_ALL=C awk -v part=$part 'BEGIN { srand(part); print "g,year,lon,lat,v,w"
            n = split("|a|a b|\"a,b\"|\"say \"\"hi\"\"\"|caf\351|caf\350|caf\303\251|10|9|NA| a|#|=1", names, "|")
            for (i = 0; i < 1500; i++)
                printf "%s,%d,%.4f,%.4f,%s,%.1f\n", names[int(rand() * n) + 1], 2024 + rand() * 2, rand() * 360 - 180,
                    rand() * 160 - 80, i % 7 ? i % 3 ? sprintf("%.17g", rand() * 10 ^ part) : 5 : "", rand() * 3
        }' >in/part$part
    done
}

test_groups_are_merged_in_a_single_runs_order() {
    groups
    is_as_one_run count --by g,2 --depth 2
    is_as_one_run count --by g --depth 5 --to-depth 0-3 --to hilbert --weight w --sum v,w --mean v --min v --max v
    is_as_one_run count --by year,g --mean year --escape-formulas --output-delimiter ';'
}

test_bytes_that_are_not_utf8_are_as_in_a_single_run() {
    groups
    is_as_one_run convert --depth 9 'then' parent --to tile
    is_as_one_run count --by g --depth 2 --to-depth 1-2 --format jsonl --on-error skip
}

test_a_total_is_one_row() {
    groups
    is_as_one_run count --to '' --sum v --mean v
    is_as_one_run filter --bbox 0,84,1,85 'then' count --to ''
}

test_cells_of_mixed_depths_keep_their_order_and_notation() {
    mkdir in
    { echo z,x,y && seq 12000 | awk '{ z = $1 % 7; print z "," $1 % 11 % 2 ^ z "," $1 % 13 % 2 ^ z }'; } >in/t.csv
    is_as_one_run count
    is_as_one_run count --to-depth 2-4 --template 't/{q}.png' --prefix n_ --format jsonl --on-error skip
}

# No file has three of any group.
test_min_count_is_applied_after_the_merge() {
    mkdir in
    for part in 1 2 3; do
        { echo g,w && seq -f kept%g,1 1000 && lines "secret$part,2" light,0.5 secret,junk; } >in/$part.csv
    done
    is_as_one_run count --by g --to '' --weight w --min-count 3 --on-error skip
    equal "$(grep -c '^kept.*,3$' wanted)" 1000
    says 'below --min-count: 4'
    cat out err | lacks - secret light junk
    spark count --by g --to '' --weight w --min-count 3
    is_refused '--on-error skip'
    lacks err secret light junk
}

test_each_steps_region_is_sent_to_the_workers() {
    need_library yajl
    groups
    mkdir a b
    lines quadkey 0 1 3 >a/region.csv
    lines quadkey,name '0,"two' 'lines"' '12,"a ""b"""' 2,south >b/region.csv
    is_as_one_run filter --region a/region.csv 'then' locate --region b/region.csv \
        'then' count --by name,g --depth 3 --to-depth 1-2 --mean v --min-count 4
    has wanted 'lines"'
}

test_a_count_reads_what_earlier_steps_give() {
    groups
    is_as_one_run convert --depth 4 --to tile,area 'then' neighbors --then count --to-depth 2 --sum area_km2
    is_as_one_run convert --depth 4 --to grid 'then' count --by row --to ''
}

test_offsets_keys_and_centroids() {
    mkdir in
    seq 3000 | awk 'BEGIN { print "a,b,target,wkt" }
        { printf "%d,%d,4/1/2,\"LINESTRING(%d 0,%d 70)\"\n", $1, $1 % 9, $1 % 170, $1 % 50 }' >in/t.csv
    is_as_one_run interleave --axes a,b 'then' deinterleave --axes p,q
    is_as_one_run convert --centroid --depth 4 --to tile 'then' offset --from tile
}

test_a_file_with_another_header_fails_the_job() {
    measurements
    sed -i 's/lon;lat/lat;lon/' in/part3
    spark convert --depth 3 --on-error skip
    is_refused in/part3 in/part1
}

test_a_header_is_no_row_even_where_bad_rows_are_skipped() {
    mkdir in
    lines id,quadkey,lon,lat 1,120,10,50 2,120,10,50 >in/t.csv
    spark count --from quadkey --on-error skip
    holds out quadkey,count 120,2
}

test_counts_of_cells_that_are_written_alike_stay_apart() {
    mkdir in
    { echo quadkey && yes 00 | head -n 1000 && yes 01 | head -n 2000; } >in/t.csv
    spark count --to depth
    holds out depth,count 2,1000 2,2000
}

test_a_table_that_one_run_refuses_for_its_header_is_refused() {
    mkdir in
    lines id,key 1,120 2,120 >in/t.csv
    spark count --from quadkey --on-error skip
    is_refused '--column quadkey='
    spark count --column quadkey=key
    holds out quadkey,count 120,2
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
    { echo name,lon,lat && seq -f a%g,10,50 2000 && yes 'Smith, John,10,50' | head -n 3000 && echo b,10,50; } >in/t.csv
    spark count --depth 4 --on-error skip
    holds out quadkey,count 1202,2001
}

# Each file is beyond doubt by itself.
test_zeros_that_were_lost_in_one_partition_only_are_refused() {
    mkdir in
    { echo quadkey && yes 1202301 | head -n 2000; } >in/1.csv
    lines quadkey 212300 212300 >in/2.csv
    spark count --to tile
    is_refused --pad
    spark count --to tile --depth 7 --pad
    holds out tile,count 7/20/44,2 7/69/44,2000
}

test_a_decimal_mark_that_another_partition_puts_in_doubt_is_refused() {
    mkdir in
    { echo lon,lat,v && yes 10,50,950 | head -n 2000 && echo 10,50,1.250; } | tr , '\t' >in/1.tsv
    { yes $'10\t50\t0' | head -n 6000 && echo $'-100,5\t50,5\t1'; } >>in/1.tsv
    spark count --depth 1 --sum v
    is_refused --decimal
    spark count --depth 1 --sum v --decimal ,
    holds out quadkey,count,v_sum 0,1,1 1,8001,1901250
}

# By itself, the last block would be refused, as would a partition of the merge.
test_a_doubt_that_the_first_lines_settle_is_no_refusal() {
    mkdir in
    { echo 'quadkey;v' && yes '0212300;1,5' | head -n 1000 && yes '1202301;1,250' | head -n 6000; } >in/t.csv
    echo '212300;2' >>in/t.csv
    is_as_one_run count --sum v
}

test_a_steps_points_are_not_read_as_thousands() {
    mkdir in
    lines 'quadkey;v' '0212300;1,5' '1202301;1.000' >in/t.csv
    spark convert --to area 'then' count --sum area_km2 --decimal ,
    is_refused '--decimal ,'
    spark count --to '' --sum v --decimal ,
    holds out count,v_sum 2,1001.5
}

test_one_doubtful_number_past_the_first_lines_is_refused() {
    mkdir in
    seq 2000 | awk 'BEGIN { print "a\tb\tlon\tlat\tv" }
        { printf "%0*d\t%0*d\t10\t50\t%s\n", $1 % 23, 1, $1 % 19, 1, $1 == 1999 ? "1.250" : 5 }' >in/1.tsv
    { yes $'1\t1\t10\t50\t5' | head -n 4000 && echo $'1\t1\t-100,5\t50,5\t1'; } >>in/1.tsv
    spark count --depth 1 --sum v
    is_refused --decimal
}

test_a_line_end_in_quotes_is_refused_but_a_quote_in_a_field_is_not() {
    mkdir in
    { echo 'name;lon;lat' && seq -f '%g" pipe;10;50' 4000 && echo '"a;";1;2'; } >in/t.csv
    is_as_one_run convert --depth 3
    lines '"b;1;2' 'c";3;4' >>in/t.csv
    spark convert --depth 3 --on-error skip
    is_refused in/t.csv 'line end'
}

test_only_csv_and_lines_are_split() {
    mkdir in
    lines lon,lat 10,50 | iconv -t UTF-16 >in/t
    spark convert --depth 3
    is_refused UTF-16
    need_library yajl
    lines lon,lat 10,50 >in/s
    lines '{"lon":10,"lat":50}' >in/t
    spark convert --depth 3 --on-error skip
    is_refused 'in/t: only CSV'
}

test_windows_files_and_gzip() {
    need_library isal
    mkdir in
    { printf '\xef\xbb\xbfname,lon,lat\r\n' && seq -f $'"a\r%g",10,50\r' 4000; } >'in/a b.csv'
    printf 'name,lon,lat\r\nz,1,2' | gzip >'in/a!.csv.gz'
    is_as_one_run convert --depth 3
}

test_plain_lines() {
    mkdir in
    seq -f '"GET /osm/12/%g/7.png' 4000 >in/log
    is_as_one_run count --input-format lines --pattern '/osm/{z}/{x}/{y}' --to-depth 4
}

# The blank rows are the last of the first 1,000 lines, and then the last of the first block.
test_blank_rows_that_count_are_never_lost() {
    mkdir in
    { echo quadkey && yes 0123012 | head -n 9000; } | sed '999,1000s/.*//' >in/t.csv
    is_as_one_run parent
    sed -i '4900,5100s/.*//; 5101,$d' in/t.csv
    { yes '' | head -n 2000 && yes 0123012 | head -n 6000; } >>in/t.csv
    spark parent
    is_refused 'blank row' ids
    sed -i '1s/$/,id/; 2,$s/.$/&,1/' in/t.csv
    is_as_one_run parent
}

test_a_formula_from_a_region_is_never_left_live() {
    mkdir in
    lines quadkey 00 10 >in/t.csv
    lines quadkey,name 0,=1+1 1,b >region.csv
    spark locate --region region.csv 'then' count --by name --to ''
    is_refused --escape-formulas
    spark locate --region region.csv 'then' count --by name --to '' --escape-formulas
    holds out name,count "'=1+1,1" b,1
}

test_a_missing_input_is_named() {
    spark parent
    is_refused "$PWD/in"
}

test_a_table_with_no_rows() {
    mkdir in
    touch in/t.csv
    spark count --no-header --from quadkey --to ''
    holds out 0
    echo quadkey >in/t.csv
    spark parent --to tile
    holds out quadkey,tile
}

# A count that names no notation writes the table's own.
test_each_notation_survives_the_merge() {
    mkdir in
    for to in quadrant grid depth,zorder tms depth,hilbert pmtiles quadbin mbtiles; do
        lines tile 3/1/2 2/3/1 3/1/2 | quadbatch convert --to $to --keep '' >in/t.csv
        is_as_one_run count
    done
}

test_what_cannot_be_merged_is_refused() {
    for asked in compact 'expand --to-depth 3' dissolve 'count --plot map.svg' 'convert --format geojson' \
        'count then zorder' 'count then count' 'parent --then=compact' 'parent then count --rejects r.csv' \
        'parent -qo r.csv' sheet.csv '--input-format csv' 'parent then count --by tile --format jsonl'; do
        # shellcheck disable=SC2086
        spark $asked
        is_refused quadbatch:
        grep -q 'whole\|in parts' err || fail "$asked was not refused"
    done
}

test_the_manuals_example() {
    examples_hold docs/spark.md
}

run_tests
failed=$?
exec {jobs}>&-
wait
rm -r "$session"
[ $failed = 0 ]
