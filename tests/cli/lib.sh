# shellcheck shell=bash
# What the command-line tests share. A script defines functions named test_* and calls run_tests.
# Each runs in an empty folder of its own, with quadbatch on the PATH, and ends at its first failure.

shopt -s lastpipe
export LC_ALL=C
unset MAKEFLAGS MAKELEVEL # a test that runs make is not part of the make that runs the tests
SOURCE_DIR=${SOURCE_DIR:-$(cd "$(dirname "$0")/../.." && pwd)}
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
RUNNER=${RUNNER:-}
SKIPPED=77
SANITIZER_FINDING=99 # set by scripts/lib.sh
status=

fail() {
    echo "line ${BASH_LINENO[-3]}: $*"
    for file in out err; do
        [ ! -s $file ] || { echo "--- $file" && head -n 20 $file | cut -c -300; }
    done
    exit 1
}

skip() {
    echo "$*"
    exit $SKIPPED
}

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# built_with yajl|isal|zstd|geos
built_with() {
    [[ $1 =~ ^(yajl|isal|zstd|geos)$ ]] || fail "$1 is not an optional library"
    grep -qE "^LIBRARIES_FOUND =.* $1\b" "$BUILD_DIR/Makefile"
}

need_library() {
    for library in "$@"; do
        built_with "$library" || skip "built without $library"
    done
}

# has_all 'NAME...': each is a program or an optional library.
has_all() {
    local name
    for name in $1; do
        case $name in
        yajl | isal | zstd | geos) built_with "$name" ;;
        *) command -v "$name" >/dev/null ;;
        esac || return 1
    done
}

# A job file names the optional libraries that it uses in a line such as: # Needs: yajl geos
can_run() {
    has_all "$(sed -n 's/^# Needs: //p' "$1")"
}

need_all() {
    has_all "$1" || skip "this needs all of: $1"
}

# Sanitizers and emulators have their own ideas of memory.
need_plain_build() {
    [[ -z $RUNNER && ${CFLAGS:-} != *-fsanitize* ]] || skip "not under a sanitizer or an emulator"
}

built() {
    # shellcheck disable=SC2086 # RUNNER is a command with its arguments
    $RUNNER "$BUILD_DIR/$1" "${@:2}"
}

# Runs any command, and keeps what it printed in the files out and err.
try() {
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" != $SANITIZER_FINDING ] || fail "a sanitizer found a fault"
}

run() {
    try quadbatch "$@"
}

# run_under ULIMIT_OPTION VALUE ARGUMENT...
run_under() {
    # shellcheck disable=SC2016 # the inner shell expands them
    try bash -c 'ulimit "$1" "$2" && exec quadbatch "${@:3}"' - "$@"
}

