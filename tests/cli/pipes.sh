#!/usr/bin/env bash
# Pipes, terminals and GNU parallel.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_closed_pipe_ends_the_run_in_silence() {
    { echo quadkey && yes 1; } | env --default-signal quadbatch convert 2>err | head -n 1 >out
    equal "${PIPESTATUS[1]}" 141
    holds out quadkey,new_quadkey
    holds err
}

test_rows_from_a_slow_pipe_come_out_as_they_arrive() {
    mkfifo pipe
    quadbatch convert --to tile <pipe >out &
    exec 3>pipe
    lines quadkey 1 >&3
    wait_until grep -q 1/1/0 out
    lines 2 >&3
    wait_until grep -q 1/0/1 out
    exec 3>&-
    wait $!
}

test_stop_does_not_wait_for_a_silent_pipe() {
    mkfifo pipe
    exec 3<>pipe
    { echo quadkey && yes 1 | head -n 300000 && echo 9; } >&3 &
    try timeout 60 quadbatch convert -j 2 --on-error stop -o o.csv pipe
    refuses pipe:300002:
}

test_messages_wait_for_a_full_non_blocking_standard_error() {
    need python3
    lines quadkey 9 >t.csv
    cat >full.py <<'END'
import os, pathlib, subprocess
reader, writer = os.pipe()
os.set_blocking(writer, False)
try:
    while True:
        os.write(writer, b"\n" * 4096)
except BlockingIOError:
    pass
child = subprocess.Popen(["quadbatch", "convert", "t.csv", "-o", "o.csv"], stderr=writer)
os.close(writer)
# The pipe stays full until the run waits for it (S), or has ended without its message (Z).
while pathlib.Path(f"/proc/{child.pid}/stat").read_text().split()[2] not in "SZ":
    os.sched_yield()
print(os.fdopen(reader).read().strip())
END
    try python3 full.py
    has out t.csv:2:
}

test_progress_shows_on_a_terminal_and_nowhere_else() {
    need script
    need_plain_build
    # Progress is due after a second. This clock gains two each time that it is read.
    cc -shared -fPIC -x c - -o clock.so <<'END'
#include <time.h>
int clock_gettime(clockid_t clock, struct timespec *now)
{
    static _Atomic time_t seconds;
    *now = (struct timespec){.tv_sec = seconds += 2};
    return 0;
}
END
    lines quadkey 1 2 >t.csv
    long_run='LD_PRELOAD=./clock.so quadbatch convert t.csv -o o.csv'
    TERM=xterm script -qec "$long_run" /dev/null >shown
    has shown 'rows/s'
    try sh -c "$long_run"
    gives_nothing
}

test_gnu_parallel_gives_the_rows_of_a_single_run() {
    need parallel
    seq 50000 | awk '{ print "16," $1 "," $1 * 7 % 65536 }' >t.csv
    split=(parallel --pipepart -a t.csv --block 100k -k --halt 'now,fail=1')
    quadbatch zorder --no-header --from grid t.csv >wanted
    HOME=$PWD try "${split[@]}" quadbatch zorder --no-header --from grid
    exits 0
    same out wanted
    echo 16,x,1 >>t.csv
    HOME=$PWD try "${split[@]}" quadbatch zorder --no-header --from grid
    exits 1
}

test_make_can_remove_an_output_that_has_a_bad_row() {
    need make
    lines quadrant 341 >good.csv
    lines quadrant 345 >bad.csv
    lines .DELETE_ON_ERROR: '%.out: %.csv; quadbatch zorder $< -o $@' >Makefile
    try make -k good.out bad.out
    exits 2
    says "Deleting file 'bad.out'"
    holds good.out quadrant,zorder 341,45
    [ ! -e bad.out ] || fail "the output with a bad row is still there"
}

run_tests
