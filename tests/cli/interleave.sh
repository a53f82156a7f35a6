#!/usr/bin/env bash
# Z order in more dimensions: interleave and deinterleave.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

voxels='x,y,z 3,5,7 12,9,20 1,2,3'

# A row error from flags, which says these things.
rejects() {
    [ "$status" != 0 ] || fail "it was accepted"
    holds out
    says "$@"
}

test_flags_give_one_answer() {
    for coords in 100,200,50 '100 200 50' '100, 200, 50' 100.0,200,+50; do
        run interleave --coords "$coords"
        gives 5162080
    done
    run interleave --x 100 --y 200 --z 50
    gives 5162080
    run interleave --x 0 --y 0 --z 128
    gives $((1 << 23))
    run interleave --coords -3,2 --signed --depth 3
    gives 41
    run deinterleave --zorder 5162080
    gives '100 200 50'
    run deinterleave --zorder 41 --axes a,b --signed --depth 3
    gives '-3 2'
    run deinterleave --zorder 11 --axes col,row -o out.csv
    holds out.csv col,row 1,3
}

test_tables_are_read_by_their_axes() {
    table "$voxels" interleave
    gives x,y,z,zorder 3,5,7,431 12,9,20,18242 1,2,3,53
    table 'depth,row,col 3,-2,1 3,0,-4' interleave --axes col,row --depth 3 --signed
    gives depth,row,col,zorder 3,-2,1,25 3,0,-4,32
    run interleave --axes col,row --column depth=depth --signed --keep '' t.csv
    gives zorder 25 32
    table 'title Z,zoom,Y,X 7,1,5,3' interleave -q
    gives Z,zoom,Y,X,zorder 7,1,5,3,431
    table 'coords "3,5,7" "1,3"' interleave --keep ''
    gives zorder 431 11
    table 'zorder,depth 431,1 NA,1 -1,1' deinterleave -q --axes day,shop,item
    gives zorder,depth,day,shop,item 431,1,3,5,7 NA,1,,, -1,1,,,
}

test_a_table_with_no_header_needs_positions() {
    table '3,5,7' interleave --no-header
    refuses '--axes 1,2,3'
    run interleave --no-header --axes 1,2,3 t.csv
    gives 3,5,7,431
    table '431' deinterleave --no-header --column zorder=1
    gives 431,3,5,7
}

test_json_tables_are_read_and_written() {
    need_library yajl
    echo '{"a":3,"b":5,"c":7}' >t.jsonl
    run interleave --axes a,b,c --format jsonl t.jsonl
    gives '{"a":3,"b":5,"c":7,"zorder":"431"}'
    echo '{"coords":[3,5,7]}' >t.jsonl
    run interleave --keep '' --format jsonl t.jsonl 'then' deinterleave
    gives '{"x":3,"y":5,"z":7}'
}

test_the_advice_of_refusals_leads_to_the_key() {
    table "$voxels" zorder
    refuses 'use interleave'
    run interleave --keep '' t.csv
    gives zorder 431 18242 53
    job 'keep: [result]' 'queries: [{op: zorder, x: 3, y: 5, z: 7}]'
    says 'use interleave'
    job 'keep: [result]' 'queries: [{op: interleave, x: 3, y: 5, z: 7}]'
    gives result 431
    table 'x,y 5,9 300,41' zorder
    refuses 'interleave --axes x,y'
    run interleave t.csv
    refuses '--axes NAME,NAME'
    run interleave --axes x,y --keep '' t.csv
    gives zorder 147 68818
    run interleave --axes x,w t.csv
    refuses "no column 'w' for axes"
    table 'key 431' deinterleave
    refuses '--column zorder=NAME'
    run deinterleave --column zorder=key t.csv
    gives key,x,y,z 431,3,5,7
}

