#!/usr/bin/env bash
# What was written against an earlier release keeps working. See tests/releases/README.md.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Latitudes may differ in their last places from one C library to another.
rounded() {
    sed -E 's/(\.[0-9]{10})[0-9]+/\1/g' "$@"
}

# commands_hold FILE...
commands_hold() {
    for frozen in "$@"; do
        sed -n 's/^\$ //p' "$frozen" | while IFS= read -r command; do
            rm -rf files
            cp -r --no-preserve=mode "${frozen%/*}/files" .
            try env -C files bash -o pipefail -c "$command" </dev/null
            echo "\$ $command" | cat - out && echo "exit $status"
        done >transcript
        has transcript 'exit 0'
        diff -a <(rounded "$frozen") <(rounded transcript) || fail "$frozen differs"
    done
}

test_each_command_gives_the_output_and_status_that_it_did() {
    commands_hold "$SOURCE_DIR"/tests/releases/*/commands.txt
}

test_so_does_each_command_that_needs_an_optional_library() {
    need_library yajl isal zstd geos
    commands_hold "$SOURCE_DIR"/tests/releases/*/commands_with_libraries.txt
}

# The old header stands for a program that is already compiled, and today's for one that is rebuilt.
test_each_c_client_prints_what_it_did() {
    need_plain_build
    for release in "$SOURCE_DIR"/tests/releases/*/; do
        for headers in "$release" "$SOURCE_DIR/include"; do
            cc -std=c99 -I "$headers" "$release/client.c" -L "$BUILD_DIR/.libs" -lquadbatch -o client
            try env LD_LIBRARY_PATH="$BUILD_DIR/.libs" ./client
            exits 0
            same out "$release/client.txt"
        done
    done
}

run_tests