lines() {
    [ $# -eq 0 ] || printf '%s\n' "$@"
}

# job LINE...: writes job.yaml and runs it.
job() {
    lines "$@" >job.yaml
    run job.yaml
}

# table 'HEADER ROW...' ARGUMENT...: writes t.csv, a word a line, and runs on it.
table() {
    tr ' ' '\n' <<<"$1" >t.csv
    run "${@:2}" t.csv
}

exits() {
    [ "$status" = "$1" ] || fail "exit status $status, not $1"
}

# holds FILE LINE...
holds() {
    diff -a <(lines "${@:2}") "$1" || fail "$1 differs"
}

same() {
    cmp "$1" "$2" || fail "$1 is not $2"
}

equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# has FILE TEXT...
has() {
    [ $# -gt 1 ] || fail "there is no text to look for in $1"
    for text in "${@:2}"; do
        [ -n "$text" ] || fail "the text to look for in $1 is empty"
        grep -qaF -e "$text" "$1" || fail "$1 does not have '$text'"
    done
}

# lacks FILE TEXT...: the file must be there.
lacks() {
    local content text
    content=$(tr -d '\0' <"${1/#-//dev/stdin}") || fail "$1 cannot be read"
    [ $# -gt 1 ] || fail "there is no text to look for in $1"
    for text in "${@:2}"; do
        [[ $content != *"$text"* ]] || fail "$1 has '$text'"
    done
}

says() {
    has err "$@"
}

# The run succeeded in silence, and printed these lines.
gives() {
    exits 0
    holds out "$@"
    holds err
}

gives_nothing() {
    exits 0
    holds out
    holds err
}

# The run did not finish, printed nothing, and said these things.
refuses() {
    exits 2
    holds out
    [ -s err ] || fail "nothing was said"
    [ $# -eq 0 ] || says "$@"
}

only_files() {
    equal "$(find . -mindepth 1 ! -name out ! -name err -printf '%P\n' | sort | xargs)" "$*"
}

# peaks_below MIB ARGUMENT...: leaves the number of lines written in out.
peaks_below() {
    need_plain_build
    [ -x /usr/bin/time ] || skip "GNU time is not installed"
    /usr/bin/time -f %M -o peak quadbatch -j 2 "${@:2}" 2>err | wc -l >out
    equal "${PIPESTATUS[0]}" 0
    [ "$(cat peak)" -le $(($1 * 1024)) ] || fail "the peak was $(cat peak) KiB"
}

# repeat COUNT TEXT
repeat() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

wait_until() {
    for _ in $(seq 1200); do
        ! "$@" || return 0
        sleep 0.05
    done
    fail "waited a minute for: $*"
}

# Runs a page's examples beside copies of the folders that they use.
examples_hold() {
    need python3
    cp -r --no-preserve=mode "$SOURCE_DIR"/{configs,samples,scripts} .
    commands=$(HOME=$PWD python3 "$SOURCE_DIR/tests/support/run_examples.py" "$SOURCE_DIR/$1")
    equal "$commands" "$(grep -c '^\$ ' "$SOURCE_DIR/$1")"
}

# Those that can run here.
kernels() {
    local kernel
    echo portable
    for kernel in avx2 neon; do
        ! quadbatch --kernel $kernel --version >/dev/null 2>&1 || echo $kernel
    done
}

# The tests whose text, or that of a function that they call, matches TESTS_MATCHING if it is set.
chosen_tests() {
    local name words
    for name in $(compgen -A function test_); do
        if [ -n "${TESTS_MATCHING:-}" ]; then
            declare -f "$name" | grep -oE '\w+' | sort -u | mapfile -t words
            declare -f "${words[@]}" | grep -E -e "$TESTS_MATCHING" >/dev/null || continue
        fi
        echo "$name"
    done
}

run_tests() {
    local tests number=0 failed=0 name result
    mapfile -t tests < <(chosen_tests)
    # Of two functions with one name, only the last would run.
    name=$(grep -o '^test_[[:alnum:]_]*()' "$0" | sort | uniq -d)
    [ -z "$name" ] || { echo "Bail out! $name is defined twice" && exit 1; }
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    mkdir "$scratch/bin"
    if [ -z "$RUNNER" ]; then
        ln -s "$BUILD_DIR/quadbatch" "$scratch/bin"
    else
        lines '#!/bin/sh' "exec $RUNNER '$BUILD_DIR/quadbatch' \"\$@\"" >"$scratch/bin/quadbatch"
        chmod +x "$scratch/bin/quadbatch"
    fi
    PATH=$scratch/bin:$PATH
    # A run in a pipeline loses its exit status, so a sanitizer's findings are kept in files.
    for name in {A,T,UB}SAN_OPTIONS; do
        export "$name=${!name:-}:log_path=$scratch/finding"
    done
    echo "1..${#tests[@]}"
    for name in "${tests[@]}"; do
        mkdir "$scratch/$name"
        (
            set -eu
            cd "$scratch/$name"
            "$name"
        ) </dev/null >"$scratch/log" 2>&1
        result=$?
        if compgen -G "$scratch/finding.*" >/dev/null; then
            cat "$scratch"/finding.* >>"$scratch/log"
            rm "$scratch"/finding.*
            result=1
        fi
        number=$((number + 1))
        case $result in
        0) echo "ok $number - ${name#test_}" ;;
        "$SKIPPED") echo "ok $number - ${name#test_} # SKIP $(tail -n 1 "$scratch/log")" ;;
        *)
            echo "not ok $number - ${name#test_}"
            awk '{ print "# " $0 }' "$scratch/log"
            failed=1
            ;;
        esac
        rm -rf "${scratch:?}/$name"
    done
    return $failed
}
