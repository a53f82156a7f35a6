#!/usr/bin/env bash
# Real faults and signals, and what they leave behind.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

outputs=(-o o.csv --rejects r.csv --plot p.svg)

start() {
    { lines quadkey 9 && yes 0123 | head -n 100000; } >t.csv
    echo old | tee o.csv r.csv >p.svg
}

left_alone() {
    for file in o.csv r.csv p.svg; do
        holds $file old
    done
    only_files o.csv p.svg r.csv t.csv
}

has_drafts() {
    [ "$(find . -name '.quadbatch-*' | wc -l)" -ge "$1" ]
}

has_no_drafts() {
    ! has_drafts 1
}

test_a_full_device() {
    start
    for option in -o --rejects --plot; do
        run convert -o o.csv $option /dev/full t.csv
        exits 2
        says 'No space left'
        left_alone
    done
    try sh -c 'quadbatch --version >/dev/full'
    exits 2
}

test_a_full_disk() {
    mkdir disk
    unshare -rm mount -t tmpfs none disk || skip "cannot mount a small file system"
    start
    try unshare -rm sh -c 'mount -t tmpfs -o size=64k none disk && cp o.csv disk &&
        { quadbatch convert t.csv -o disk/o.csv; echo $?; ls -A disk; cat disk/o.csv; }'
    holds out 2 o.csv old
    says 'No space left'
}

test_a_limit_on_file_size() {
    start
    run_under -f 64 convert "${outputs[@]}" t.csv
    refuses 'File too large'
    left_alone
    run_under -f 64 convert --update-baseline --baseline o.csv t.csv
    exits 2
    left_alone
}

test_a_read_error() {
    start
    run convert "${outputs[@]}" t.csv /proc/self/mem
    refuses 'Input/output error'
    left_alone
}

# cannot_load LIBRARY FILE PACKAGE ARGUMENT...: the file is first no library, then one with no functions.
cannot_load() {
    built_with "$1" || return 0
    mkdir libraries
    for make_file in 'touch' 'cc -shared -x c /dev/null -o'; do
        $make_file "libraries/$2"
        LD_LIBRARY_PATH=$PWD/libraries run "${@:4}"
        refuses "needs $2, which cannot be loaded" "install the package $3"
        lacks err '(null)'
    done
    rm -r libraries
    run "${@:4}"
    exits 0
}

test_a_library_that_will_not_load_is_named_with_its_package() {
    need_plain_build
    built_with yajl || built_with isal || built_with zstd || need_library geos
    lines quadkey 1 >t.csv
    lines '{"quadkey": "1", "tags": ["a\u00e9"]}' >t.jsonl
    cannot_load yajl libyajl.so.2 libyajl2 convert t.jsonl
    cannot_load isal libisal.so.2 libisal2 convert t.csv -o o.csv.gz
    cannot_load zstd libzstd.so.1 libzstd1 convert t.csv -o o.csv.zst
    cannot_load geos libgeos_c.so.1 libgeos-c1v5 dissolve t.csv
}

test_no_memory() {
    need_plain_build
    start
    seq 5000000 | run_under -v 100000 count -j 2 --no-header --from zorder --depth 32 "${outputs[@]}"
    refuses memory
    left_alone
}

test_signals() {
    start
    for signal in INT TERM HUP PIPE USR1 USR2 ALRM RTMIN; do
        # The emulator gives real-time signals other numbers.
        [[ $signal != RTMIN || -z $RUNNER ]] || continue
        for arguments in "${outputs[*]}" '--update-baseline --baseline o.csv'; do
            mkfifo pipe
            # shellcheck disable=SC2086
            env --default-signal quadbatch convert $arguments pipe 2>err &
            exec 3>pipe
            cat t.csv >&3
            wait_until has_drafts 1
            kill -s $signal $!
            try wait $!
            exec 3>&-
            rm pipe
            exits $((128 + $(kill -l $signal)))
            left_alone
        done
    done
}

test_sigterm_ends_process_1() {
    unshare -rpf true || skip "cannot make a namespace of processes"
    [ -z "$RUNNER" ] || skip "the emulator would be process 1"
    start
    mkfifo pipe
    unshare -rpf quadbatch convert "${outputs[@]}" pipe 2>err &
    exec 3>pipe
    cat t.csv >&3
    wait_until has_drafts 3
    need pgrep
    kill -s TERM "$(pgrep -P $!)"
    wait_until has_no_drafts
    exec 3>&-
    try wait $!
    exits 143
    rm pipe
    left_alone
}

test_threads_that_cannot_start() {
    need_plain_build
    start
    quadbatch convert t.csv >wanted 2>/dev/null || true
    # The limit on processes does not bind root.
    as_user=()
    if [ "$(id -u)" = 0 ]; then
        as_user=(setpriv --reuid 65534)
        "${as_user[@]}" true || skip "cannot leave root"
    fi
    try "${as_user[@]}" prlimit --nproc=1 /dev/fd/3 convert -j 4 3<"$BUILD_DIR/quadbatch" <t.csv
    exits 1
    same out wanted
}

test_links_fifos_and_modes_are_kept() {
    lines quadkey 1 >t.csv
    echo old >real.csv
    chmod 640 real.csv
    ln -s real.csv link.csv
    run convert --to tile t.csv -o link.csv
    equal "$(stat -c %F link.csv) $(stat -c %a real.csv)" 'symbolic link 640'
    holds real.csv quadkey,tile 1,1/1/0
    mkfifo pipe
    cat pipe >piped &
    run convert --to tile t.csv -o pipe
    wait
    same piped real.csv
    equal "$(stat -c %F pipe)" fifo
    umask 027
    run convert t.csv -o new.csv
    equal "$(stat -c %a new.csv)" 640
}

test_an_output_that_is_an_input_is_refused_under_any_spelling() {
    lines quadkey 1 >t.csv
    ln -s t.csv soft.csv
    ln t.csv hard.csv
    for path in t.csv "$PWD/./t.csv" soft.csv hard.csv; do
        for option in -o --rejects --plot; do
            run convert t.csv $option "$path"
            refuses input
        done
    done
    try sh -c 'quadbatch convert -o t.csv <t.csv'
    refuses input
    try sh -c 'quadbatch convert t.csv >>t.csv'
    refuses input
    holds t.csv quadkey 1
    job 'input: t.csv' 'output: ./job.yaml'
    refuses 'job file'
    job 'input: t.csv' 'output: b.csv' 'baseline: b.csv'
    refuses baseline
}

test_a_closed_standard_error_does_not_send_warnings_to_the_output() {
    lines quadkey 9 >t.csv
    try sh -c 'quadbatch convert -o o.csv <t.csv 2>&-'
    exits 1
    holds o.csv quadkey,new_quadkey 9,
}

run_tests
