#!/usr/bin/env bash
# gzip and zstd, in and out. The tools of the same names are the reference.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# with_each_codec FUNCTION: calls it with `tool` and `suffix` set, in a folder of its own.
with_each_codec() {
    local tried=no library
    for codec in gzip:gz:isal zstd:zst:zstd; do
        IFS=: read -r tool suffix library <<<"$codec"
        if built_with "$library" && command -v "$tool" >/dev/null; then
            mkdir "$tool"
            cd "$tool"
            "$1"
            cd ..
            tried=yes
        fi
    done
    [ $tried = yes ] || skip "built without compression"
}

# Many chunks of rows, and their answers.
long_table() {
    { echo id,quadkey && seq 100000 | sed 's/$/,213/'; } >t.csv
    { echo id,quadkey,tile && seq 100000 | sed 's|$|,213,3/3/5|'; } >wanted
}

# unpacks_to FILE LINE...
unpacks_to() {
    "$tool" -qt "$1" || fail "$1 is not valid"
    [ -s "$1" ] || fail "$1 has no member"
    "$tool" -dc "$1" >unpacked
    holds unpacked "${@:2}"
}

is_read_by_content() {
    long_table
    "$tool" -c t.csv >packed.csv
    run convert --to tile packed.csv
    exits 0
    same out wanted
    "$tool" <t.csv | run convert --to tile
    same out wanted
    cp t.csv "plain.$suffix"
    run convert --to tile "plain.$suffix"
    same out wanted
    # Members end inside rows, and some are empty.
    split -b 100003 --filter "$tool; $tool </dev/null" t.csv | run convert --to tile
    exits 0
    same out wanted
    iconv -t UTF-16 t.csv | "$tool" | run convert --to tile
    same out wanted
    echo '- {quadkey: "213", to: tile}' | "$tool" >job.yaml
    run job.yaml --keep result
    gives result 3/3/5
}

test_input_is_known_by_its_content() {
    with_each_codec is_read_by_content
}

is_refused() {
    run convert --to tile bad -o o.csv
    refuses bad: "$@"
    holds o.csv old
}

refuses_damage() {
    long_table
    echo old >o.csv
    "$tool" -c t.csv >good
    for size in 3 20 5000 -9 -1; do
        head -c $size good >bad
        is_refused "$tool data is cut short"
    done
    { cat good && head -c 3 good; } >bad
    is_refused 'cut short'
    for tail in '\n' '7,213\n' '\0\0\0\0\0\0\0\0\0\0\0\0'; do
        { cat good && printf %b "$tail"; } >bad
        is_refused 'something else follows'
    done
    { head -c -4 good && printf abcd; } >bad
    is_refused damaged
    { head -c 5000 good && printf abcd && tail -c +5005 good; } >bad
    is_refused "$tool data"
}

test_a_stream_that_is_cut_short_or_damaged_leaves_the_old_output() {
    with_each_codec refuses_damage
}

names_what_is_inside() {
    lines quadkey 1 >t.csv
    tar -c t.csv | "$tool" >t.tar
    run convert t.tar
    refuses 'tar -xOf'
    tar -xOf t.tar t.csv | run convert --to tile
    gives quadkey,tile 1,1/1/0
    "$tool" <t.csv | "$tool" | run convert
    refuses twice "$tool -dc"
}

test_what_is_not_text_inside_is_named() {
    with_each_codec names_what_is_inside
}

test_zstd_frames_of_other_kinds() {
    need_library zstd
    need zstd
    { printf 'P*M\30\2\0\0\0ab' && lines quadkey 1 | zstd; } | run convert --to tile
    gives quadkey,tile 1,1/1/0
    lines quadkey 1 | zstd --long=28 >wide
    run convert wide
    refuses '128 MiB' 'zstd -dc --long=31'
    seq 20000 >numbers
    zstd -q --train -B200 --maxdict=2000 numbers -o dictionary
    lines quadkey 1 | zstd -D dictionary | run convert
    refuses 'needs a dictionary'
}

refuses_an_endless_line() {
    repeat 10000000 1 | "$tool" >piece
    { echo quadkey | "$tool" && yes piece | head -n 100 | xargs cat; } >endless
    run_under -v 200000 convert -j 2 endless -o o.csv
    refuses '16 MiB'
}