test_a_value_that_does_not_fit_names_its_axis_and_the_range() {
    table 'day,shop 7,8 -1,0 1,99999999999999999999 x,NA 1,NA 7,7' interleave --axes day,shop --depth 3
    exits 1
    holds out day,shop,zorder 7,8, -1,0, 1,99999999999999999999, x,NA, 1,NA, 7,7,63
    says "t.csv:2: axis 'shop': '8' is out of range; at depth 3 use 0 to 7, or raise depth" \
        "t.csv:3: axis 'day': '-1' is out of range; at depth 3 use 0 to 7, or set signed" \
        "t.csv:4: axis 'shop': '99999999999999999999' is out of range" \
        "t.csv:5: axis 'day': 'x' is not a number"
    lacks err t.csv:6
    table 'x,y,z 1,1,1 1,1,8' interleave --depth 3
    exits 1
    holds out x,y,z,zorder 1,1,1,7 1,1,8,
    run interleave --coords 0,0,$((1 << 42))
    rejects "axis 'z'" "0 to $(((1 << 42) - 1))"
    run interleave --coords 0,0,0,4 --signed --depth 3
    rejects 'axis 4' '-4 to 3'
    run interleave --coords -5,0 --signed --depth 3
    rejects "axis 'x'" '-4 to 3'
}

test_a_key_with_bits_past_its_axes_is_a_row_error() {
    table 'zorder 511 512 -2' deinterleave --depth 3
    exits 1
    holds out zorder,x,y,z 511,7,7,7 512,,, -2,,,
    says "t.csv:3: zorder '512' is out of range; for 3 axes at depth 3 use 0 to 511" t.csv:4
    run deinterleave --zorder 85070591730234615865843651857942052864 # 2^126
    rejects 'depth 42'
}

test_axes_and_depths_that_cannot_be_are_refused() {
    for axes in x x,x x,,y a,b,c,d,e,f,g,h,i; do
        table "$voxels" interleave --axes $axes
        refuses "axes '$axes'"
    done
    run interleave --axes x,y --column z=z t.csv
    refuses 'z has no use'
    run interleave --depth 43 t.csv
    refuses 'use 42 at most'
    run interleave --signed t.csv
    refuses signed --depth
    for coords in 1 1,,2 1,2,3,4,5,6,7,8,9; do
        run interleave --coords $coords
        rejects '2 to 8'
    done
    run interleave --coords-2 1
    refuses 'not an option'
}

test_lists_mix_points_of_any_size() {
    job 'keep: [result, status]' 'queries:' \
        '- {op: interleave, coords: [100, 200, 50], expect: 5162080}' \
        '- {op: interleave, coords: [1, 3], expect: 11}' \
        '- {op: interleave, coords: "1 1 1 1 1 1 1 1", depth: 1}' \
        '- {op: interleave, coords: [1, -2], depth: 3, signed: true}' \
        '- {op: interleave, coords: [1, 2], signed: true, expect: error}' \
        '- {op: interleave, coords: [1, 2, 3], depth: 43, expect: error}' \
        '- {op: deinterleave, zorder: 5162080, expect: [100, 200, 50]}' \
        '- {op: deinterleave, zorder: 25, axes: [a, b], depth: 3, signed: true, expect: [1, -2]}' \
        '- {op: deinterleave, zorder: 15, axes: [a, b, c, d], depth: 3, signed: false}'
    exits 0
    cut -d, -f1 out >results
    holds results result 5162080 11 255 25 '' '' '100 200 50' '1 -2' '1 1 1 1'
    run --check job.yaml
    exits 0
    sed -i 's/expect: 11/expect: 7/' job.yaml
    run --check job.yaml
    exits 1
    job 'queries: [{op: interleave, coords: 1,2,3}]'
    exits 1
    says 'in brackets'
    job 'op: interleave' 'axes: [z, y, x]' 'keep: [result]' 'queries: [{x: 7, y: 5, z: 3}]'
    gives result 431
}

test_a_sheet_has_coords_or_x_y_and_z() {
    lines op,coords,x,y,z,zorder,axes,depth,signed,expect \
        'interleave,"100,200,50",,,,,,,,5162080' 'interleave,1 -2,,,,,,3,true,25' \
        'interleave,,100,200,128,,,,,' 'deinterleave,,,,,431,,,,3 5 7' \
        'deinterleave,,,,,25,"a,b",3,true,1 -2' >sheet.csv
    run sheet.csv --keep result,status
    gives result,status 5162080,ok 25,ok 13403200,ok '3 5 7,ok' '1 -2,ok'
    run --check sheet.csv
    exits 0
}

