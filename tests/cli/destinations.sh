#!/usr/bin/env bash
# Where rows go: descriptors, links, rights, and files that cannot be renamed over.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

answer=('quadkey,tile' '1,1/1/0')

start() {
    lines quadkey 1 >t.csv
    lines 'an old file that is longer than the new one' | tee old >o.csv
}

need_mounts() {
    unshare -rm mount -t tmpfs none . || skip "cannot mount"
}

# Runs a command to which permissions apply, as they do not to root.
try_without_privilege() {
    if [ "$(id -u)" = 0 ]; then
        set -- setpriv --bounding-set -all --inh-caps -all "$@"
        "${@:1:5}" true || skip "cannot give up privileges"
    fi
    try "$@"
}

need_acls() {
    need setfacl
    touch probe
    setfacl -m u:12345:r probe || skip "there are no ACLs here"
    rm probe
}

acl_of() {
    getfacl -cnE "$1" | xargs
}

test_a_descriptor_shared_with_messages_loses_nothing() {
    lines quadkey 1 9 2 >t.csv
    ln -s /dev/stdout link
    for path in /dev/stdout /dev/fd/1 /proc/self/fd/1 /dev/./stderr link; do
        try sh -c "{ echo before; quadbatch convert --to tile t.csv -o $path; echo after; } >log 2>&1"
        has log 'quadbatch: t.csv:3:'
        grep -v ^quadbatch: log >rows
        holds rows before "${answer[@]}" 9, 2,1/0/1 after
    done
    quadbatch convert t.csv --rejects r.csv >out 2>messages || true
    run convert t.csv --rejects /dev/stderr
    equal "$(sort err)" "$(sort r.csv messages)"
}

test_a_descriptor_that_was_not_given_is_refused() {
    start
    for number in 3 4 5; do
        try sh -c "quadbatch convert t.csv -o o.csv --rejects /dev/fd/$number $number>&-"
        exits 2
        same o.csv old
        holds t.csv quadkey 1
    done
    says 'descriptor 5 is not open'
}

test_many_jobs_may_write_to_a_device() {
    { echo jobs: && yes -- '- {queries: [{quadkey: 1}], output: /dev/null}' | head -n 1100; } >job.yaml
    run_under -n 64 job.yaml
    gives_nothing
}

test_a_replaced_file_keeps_its_acl() {
    need_acls
    start
    setfacl --set u::rw,u:12345:rw,g::-,o::- o.csv
    run convert --to tile t.csv -o o.csv
    holds o.csv "${answer[@]}"
    equal "$(acl_of o.csv)" 'user::rw- user:12345:rw- group::--- mask::rw- other::---'
}

test_a_default_acl_is_for_new_files_only() {
    need_acls
    start
    chmod 640 o.csv
    setfacl -d --set u::rwx,u:12345:rwx,g::r,o::- .
    umask 022
    touch by-the-shell
    run convert t.csv -o new.csv
    equal "$(acl_of new.csv)" "$(acl_of by-the-shell)"
    run convert t.csv -o o.csv
    equal "$(acl_of o.csv)" 'user::rw- group::r-- other::---'
}

test_the_rights_of_others_are_not_changed_by_a_new_owner() {
    need_acls
    start
    chown 12345:12345 o.csv || skip "cannot give a file away"
    setfacl --set "u::rw,u:$(id -u):rw,g::r,o::-" o.csv
    before=$(getfacl -n o.csv)
    try_without_privilege quadbatch convert --to tile t.csv -o o.csv
    holds o.csv "${answer[@]}"
    equal "$(getfacl -n o.csv)" "$before"
    install -m 664 -g 12345 old mine.csv
    try_without_privilege quadbatch convert t.csv -o mine.csv
    equal "$(stat -c %g:%a mine.csv)" "$(id -g):644"
}

test_a_file_in_a_read_only_folder_is_copied_into() {
    start
    mkdir locked drafts
    mv o.csv locked
    chmod 555 locked
    trap 'chmod 755 locked' EXIT
    lines quadkey 9 >bad.csv
    TMPDIR=drafts try_without_privilege quadbatch convert --on-error stop bad.csv -o locked/o.csv
    exits 2
    same locked/o.csv old
    TMPDIR=drafts try_without_privilege quadbatch convert --to tile t.csv -o locked/o.csv
    gives_nothing
    holds locked/o.csv "${answer[@]}"
    try_without_privilege quadbatch convert t.csv -o locked/new.csv
    refuses 'Permission denied'
    only_files bad.csv drafts locked locked/o.csv old t.csv
}

test_a_bind_mounted_file_is_copied_into() {
    need_mounts
    start
    touch mounted.csv
    try unshare -rm sh -c 'mount --bind o.csv mounted.csv &&
        quadbatch convert --to tile t.csv -o mounted.csv'
    gives_nothing
    holds o.csv "${answer[@]}"
    only_files mounted.csv o.csv old t.csv
}

