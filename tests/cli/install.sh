#!/usr/bin/env bash
# What make install puts under a prefix, and using it from there.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Its own prefix and DESTDIR beat any that distcheck has set.
make_in_build() {
    need_plain_build
    MAKEFLAGS='' make -s -C "$BUILD_DIR" prefix="$PWD/usr" DESTDIR= "$@" >log 2>&1 || fail "$(cat log)"
}

test_the_files_are_installed_under_destdir_and_removed_again() {
    make_in_build install prefix=/opt/q DESTDIR="$PWD/stage"
    for file in bin/quadbatch share/man/man1/quadbatch.1 share/bash-completion/completions/quadbatch \
        share/quadbatch/job.schema.json lib/libquadbatch.{so,a} include/quadbatch.h \
        lib/pkgconfig/quadbatch.pc; do
        [ -s "stage/opt/q/$file" ] || fail "$file is not installed"
    done
    make_in_build uninstall prefix=/opt/q DESTDIR="$PWD/stage"
    equal "$(find stage ! -type d)" ''
}

test_the_installed_manuals_links_lead_somewhere() {
    make_in_build install prefix=/opt/q DESTDIR="$PWD/stage"
    cd stage/opt/q/share/doc/quadbatch || return
    links=$(grep -oh '\]([^)#:]*[)#]' ./*.md | sed 's/^..//; s/.$//' | sort -u)
    [[ $links == *job.schema.json*move.svg* ]] || fail "the links are $links"
    for link in $links; do
        [ -e "$link" ] || fail "the installed manual links to $link"
    done
}

test_the_installed_program_runs_a_job_from_another_folder() {
    make_in_build install
    mkdir jobs elsewhere
    lines depth,row,col 2,3,1 >jobs/t.csv
    lines 'input: t.csv' 'op: zorder' >jobs/job.yaml
    try env -C elsewhere ../usr/bin/quadbatch ../jobs/job.yaml
    gives depth,row,col,zorder 2,3,1,11
    readelf -d usr/bin/quadbatch >needs
    lacks needs "$BUILD_DIR"
}

test_the_library_has_a_soname_and_exports_just_its_header() {
    make_in_build install
    readelf -d usr/lib/libquadbatch.so >needs
    has needs '[libquadbatch.so.1]'
    equal "$(nm -D --defined-only usr/lib/libquadbatch.so | awk '{ print $3 }' | sort | xargs)" \
        "$(grep -o 'qb_[a-z0-9_]*(' usr/include/quadbatch.h | tr -d '(' | sort | xargs)"
}

test_the_static_archive_links_alone_and_has_only_its_own_names() {
    make_in_build install
    release=$SOURCE_DIR/tests/releases/1.0.0
    cc -I usr/include "$release/client.c" usr/lib/libquadbatch.a -lm -o client
    try ./client
    same out "$release/client.txt"
    nm -g --defined-only usr/lib/libquadbatch.a | awk 'NF == 3 { print $3 }' >names
    has names qb_cell_move
    equal "$(grep -v '^qb_' names | xargs)" ''
}

test_the_installed_examples_run_where_they_are() {
    make_in_build install
    examples=usr/share/doc/quadbatch/examples
    equal "$(ls $examples/samples)" "$(ls "$SOURCE_DIR/samples")"
    for job_file in "$examples"/samples/*.yaml $examples/configs/check.yaml; do
        can_run "$job_file" || continue
        try usr/bin/quadbatch --check "$job_file"
        exits 0
    done
    try usr/bin/quadbatch $examples/configs/jobs.yaml
    exits 0
    has out ,424,
}

test_the_header_compiles_as_c99_and_as_cpp() {
    need c++
    strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$SOURCE_DIR/include")
    echo '#include <quadbatch.h>' >use.c
    cc -std=c99 "${strict[@]}" use.c
    c++ -std=c++11 "${strict[@]}" -x c++ use.c
}

test_the_manuals_c_example_builds_through_pkg_config() {
    need pkg-config
    make_in_build install
    sed -i "s|^prefix=.*|prefix=$PWD/usr|" usr/lib/pkgconfig/quadbatch.pc
    PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig LD_LIBRARY_PATH=$PWD/usr/lib examples_hold docs/library.md
}

run_tests