test_a_gigabyte_on_one_line_is_refused_in_little_memory() {
    need_plain_build
    with_each_codec refuses_an_endless_line
}

answers_each_member() {
    mkfifo pipe
    quadbatch convert --to tile <pipe >out &
    exec 3>pipe
    lines quadkey 1 | "$tool" >&3
    wait_until grep -q 1/1/0 out
    # The text is out before the checksum has come.
    lines 2 | "$tool" >member
    head -c -4 member >&3
    wait_until grep -q 1/0/1 out
    tail -c 4 member >&3
    exec 3>&-
    wait $!
}

test_rows_from_a_slow_pipe_come_out_as_they_arrive() {
    with_each_codec answers_each_member
}

is_written_by_name() {
    long_table
    for threads in 1 2 7; do
        run convert --to tile -j $threads t.csv -o "o.csv.$suffix"
        gives_nothing
        "$tool" -dc "o.csv.$suffix" >unpacked
        same unpacked wanted
    done
    table 'quadkey 1 9' convert --rejects r.csv --plot p.svg
    run convert t.csv --rejects "r.csv.$suffix" --plot "p.svg.$suffix"
    exits 1
    for file in r.csv p.svg; do
        "$tool" -dc "$file.$suffix" >unpacked
        same unpacked $file
    done
    table 'quadkey 9' convert --on-error skip --no-output-header -o "none.$suffix"
    unpacks_to "none.$suffix"
}

test_every_kind_of_output_is_compressed_by_its_name() {
    with_each_codec is_written_by_name
}

serves_as_a_baseline() {
    table 'quadkey 1' convert --to tile --baseline "b.csv.$suffix" --update-baseline
    exits 0
    unpacks_to "b.csv.$suffix" quadkey,tile 1,1/1/0
    table 'quadkey 1' convert --to tile --baseline "b.csv.$suffix" --check
    exits 0
    table 'quadkey 2' convert --to tile --baseline "b.csv.$suffix" --check
    exits 1
}

test_a_baseline_may_be_compressed() {
    with_each_codec serves_as_a_baseline
}

is_shared_by_jobs() {
    lines quadkey 1 >a.csv
    lines quadkey 2 >b.csv
    job jobs: "- {input: a.csv, to: tile, output: both.$suffix}" \
        "- {input: b.csv, to: tile, output: both.$suffix}" \
        "- {input: both.$suffix, from: tile, to: quadrant, keep: []}"
    gives quadrant 1 3
    unpacks_to "both.$suffix" quadkey,tile 1,1/1/0 2,1/0/1
    job 'to: tile' "output: both.json.$suffix" jobs: '- input: a.csv' '- input: b.csv'
    gives_nothing
    equal "$("$tool" -dc "both.json.$suffix" | tr -d '\n')" \
        '[{"quadkey":"1","tile":"1/1/0"},{"quadkey":"2","tile":"1/0/1"}]'
}

test_jobs_add_to_a_compressed_file_and_read_it() {
    with_each_codec is_shared_by_jobs
}

streams_in_16_mib() {
    { echo depth,row,col && yes 31,123456789,987654321 | head -n 2000000; } | "$tool" -1 >packed
    peaks_below 16 zorder packed -o "o.$suffix"
    equal "$("$tool" -dc "o.$suffix" | wc -l)" 2000001
}

test_a_long_table_takes_16_mib() {
    with_each_codec streams_in_16_mib
}

test_a_build_without_a_library_says_so() {
    ! built_with isal || skip "built with isal"
    lines quadkey 1 | gzip | run convert
    refuses 'reading gzip' libisal-dev
    table 'quadkey 1' convert -o o.csv.gz
    refuses 'writing gzip' libisal-dev
    only_files t.csv
}

count_a_log() {
    lines 'GET /osm/12/656/1430.png' 'GET /robots.txt' 'GET /osm/12/657/1430.png' | "$tool" >log
    run count --input-format lines --pattern '/osm/{z}/{x}/{y}' --to-depth 8 --on-error skip -q log
    gives tile,count 8/41/89,2
}

test_plain_lines_are_unpacked() {
    with_each_codec count_a_log
}

run_tests