test_a_copy_that_would_not_fit_leaves_the_old_file() {
    need_mounts
    start
    yes 1 | head -n 100000 >>t.csv
    mkdir disk
    try unshare -rm sh -c 'mount -t tmpfs -o size=64k none disk && cp old disk &&
        mount --bind disk/old o.csv && { quadbatch convert t.csv -o o.csv; echo $?; cat o.csv; }'
    holds out 2 "$(cat old)"
    says 'No space left'
}

test_a_copy_that_fails_part_way_leaves_the_new_contents_and_says_where() {
    need_mounts
    need_strace
    start
    touch mounted.csv
    try unshare -rm sh -c 'mount --bind o.csv mounted.csv && strace -o calls -e trace=ftruncate \
        -e inject=ftruncate:error=EIO quadbatch convert --to tile t.csv -o mounted.csv'
    refuses 'partly overwritten' "$(echo .quadbatch-*)"
    holds .quadbatch-* "${answer[@]}"
}

need_strace() {
    need_plain_build
    strace -o /dev/null true || skip "cannot trace"
}

# The calls that sync and rename, in order.
calls_of() {
    strace -o calls -e trace=fsync,/^rename quadbatch "$@"
    grep -oE '^(fsync|rename)' calls | xargs
}

test_a_file_is_synced_before_it_replaces_an_old_one() {
    need_strace
    start
    equal "$(calls_of convert t.csv -o o.csv)" 'fsync rename'
    equal "$(calls_of convert t.csv -o new.csv)" rename
    equal "$(calls_of convert t.csv -o o.csv --no-sync)" rename
    local check=(convert --quadkey 1 --to quadkey --expect 1 --check --junit r.xml)
    equal "$(calls_of "${check[@]}" | tail -n 1)" rename
    equal "$(calls_of "${check[@]}" | tail -n 1)" 'fsync rename'
    equal "$(calls_of "${check[@]}" --no-sync | tail -n 1)" rename
}

two_linked_outputs() {
    start
    lines quadkey 2 >u.csv
    ln o.csv "$1"
    lines 'to: tile' jobs: '- {input: t.csv, output: o.csv}' "- {input: u.csv, output: $1}" >job.yaml
}

test_hard_links_each_get_their_own_jobs_rows() {
    two_linked_outputs p.csv
    lines '- {input: t.csv, output: ./p.csv}' >>job.yaml
    ln o.csv backup.csv
    run job.yaml
    gives_nothing
    holds o.csv "${answer[@]}"
    holds p.csv quadkey,tile 2,1/0/1 1,1/1/0
    same backup.csv old
}

test_hard_links_that_cannot_be_parted_are_left_alone() {
    two_linked_outputs p.csv
    touch out err
    chmod 555 .
    trap 'chmod 755 .' EXIT
    try_without_privilege quadbatch job.yaml
    refuses 'hard link'
    same o.csv old
    same p.csv old
}

test_thousands_of_destinations_are_told_apart() {
    lines quadkey 1 >t.csv
    mkdir d
    { lines 'to: tile' jobs: && seq 0 5999 | awk '{ print "- {input: t.csv, output: d/" $1 % 3000 "}" }'; } >job.yaml
    run_under -n 64 job.yaml
    gives_nothing
    equal "$(cat d/* | sort | uniq -c | xargs)" '6000 1,1/1/0 3000 quadkey,tile'
}

test_a_file_that_a_missing_job_file_would_share_is_left_alone() {
    start
    lines 'input: t.csv' >a.yaml
    run a.yaml missing.yaml -o o.csv
    refuses missing.yaml 'o.csv: left as it was'
    run a.yaml missing.yaml -o new.csv
    refuses 'new.csv: not made'
    lines 'input: missing.csv' >b.yaml
    run a.yaml b.yaml -o o.csv
    refuses 'o.csv: left as it was'
    same o.csv old
    only_files a.yaml b.yaml o.csv old t.csv
}

test_a_file_that_an_unread_job_may_share_is_left_alone() {
    start
    good='{input: t.csv, to: tile, output: o.csv}'
    for bad in '{input: t.csv, tp: tile, output: o.csv}' '{input: t.csv, to: title, output: o.csv}' \
        '{input: [' '{input: missing.csv}'; do
        job "$good" --- "$bad" --- "$good"
        refuses 'o.csv: left as it was'
        same o.csv old
    done
    lines jobs: "- $good" '- input: missing.csv' >a.yaml
    lines "$good" >b.yaml
    run a.yaml b.yaml
    refuses 'o.csv: left as it was'
    same o.csv old
}

