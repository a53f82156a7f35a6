#!/usr/bin/env bash
# The limits, and the memory that large runs take.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Runs under a 2 GiB cap on address space, where the build allows one.
is_refused_for() {
    if (need_plain_build) >/dev/null; then
        run_under -v 2097152 "${@:2}" -o o.csv
    else
        run "${@:2}" -o o.csv
    fi
    refuses "$1"
    [ "$(wc -c <err)" -lt 400 ] || fail "the message is long"
}

test_nesting() {
    { printf 'queries: ' && repeat 1000000 '['; } | is_refused_for 32 -
}

test_one_scalar_or_query() {
    { printf -- '- id: ' && repeat 1100000 a; } | is_refused_for '1 MiB' -
    { printf -- '- id: "' && yes; } | is_refused_for '1 MiB' -
    { printf -- '- expect: [' && yes 1,; } | is_refused_for '1 MiB' -
    { printf -- '- quadkey: 1\n  id: ' && repeat 1000000 a; } | run - --keep result
    gives result 1
}

test_comments_have_no_limit() {
    { yes '# a comment' | head -n 300000 && echo '- quadkey: 1'; } | run - --keep result
    gives result 1
}

test_aliases_and_merges_that_multiply() {
    {
        echo '- &a0 {quadkey: 1}'
        for i in $(seq 30); do
            echo "- &a$i {<<: [*a$((i - 1)), *a$((i - 1)), *a$((i - 1)), *a$((i - 1))]}"
        done
    } | head -n 15 | is_refused_for MiB -
    for i in $(seq 20); do
        echo "- &a$i {quadkey: 1, id: $(repeat 1000000 a)}"
    done | is_refused_for '16 MiB' -
}

test_one_record() {
    { echo quadkey && tr '\0' 1 </dev/zero; } | is_refused_for '16 MiB' convert
    { lines quadkey,a '1,"' && yes; } | is_refused_for '16 MiB' convert
    { echo a,quadkey && repeat 16000000 a && echo ,1; } | run convert --keep ''
    gives quadkey 1
}

test_columns() {
    { printf quadkey && repeat 65536 , && echo; } | is_refused_for 65,536 convert
    { lines quadkey && repeat 65536 , && echo 1; } | is_refused_for 65,536 convert
    { repeat 65535 , && echo quadkey && repeat 65535 , && echo 1; } | run convert --keep ''
    gives quadkey 1
}

test_the_widest_header_is_recognised_when_it_repeats() {
    { printf quadkey, && seq -s, -f c%g 65535; } >header
    { cat header && printf 1 && repeat 65535 , && echo && cat header; } >t.csv
    run convert --keep '' --on-error skip t.csv
    holds out quadkey 1
    run convert --keep '' t.csv
    exits 1
    says t.csv:3 'repeats the header'
}

test_a_million_queries_take_64_mib() {
    yes -- '- {op: move, quadrant: 341341341341341341, dx: 2, dy: 1}' | head -n 1000000 |
        peaks_below 64 -
    holds out 1000001
}

test_a_long_table_takes_32_mib() {
    { echo depth,row,col && yes 31,123456789,987654321 | head -n 5000000; } >t.csv
    peaks_below 32 zorder t.csv
    holds out 5000001
    peaks_below 32 count t.csv
    holds out 2
}

test_four_million_children_take_32_mib() {
    peaks_below 32 children --quadkey 1 --to-depth 12
    holds out 4194304
}

test_rows_of_10_mb_take_bounded_memory_on_64_threads() {
    { repeat 10000000 a && echo ,1; } >row
    { echo a,quadkey && yes 1,1 | head -n 3000000 && yes row | head -n 40 | xargs cat; } |
        peaks_below 200 convert -j 64
    holds out 3000041
}

test_64_threads_fit_a_gigabyte_of_address_space() {
    need_plain_build
    { echo lon,lat && yes -- -122.3321,47.6062 | head -n 5000000; } >t.csv
    run_under -v 1000000 convert -j 64 --depth 18 t.csv -o /dev/null
    gives_nothing
}

# threads_under CGROUP_LINE FILE=TEXT...: the threads of a run that sees such a cgroup.
threads_under() {
    rm -rf groups pipe o.csv
    echo "$1" >membership
    for setting in "${@:2}"; do
        mkdir -p "$(dirname "groups/$setting")"
        echo "${setting#*=}" >"groups/${setting%=*}"
    done
    mkfifo pipe
    # shellcheck disable=SC2016 # the inner shell expands it
    unshare -rm sh -c 'mount --bind groups /sys/fs/cgroup && mount --bind membership /proc/$$/cgroup &&
        exec quadbatch convert --to tile' <pipe >o.csv &
    exec 3>pipe
    { echo quadkey && yes 1 | head -n 500000 && echo 2; } >&3
    wait_until grep -q 1/0/1 o.csv
    find /proc/$!/task -mindepth 1 -maxdepth 1 | wc -l
    exec 3>&-
    wait $!
}

test_the_default_thread_count_follows_a_cpu_quota() {
    need_plain_build
    [ "$(nproc)" -ge 2 ] || skip "there is only one CPU"
    # shellcheck disable=SC2016 # the inner shell expands it
    unshare -rm sh -c 'mount --bind . /sys/fs/cgroup && mount --bind /dev/null /proc/$$/cgroup' ||
        skip "cannot mount over the cgroup's files"
    equal "$(threads_under 0::/ 'cpu.max=50000 100000')" 1
    equal "$(threads_under 0::/ 'cpu.max=150000 100000')" 2
    equal "$(threads_under 0::/a/b 'a/cpu.max=100000 100000' 'a/b/cpu.max=max 100000')" 1
    equal "$(threads_under 3:cpu,cpuacct:/a cpu/cpu.cfs_quota_us=-1 \
        cpu/a/cpu.cfs_{quota,period}_us=50000)" 1
    [ "$(threads_under 0::/ 'cpu.max=max 100000')" -ge 2 ] || fail "no quota gave one thread"
}

run_tests
