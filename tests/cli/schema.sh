#!/usr/bin/env bash
# The schema of job files against the program: it accepts what runs, and rejects what does not.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# agree runs|fails: reads a job file from each line.
agree() {
    /usr/bin/python3 -c 'import jsonschema, yaml' || skip "python3-jsonschema is not installed"
    lines tile,dx,dy,v 2/1/1,1,0,5 >t.csv
    local number=0 text
    while read -r text; do
        number=$((number + 1))
        echo "$text" >"job$number.yaml"
        run "job$number.yaml"
        [ "$1" = "$([ "$status" = 0 ] && echo runs || echo fails)" ] || fail "$text: exit $status"
    done
    try /usr/bin/python3 "$SOURCE_DIR/tests/support/check_schema.py" \
        "$SOURCE_DIR/configs/job.schema.json" job*.yaml
    if [ "$1" = runs ]; then
        gives_nothing
    else
        for file in job*.yaml; do
            grep -q "^$file: " err || fail "the schema accepts $(cat "$file")"
        done
    fi
}

test_what_runs_is_accepted() {
    agree runs <<'END'
{input: t.csv, op: move, wrap: "yes"}
{input: t.csv, op: MOVE, Wrap: Off}
{input: [t.csv, t.csv], op: convert, from: Tile, to: "quadkey, tile"}
{input: t.csv, op: convert, to: [quadkey, wkt], keep: v, format: jsonl, x-owner: {a: [1]}}
{input: t.csv, op: parent, to_depth: "1", on_error: skip, columns: {tile: 1}}
{$schema: a.json, description: a note, version: 1, jobs: [{input: t.csv, op: convert, description: b}]}
{to: tile, queries: [{quadrant: 341, id: 7, expect: 3/3/6, description: c, x-a: 1}]}
{input: t.csv, op: move, then: parent}
{input: t.csv, op: move, then: {Op: count, sum: v, description: a, x-b: 1}}
{input: t.csv, op: move, then: [PARENT, {op: move, dx: 1, prefix: m_, to: tile}, {op: count, from: tile, columns: {tile: 1}}]}
{then: [parent], queries: [{quadrant: 341}]}
[{op: zorder, zoom: 2, row: "3", col: 1.0}]
[{lon: "1e1", lat: -3, depth: 5}]
END
}

test_what_does_not_run_is_rejected() {
    agree fails <<'END'
{input: t.csv, from: wkt}
{input: t.csv, queries: [{quadrant: 341}]}
{jobs: [{input: t.csv, queries: []}]}
{jobs: [{input: t.csv}], queries: []}
{to: tile}
{input: t.csv, op: move, wrap: maybe}
{input: t.csv, to: [tile, quadky]}
{input: t.csv, op: count, min_count: -1}
{input: t.csv, format: xml}
{input: t.csv, on_error: ignore}
{input: t.csv, op: parent, to_depth: 65}
{input: t.csv, columns: {tiel: 1}}
{input: t.csv, id: a}
{input: t.csv, op: move, then: parnet}
{input: t.csv, op: move, then: [{to: tile}]}
{input: t.csv, op: move, then: [[parent]]}
{input: t.csv, op: move, then: [{op: parent, output: a.csv}]}
{input: t.csv, op: move, then: [{op: parent, then: parent}]}
{input: t.csv, op: move, then: [{op: parent, to_depth: 65}]}
{then: [parent, {op: count}], queries: [{quadrant: 341}]}
{then: count, queries: [{quadrant: 341}]}
{version: 2, input: t.csv}
{status: true, queries: [{quadrant: 341}]}
[{op: count, quadrant: 341}]
[{op: zorder, depth: two, row: 3, col: 1}]
[{quadrant: 341, output: a.csv}]
END
}

run_tests
