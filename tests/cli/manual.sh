#!/usr/bin/env bash
# The manual's examples, and the lists in the help, man page, completion and schema.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

schema=$SOURCE_DIR/configs/job.schema.json

# names KIND...: from the program's tables.
names() {
    built tests/support/list_names | awk -v kinds=" $* " 'index(kinds, " " $1 " ") { print $2 }' |
        sort -u
}

# Without any "no-", as the lists that they are compared with are.
flag_names() {
    names flag | sed 's/^no-//' | sort -u | xargs
}

# mentions FILE FORMAT KIND...
mentions() {
    [ "$(names "${@:3}" | wc -l)" -gt 1 ] || fail "the tables are empty"
    for name in $(names "${@:3}"); do
        grep -qE -e "${2/NAME/$name}" "$1" || fail "$1 does not have $name"
    done
}

# A page names the programs and optional libraries that its examples use: <!-- needs: jq yajl -->
page_holds() {
    need_all "$(sed -n 's/^<!-- needs: \(.*\) -->$/\1/p' "$SOURCE_DIR/$1")"
    examples_hold "$1"
}

# The library's page needs an installation, and Spark's has its own make target.
(cd "$SOURCE_DIR" && grep -l '^```console' README.md docs/*.md) | grep -v 'library\|spark' |
    while read -r page; do
        eval "test_the_examples_in_$(basename "$page" .md | tr - _)() { page_holds $page; }"
    done

# As GitHub makes them from a page's headings.
anchors_of() {
    sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_links_between_pages_lead_somewhere() {
    for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
        grep -o '\]([^)]*' "$page" | cut -c 3- | while IFS='#' read -r file anchor; do
            target=$(dirname "$page")/${file:-${page##*/}}
            [ -e "$target" ] || fail "$page links to $file"
            [ -z "$anchor" ] || anchors_of "$target" | grep -qx -- "$anchor" ||
                fail "$page links to $file#$anchor"
        done
    done
}

test_the_readmes_plot_is_what_its_job_draws() {
    run "$SOURCE_DIR/configs/plot.yaml" --plot cover.svg
    same cover.svg "$SOURCE_DIR/docs/cover.svg"
}

test_the_manual_has_every_name() {
    docs=$SOURCE_DIR/docs
    cat "$docs"/*.md >pages
    mentions pages '^## NAME$' operation
    mentions "$docs/notations.md" '^\| .NAME. ' notation
    mentions "$docs/notations.md" '.NAME.' other-key
    mentions "$docs/job-files.md" '^\| [^|]*NAME' job-key
    mentions pages '.NAME.' query-key
}

test_the_help_offers_only_notations_that_can_be_written() {
    run --help-all
    grep -A 1 'Notations for --to' out >offered
    has offered quadrant wkt
    lacks offered shape
}

test_the_help_has_every_name() {
    run --help-all
    sed -Ei 's/--\[no-\]([a-z-]+)/--\1 --no-\1/' out
    mentions out '--NAME\b' flag
    mentions out '\bNAME\b' operation notation
}

test_the_short_help_fits_50_lines_and_names_every_operation() {
    run --help
    [[ $(wc -l <out) -le 50 && $(wc -L <out) -le 80 ]] || fail "the help is too large"
    mentions out '\bNAME\b' operation
    has out --help-all
    [ "$(quadbatch --help-all | wc -L)" -le 80 ] || fail "the whole help is too wide"
}

test_each_operations_help_fits_a_screen_and_ends_with_an_example_that_runs() {
    cp "$SOURCE_DIR/samples/points.csv" .
    lines quadkey 0 1 2 3 >keys.csv
    for op in $(names operation); do
        quadbatch "$op" --help >help
        [ "$(wc -l <help)" -le 24 ] || fail "the help of $op is too long"
        [ "$(wc -L <help)" -le 80 ] || fail "the help of $op is too wide"
        grep -A 1 '^Options' help | grep -q '^  -' || fail "the help of $op has no options"
        tail -n 1 help >example
        has example "quadbatch $op "
        [ "$op" != dissolve ] || built_with geos || continue
        try sh example
        exits 0
    done
}

test_the_man_page_has_every_name_and_no_warnings() {
    need groff
    try groff -man -ww -Tascii -P-cbou -rHY=0 "$SOURCE_DIR/docs/quadbatch.1"
    holds err
    mentions out '\bNAME\b' operation notation other-key
    equal "$(grep -oE -e '--[a-z][a-z-]*' out | sed 's/^--\(no-\)\?//' | sort -u | xargs)" \
        "$(flag_names)"
}

# completes WORD...: the last is being typed.
completes() {
    # shellcheck source=scripts/completion/quadbatch
    . "$SOURCE_DIR/scripts/completion/quadbatch"
    COMP_WORDS=(quadbatch "$@")
    COMP_CWORD=$#
    _quadbatch
    lines "${COMPREPLY[@]}" | sed 's/^--\(no-\)\?//' | sort -u | xargs
}

test_the_completion_offers_the_tables() {
    equal "$(completes '')" "$( (names operation && echo generate) | sort | xargs)"
    equal "$(completes generate '')" 'interleave move zorder'
    equal "$(completes move --)" "$(flag_names)"
    equal "$(completes move --to '')" "$(names notation | xargs)"
    equal "$(completes move --to = tile,quadk)" tile,quadkey
}

# schema_lists DEFINITION PART
schema_lists() {
    python3 -c 'import json, sys
print(*sorted(json.load(open(sys.argv[1]))["definitions"][sys.argv[2]][sys.argv[3]]))' "$schema" "$@"
}

test_the_schema_has_the_tables() {
    need python3
    equal "$(schema_lists op enum)" "$(names operation other-operation | xargs)"
    equal "$(schema_lists notation enum)" "$(names notation other-notation | xargs)"
    equal "$(schema_lists query_keys properties)" \
        "$(names query-key other-key | grep -vx 'id\|expect' | xargs)"
    equal "$(schema_lists job_keys properties)" "$({ names job-key other-job-key && echo queries; } | sort | xargs)"
    equal "$(schema_lists query_name enum)" "$(names query-key other-key | xargs)"
    equal "$(schema_lists job_name enum)" \
        "$({ names job-key other-job-key query-key other-key && echo queries; } | grep -vx 'id\|expect' | sort | xargs)"
}

test_the_man_page_completion_and_schema_are_what_the_tables_give() {
    need python3
    written=(docs/quadbatch.1 scripts/completion/quadbatch configs/job.schema.json)
    (cd "$SOURCE_DIR" && cp --parents --no-preserve=mode "${written[@]}" "$OLDPWD")
    built tests/support/list_names | python3 -B "$SOURCE_DIR/scripts/write_reference.py" .
    for file in "${written[@]}"; do
        cmp "$file" "$SOURCE_DIR/$file" || fail "$file is out of date; run make reference"
    done
}

test_a_validator_accepts_the_configs_and_rejects_a_misspelt_key() {
    /usr/bin/python3 -c 'import jsonschema, yaml' || skip "python3-jsonschema is not installed"
    validate=(/usr/bin/python3 "$SOURCE_DIR/tests/support/check_schema.py" "$schema")
    try "${validate[@]}" "$SOURCE_DIR"/configs/*.yaml "$SOURCE_DIR"/samples/{moves,tables,published}.yaml
    gives_nothing
    for text in '{input: a, ouput: b}' '[{quadrnt: 1}]' '{jobs: [{input: a, dpeth: 1}]}' \
        '{queries: [{op: mvoe}]}'; do
        echo "$text" >job.yaml
        try "${validate[@]}" job.yaml
        exits 1
    done
}

run_tests