test_an_earlier_jobs_own_file_is_kept_when_that_loses_nothing() {
    start
    job '{input: t.csv, to: tile, output: new.csv}' --- '{inptu: t.csv}'
    exits 2
    holds new.csv "${answer[@]}"
    job '{input: t.csv, to: tile, output: o.csv}' --- '{input: missing.csv}'
    exits 2
    holds o.csv "${answer[@]}"
}

test_only_baselines_that_are_in_place_are_called_updated() {
    start
    mkfifo pipe
    lines jobs: '- {input: t.csv, baseline: '{a,b,c}'.csv}' '- {input: pipe, baseline: d.csv}' >job.yaml
    quadbatch job.yaml --to tile --update-baseline >out 2>err &
    exec 3>pipe
    # The first three have been written, and no file can be renamed over a folder.
    mkdir a.csv c.csv
    cat t.csv >&3
    exec 3>&-
    status=0
    wait $! || status=$?
    exits 2
    equal "$(grep UPDATED out | grep -o '[a-d].csv' | xargs)" 'b.csv d.csv'
    says {a,c}'.csv: cannot write' {a,c}'.csv: not made'
    holds b.csv "${answer[@]}"
    only_files {a,b,c,d}.csv job.yaml o.csv old pipe t.csv
}

test_a_signal_does_not_stop_the_renames_half_way() {
    need_strace
    start
    cp old r.csv
    try strace -o calls -e inject=fsync:signal=TERM:when=2 quadbatch convert t.csv -o o.csv --rejects r.csv
    exits 143
    same o.csv old
    same r.csv old
    try strace -o calls -e inject=/^rename:signal=TERM:when=1 quadbatch convert --to tile t.csv -o o.csv --rejects r.csv
    exits 143
    holds o.csv "${answer[@]}"
    holds r.csv source,line,reason,text
}

test_a_name_that_promises_another_format_is_refused() {
    start
    for way in parquet=DuckDB XLSX=--spreadsheet csv.xz=xz bz2=bzip2 zip=.gz zstd=.zst shp=ogr2ogr \
        gpkg=ogr2ogr kml.gz=ogr2ogr sqlite=sqlite3 png=--plot svg=--plot svgz=--plot; do
        job 'to: tile' jobs: '- input: t.csv' "- {input: t.csv, output: o.${way%=*}}"
        refuses job.yaml:4: "${way#*=}" '--format csv'
    done
    run convert --quadkey 1 -o o.parquet
    refuses DuckDB
    only_files job.yaml o.csv old t.csv
    run convert --to tile t.csv -o o.parquet --format csv
    holds o.parquet "${answer[@]}"
}

test_an_output_named_tsv_has_tabs() {
    start
    run convert --to grid t.csv -o o.tsv
    gives_nothing
    holds o.tsv $'quadkey\tdepth\trow\tcol' $'1\t1\t0\t1'
    run convert --from grid --to tile --keep '' o.tsv
    gives tile 1/1/0
    job 'output: o.TSV' 'keep: [id, result]' 'queries: [{quadkey: 1, to: grid}]'
    holds o.TSV $'id\tresult' $'1\t1 0 1'
    run convert --to tile t.csv -o o.tsv --output-delimiter ,
    holds o.tsv "${answer[@]}"
}

test_a_job_that_writes_tabs_takes_a_baseline_with_commas() {
    start
    for delimiter in ',' $'\t'; do
        lines "${answer[@]}" | tr , "$delimiter" >good.csv
        run convert --to tile t.csv -o o.tsv --check --baseline good.csv
        exits 0
        sed -i 's|1/1/0|1/0/0|' good.csv
        run convert --to tile t.csv -o o.tsv --check --baseline good.csv
        exits 1
        has out '1 difference'
    done
}

test_one_query_to_the_name_of_a_table_is_a_table() {
    for pair in 'o.csv=depth,row,col|3,6,3' $'o.tsv=depth\trow\tcol|3\t6\t3' 'o.txt=3 6 3'; do
        run convert --depth 3 --zorder 45 --to grid -o "${pair%=*}"
        gives_nothing
        equal "$(paste -sd '|' "${pair%=*}")" "${pair#*=}"
    done
    run convert --depth 3 --zorder 45 --to grid -o o.csv --format lines
    holds o.csv '3 6 3'
    echo 2 3 1 | run --judge zorder -o o.csv
    holds o.csv 11
}

test_a_replaced_file_keeps_its_extended_attributes() {
    need python3
    start
    python3 -c 'import os; os.setxattr("o.csv", "user.origin", b"a\0b"); os.setxattr("o.csv", "user.empty", b"")' ||
        skip "there are no extended attributes here"
    ln o.csv hard
    run convert --to tile t.csv -o o.csv
    holds o.csv "${answer[@]}"
    same hard old
    equal "$(python3 -c 'import os; print(os.getxattr("o.csv", "user.origin"), os.getxattr("o.csv", "user.empty"))')" \
        "b'a\\x00b' b''"
}

run_tests