test_steps_pass_on_columns_and_no_cell() {
    run interleave --coords 100,200,50 'then' deinterleave
    gives '100 200 50'
    run zorder --depth 2 --row 3 --col 1 'then' deinterleave --axes col,row 'then' interleave --axes row,col
    gives 7
    table 'x,y,z 3,5,7 1,NA,1' -q interleave 'then' deinterleave
    gives x,y,z,zorder,new_x,new_y,new_z 3,5,7,431,3,5,7 1,NA,1,,,,
    run interleave t.csv 'then' parent
    refuses 'interleave gives none'
    run deinterleave --zorder 431 'then' parent
    refuses 'deinterleave gives none'
    job 'op: deinterleave' 'keep: [result]' 'then: [{op: interleave}]' \
        'queries: [{zorder: 431}, {zorder: 11, axes: [a, b]}]'
    gives result 431 11
}

test_every_number_of_axes_and_every_depth_agrees_with_big_integers() {
    need python3
    python3 "$SOURCE_DIR/tests/support/interleaved.py"
    for kernel in $(kernels); do
        while read -r file axes arguments; do
            # shellcheck disable=SC2086 # the arguments are words
            quadbatch --kernel "$kernel" interleave --axes "$axes" $arguments --keep '' "$file" >got
            same got "$file.keys"
            # shellcheck disable=SC2086
            quadbatch --kernel "$kernel" deinterleave --axes "$axes" $arguments --keep '' "$file" \
                --column zorder=key --no-output-header >got
            same got "$file.points"
        done <runs
    done
}

# The two keys are 2^127 + 1 and 2^127, which are one double.
test_the_manuals_recipe_for_duckdb_sorts_long_keys() {
    need duckdb
    table 'x,y 1,9223372036854775808 0,9223372036854775808 1,1' interleave --axes x,y -o keyed.csv
    grep '^duckdb ' "$SOURCE_DIR/docs/z-order-keys.md" | sh | cut -d, -f1 >sorted
    holds sorted x 1 0 1
}

test_generated_cases_are_right_and_pass_a_check() {
    need python3
    for axes in x,y,z a,b a,b,c,d,e a,b,c,d,e,f,g,h; do
        quadbatch generate interleave --axes $axes --count 300 -o cases.csv
        python3 -c 'import sys
for _, *point, key in (map(int, line.split(",")) for line in sys.stdin):
    assert key == sum((x >> i & 1) << i * len(point) + n for n, x in enumerate(point) for i in range(64))
' < <(tail -n +2 cases.csv)
        for format in csv yaml jsonl; do
            [ $format != jsonl ] || built_with yajl || continue
            quadbatch generate interleave --axes $axes --count 300 -o cases.$format
            arguments=(interleave --axes "$axes")
            [ $format != yaml ] || arguments=()
            run "${arguments[@]}" --check --strict cases.$format
            exits 0
            cat out err >said
            has said 300
        done
    done
}

test_generated_keys_fill_the_depths_around_each_common_width() {
    quadbatch generate interleave | cut -d, -f5 >keys
    for depth in 10 11 17 18 21; do
        grep -qx $(((1 << 3 * depth) - 1)) keys || fail "no key fills depth $depth"
    done
    has keys 73786976294838206463 85070591730234615865843651857942052863 # 2^66 - 1, 2^126 - 1
}

test_generate_refuses_what_interleave_cannot_have() {
    run generate interleave --depth 1-43
    refuses '--depth 1-42'
    run generate interleave --format judge
    refuses csv
    run generate interleave --axes id,x
    refuses "'id'"
    run generate zorder --axes x,y
    refuses --axes
}

# The keys are 2^63 - 1, with every bit set, and 2^62, the top bit of the third axis.
test_generated_cases_start_at_the_largest_key() {
    run generate interleave --depth 21 --count 2 --quiet
    gives id,x,y,z,expect 1,2097151,2097151,2097151,9223372036854775807 2,0,0,1048576,4611686018427387904
}

run_tests
