#!/usr/bin/env bash
# The SVG of a job's cells.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# plots CELLS ARGUMENT...
plots() {
    need xmllint
    run "${@:2}" --plot p.svg
    exits 0
    xmllint --noout p.svg
    equal "$(grep -o '<rect' p.svg | wc -l)" "$1"
    lacks p.svg 'href="http'
    lacks p.svg '<script'
}

test_each_cell_is_a_rect_with_a_tooltip() {
    plots $((1 + 16)) children --quadkey 1 --to-depth 3
    has p.svg '<title>123'
    plots 100 cover --west 9.53 --south 46.37 --east 17.16 --north 49.02 --depth 12 --compact
    plots 2 cover --west 175 --south 5 --east -175 --north 10 --depth 2
    plots 4 ranges --depth 2 --row-min 1 --col-min 1 --row-max 2 --col-max 2
}

test_moves_are_arrows_and_off_grid_ones_are_marked() {
    lines quadrant,dx,dy 341,2,1 111,1,0 >t.csv
    plots 3 move t.csv
    has p.svg marker-end 'off the grid'
}

# says_in_plot TEXT...: each is the whole of a piece of text.
says_in_plot() {
    for text in "$@"; do
        has p.svg ">$text</text>"
    done
}

test_the_manuals_pictures_are_what_the_program_draws() {
    run move --quadrant 341 --dx 2 --dy 1 --plot move.svg
    same move.svg "$SOURCE_DIR/docs/move.svg"
    run zorder --depth 2 --row 3 --col 1 --plot zorder.svg
    same zorder.svg "$SOURCE_DIR/docs/zorder.svg"
}

test_a_move_names_the_quadrants_on_the_way_down() {
    plots 2 move --quadrant 341 --dx 2 --dy 1
    says_in_plot '341 → 424' 31 32 33 342 343 344 41 43 44 421 422 423
    lacks p.svg '>11<'
    # The middle lines are the heaviest, and a grid of 8 has two more between them and each edge.
    has p.svg '"level1" d="M224.00 ' '"level2" d="M144.00 ' '"level2" d="M304.00 ' '"grid" d="M104.00 '
    plots 2 move --quadkey 231 --dx 2 --dy 1
    says_in_plot '231 → 303' 20 21 22 230 232 233
}

test_a_move_off_the_smallest_grid_shows_that_grid() {
    plots 1 move --quadrant 1 --dx 1
    says_in_plot '1 → off the grid' '1 right, at depth 1, a grid of 2 × 2' 2 3 4
}

test_a_lookup_is_spelt_out_in_base_4() {
    plots 1 zorder --depth 2 --row 3 --col 1
    says_in_plot 'row 3, column 1 → 11' '2 × 4' '3 × 1' 0 15
}

test_a_deep_query_shows_where_it_lies_in_the_whole_grid() {
    plots 1 zorder --depth 15 --row 24576 --col 8192
    # 24,576 and 8,192 interleave to 0b1011 << 26, which starts a block of 64.
    says_in_plot 'row 24576, column 8192 → 738197504' '25.0% across, 75.0% down' …504 …567
    plots 1 convert --to hilbert --depth 64 --row 18446744073709551615 --col 0
    says_in_plot '0.0% across, 100.0% down'
    plots 2 move --quadrant "4$(repeat 49 2)" --dx -1
    says_in_plot '50.0% across, 50.0% down' …222 …111
}

# legible FILE...
legible() {
    need python3
    python3 -B "$SOURCE_DIR/tests/support/check_labels.py" "$@"
}

# The digits that the panels pick, in order.
chosen_digits() {
    sed -n 's/^<text class="chosen".*>\(.\)<.*/\1/p' p.svg | tr -d '\n'
}

test_a_move_of_any_depth_has_its_digits_and_both_its_names() {
    for depth in 1 2 3 4 5 6 7 16 17 33 53 64; do
        west=3$(repeat $((depth - 1)) 1) east=4$(repeat $((depth - 1)) 2)
        first=2$(repeat $((depth - 1)) 2) last=1$(repeat $((depth - 1)) 1)
        far=$(python3 -c "print(2 ** $depth - 1)")
        for move in "$west $east --dx 1" "$first $last --dx $far" "$last $first --dx 1 --wrap"; do
            read -r from to flags <<<"$move"
            # shellcheck disable=SC2086
            plots 2 move --quadrant "$from" $flags
            equal "$(chosen_digits)" "$from$to"
            equal "$(grep -cE "class=\"dark\".*(${from: -3}|${to: -3})<" p.svg)" 2
            mv p.svg "$depth-$from.svg"
        done
        plots 1 move --quadrant "$east" --dx 1 --dy "$far"
        equal "$(chosen_digits)" "$east"
        mv p.svg "$depth-off.svg"
    done
    legible ./*.svg
}

test_a_move_in_any_notation_has_the_digits_of_its_quadkeys() {
    for to in quadkey grid zorder tile tms hilbert pmtiles quadbin xyz point; do
        plots 2 move --quadkey "$(repeat 22 1)231" --dx 2 --dy 1 --to $to
        [ $to = point ] || equal "$(grep -c 'class="dark"' p.svg)" 2
        equal "$(chosen_digits)" "$(repeat 22 1)231$(repeat 22 1)303"
        legible p.svg
    done
}

test_a_lookup_of_any_depth_has_its_digits() {
    for depth in 1 4 5 6 7 32 64; do
        plots 1 zorder --quadkey "2$(repeat $((depth - 1)) 1)"
        equal "$(chosen_digits)" "2$(repeat $((depth - 1)) 1)"
        says_in_plot "These add up to $(python3 -c "print(int('2' + '1' * ($depth - 1), 4))")."
        legible p.svg
    done
    # Hilbert's curve ends in the north-east corner.
    plots 1 convert --depth 9 --row 0 --col 511 --to hilbert
    equal "$(chosen_digits)" 333333333
}

test_an_offset_is_drawn_in_the_notation_that_it_was_given() {
    plots 2 offset --quadrant 341 --target 424
    says_in_plot '341 → 424'
}

test_a_move_shows_its_sums() {
    plots 2 move --quadrant 341 --dx 2 --dy 1
    says_in_plot 'row 6 - 1 = 5; column 3 + 2 = 5'
    plots 1 move --quadrant 341 --dx -4 --dy -2
    says_in_plot 'row 6 + 2 is past the last, 7; column 3 - 4 is before 0'
}

test_a_move_that_wraps_goes_the_way_that_it_was_asked() {
    plots 2 move --quadrant 414 --dx 2 --wrap
    says_in_plot 'row 5; column 7 + 2 wraps round to 1'
    equal "$(awk -F'"' '/^<line/ { print ($8 > $4 ? "east" : "west") }' p.svg | xargs)" 'east east'
    plots 2 move --tile 10/1023/5 --dx 2 --wrap
    equal "$(grep -c '<line' p.svg) $(grep -c 'class="here"' p.svg)" '1 2'
    says_in_plot 1022 0 2
}

test_a_move_off_a_deep_grid_is_shown_to_the_edge() {
    plots 1 move --tile 10/1000/5 --dx 30
    says_in_plot 1000 1020
}

test_moves_and_lookups_together_keep_their_own_names() {
    lines '- {op: move, quadrant: 341, dx: 2, dy: 1}' '- {op: zorder, depth: 2, row: 3, col: 1}' \
        '- {op: zorder, depth: 30, row: 0, col: 65536}' >job.yaml
    plots 4 job.yaml
    says_in_plot 341 424 11 4294967296
    lacks p.svg '>34<'
    legible p.svg
}

test_steps_draw_the_last_or_the_move_that_left_the_grid() {
    plots 1 move --quadrant 341 --dx 2 --dy 1 'then' zorder
    says_in_plot 'row 5, column 5 → 51'
    plots 1 move --quadrant 111 --dx 1 'then' zorder
    says_in_plot '111 → off the grid'
}

test_long_names_and_large_values_are_shortened() {
    plots 17 children --quadkey "$(repeat 40 1)" --to-depth 42
    says_in_plot …100 …133
    lines quadkey,v 0000,12345678901 3333,-7654321 1111,999 >t.csv
    plots 3 count t.csv --sum v --color v_sum
    says_in_plot 12.3G -7.65M 999
    legible p.svg
}

test_the_root_can_be_drawn() {
    plots 1 zorder --depth 0 --row 0 --col 0
    plots 1 move --tile 0/0/0 --dx 1
    plots 2 move --quadkey '' --depth 0 --dx 0
}

test_counts_have_a_legend() {
    lines quadkey 1 1 2 >t.csv
    plots 2 count t.csv
    has p.svg '2 rows' 'class="legend"' 'count: 3 rows in 2 cells'
}

test_only_skewed_counts_get_a_log_scale() {
    { lines quadkey 0 1 1 && yes 2 | head -n 4; } >t.csv
    plots 3 count t.csv
    says_in_plot 'rows in a cell' 3
    yes 3 | head -n 2500 >>t.csv
    plots 4 count t.csv
    says_in_plot 'rows in a cell (log scale)' 1 10 100 2,500
}

# fill_of KEY
fill_of() {
    sed -nE "s/^<rect .* fill=\"(#[0-9a-f]+)\"><title>$1:.*/\1/p" p.svg
}

lowest='#f0c81e' highest='#440154' grey='#b0b0b0'

test_color_picks_one_of_a_counts_columns() {
    lines quadkey,t,w 0,1,9 0,7.5,1 1,3,0.5 2,NA,1 >t.csv
    plots 3 count t.csv --min t --max t --color t_max
    equal "$(fill_of 0) $(fill_of 1) $(fill_of 2)" "$highest $lowest $grey"
    has p.svg '<title>0: 2 rows, t_max 7.5<' '<title>2: 1 row, t_max empty<'
    says_in_plot t_max 'no value'
    plots 3 count t.csv --min t --max t --color T_MIN --weight w
    equal "$(fill_of 0) $(fill_of 1)" "$lowest $highest"
    has p.svg '<title>1: count 0.5, t_min 3<'
    plots 3 count t.csv --max t --color count --weight w
    equal "$(fill_of 0) $(fill_of 1)" "$highest $lowest"
    lacks p.svg 'no value'
}

test_an_unknown_color_is_refused_before_any_row() {
    lines quadkey,mag 0,1 9,1 >t.csv
    run count t.csv --max mag --color mag_mx --plot p.svg -o o.csv
    refuses "color has 'mag_mx'" "did you mean 'mag_max'?"
    lacks err t.csv:3
    run count t.csv --color mag --plot p.svg
    refuses '--max mag gives mag_max'
    run count t.csv --max mag --color mag_max
    refuses 'add --plot'
    only_files t.csv
}

test_values_on_both_sides_of_0_get_two_hues() {
    lines quadkey,t 0,-20 1,0 2,20 >t.csv
    plots 3 count t.csv --sum t --color t_sum
    equal "$(fill_of 0) $(fill_of 1) $(fill_of 2)" '#2850a0 #f5e8aa #aa1428'
    says_in_plot -10 10
    lines quadkey,t 0,-0.5 1,4 2,7 >t.csv
    plots 3 count t.csv --sum t --color t_sum
    equal "$(fill_of 0) $(fill_of 2)" "$lowest $highest"
}

test_any_values_make_a_legend() {
    for values in 'NA NA NA' '0 0 0' '-1e308 1 1.7e308' '1e-300 1e-200 1e300' '-5000 -2 -1' \
        '0 1e-320 2e-320' '1 1 1.00000000000001'; do
        # shellcheck disable=SC2086
        { echo 'quadkey,<b>' && printf '0,%s\n1,%s\n2,%s\n' $values; } >t.csv
        plots 3 count t.csv --mean '<b>' --color '<b>_mean'
        has p.svg '>&lt;b&gt;_mean'
        ! grep -wE 'nan|inf' p.svg || fail "$values"
    done
}

test_cells_under_a_pixel_are_drawn_as_ancestors_with_their_own_mean() {
    { echo quadkey,v && quadbatch children --quadkey 1202000 --to-depth 11 | awk '{ print $1 "," (NR % 16 ? 10 : 100) }' &&
        lines 00000000000,10 33333333333,10 33333333333,NA 33333333333,NA 33333333332,40; } >t.csv
    # The world is 800 pixels wide, so depth 9 is the last whose cells fill one.
    plots $((16 + 2)) count t.csv --mean v --color v_mean
    has p.svg '<title>120200000: 16 rows, v_mean 15.625<' '<title>333333333: 4 rows, v_mean 25<' 'are ancestors'
    equal "$(wc -l <out)" $((1 + 256 + 3))
    plots $((16 + 2)) count t.csv --max v --color v_max
    has p.svg '<title>120200000: 16 rows, v_max 100<'
    lines quadkey,v,w 00000000000,1,1 33333333333,10,3 33333333333,NA,50 33333333332,50,1 >t.csv
    plots 2 count t.csv --mean v --color v_mean --weight w
    has p.svg '<title>333333333: count 54, v_mean 20<'
}

test_a_high_value_is_not_drawn_over_its_neighbours() {
    lines quadkey,v 000000000,1 333333330,100 333333331,1 333333332,1 >t.csv
    plots 4 count t.csv --max v --color v_max
    equal "$(grep -o '<title>[0-9]*' p.svg | cut -c 8- | xargs)" '000000000 333333330 333333331 333333332'
}

test_an_ancestor_has_the_values_of_its_cells() {
    awk -v OFS=, 'BEGIN { print "depth,row,col,v"; for (i = 0; i < 66000; i++) print 9, int(i / 300), i % 300, i }' >t.csv
    echo 9,0,0,4 >>t.csv
    # The first ancestor holds 0 and 4 in one cell, and 1, 300 and 301.
    for pair in sum:606 mean:121.2 min:0 max:301; do
        plots 16500 count t.csv --to quadkey "--${pair%:*}" v --color "v_${pair%:*}"
        has p.svg "<title>00000000: 5 rows, v_${pair%:*} ${pair#*:}<"
    done
    run count t.csv --to quadkey --to-depth 7-9 --plot p.svg
    has p.svg '<title>00000000: 5 rows<' '<title>0000000: 17 rows<'
}

test_a_plot_that_is_named_as_another_picture_is_refused() {
    for pair in p.png:png P.PDF:pdf p.jpg:png; do
        run move --quadrant 1 --dx -1 --plot "${pair%:*}"
        refuses "always SVG, so '${pair%:*}'" "rsvg-convert -f ${pair#*:} "
    done
    only_files
    for name in p.svg png .png.svg p; do
        run move --quadrant 1 --dx -1 --plot $name
        gives 2
    done
}

test_a_plot_is_compressed_as_its_name_says() {
    need_library isal
    for name in p.svg p.svg.gz p.svgz; do
        run move --quadrant 1 --dx -1 --plot $name
        gives 2
    done
    gzip -dc <p.svg.gz | same - p.svg
    gzip -dc <p.svgz | same - p.svg
    run move --quadrant 1 --dx -1 --plot p.png.gz
    says 'always SVG'
}

test_axes_are_in_degrees_if_the_input_or_output_is() {
    lines quadkey 120 123 >t.csv
    plots 2 count t.csv
    lacks p.svg °
    for to in quadkey,wkt bounds point; do
        plots 2 count t.csv --to $to
        says_in_plot 30°E 60°N
    done
    plots 2 count t.csv --format geojson
    says_in_plot 30°E
    plots 1 zorder --lon 1 --lat 1 --depth 2
    says_in_plot 30°E
}

test_cells_on_both_sides_of_the_180th_meridian_are_drawn_together() {
    lines lon,lat 179,-17 -179,-17 >t.csv
    plots 2 count t.csv --depth 10
    says_in_plot 179.0°E 179.0°W
}

# width_of KEY: of its cell, in whole pixels.
width_of() {
    sed -nE "s/^<rect .* width=\"([0-9]+)[^>]*><title>$1[:<].*/\1/p" p.svg
}

test_a_few_shallow_cells_do_not_hide_the_rest() {
    lines quadkey 1 2 1202102{0,1,2,3}{0,3} >t.csv
    for op in convert count; do
        plots 9 $op t.csv
        [ "$(width_of 120210200)" -gt 150 ] || fail "a deep cell is $(width_of 120210200) wide"
        has p.svg 'the view leaves out 1 far larger cell'
        equal "$(grep '"holder"' p.svg | grep -o '<title>[0-9]*')" '<title>1'
    done
    lines quadkey 120210 12021130 12021131 >t.csv
    plots 3 convert t.csv
    lacks p.svg 'leaves out'
}

# corners_of ID: the points of the first path in a group of shapes, as "x y" lines.
corners_of() {
    grep -A1 "<g id=\"$1\"" p.svg | sed -nE 's/^<path.* d="M([^"Mz]*).*/\1/p' | xargs -r -n 2
}

test_an_edge_curves_as_the_map_stretches() {
    run cover --shape 'LINESTRING(0 -80, 160 80)' --depth 3 --plot p.svg
    # Each corner, and each place half way to the next, is within about half a pixel of
    # y = asinh(tan(lat)).
    corners_of shapes | awk '
        function height(lat) { lat *= atan2(1, 1) / 45; return log((1 + sin(lat)) / cos(lat)) }
        { x[NR] = $1; y[NR] = $2 }
        END {
            for (i = 2; i <= 2 * NR; i++) {
                a = int(i / 2); b = i - a
                lat = -80 + 160 * ((x[a] + x[b]) / 2 - x[1]) / (x[NR] - x[1])
                off = y[1] + (y[NR] - y[1]) * (height(lat) / height(80) + 1) / 2 - (y[a] + y[b]) / 2
                # Measured square to the line, which is steep at its ends.
                dx = x[b] - x[a]; dy = y[b] - y[a]
                bad += (a == b ? off ^ 2 / 4 : (off * dx) ^ 2 / (dx ^ 2 + dy ^ 2)) > 0.25
            }
            exit NR < 10 || bad
        }' || fail "the line does not follow the curve"
}

test_a_shape_lies_on_its_cells() {
    for tile in 3/7/2 17/70406/42987 32/4000000000/3000000000; do
        plots 1 cover --shape "$(quadbatch convert --tile $tile --to wkt)" --depth "${tile%%/*}"
        awk -F'"' '/^<rect/ { print $2, $4 + $8, $2 + $6, $4 + $8, $2 + $6, $4, $2, $4, $2, $4 + $8 }' p.svg |
            xargs -n 2 | paste - <(corners_of shapes) |
            awk 'NF != 4 || ($1 - $3) ^ 2 + ($2 - $4) ^ 2 > 0.1 { bad++ } END { exit bad || NR != 5 }' ||
            fail "the shape of $tile is not on its cell"
    done
}

test_a_shape_of_many_points_makes_a_small_file() {
    awk 'BEGIN { printf "POLYGON(("
        for (i = 0; i < 100000; i++) printf "%.6f %.6f,", 20 * cos(i / 15915.5), 20 * sin(i / 15915.5)
        print "20 0))" }' >circle.wkt
    for how in circle.wkt '--region circle.wkt' '--shape=POINT(19.9\ 1) --outline circle.wkt'; do
        xargs quadbatch cover --depth 2 --plot p.svg <<<"$how" >out
        [ "$(wc -c <p.svg)" -lt 10000 ] || fail "$how takes $(wc -c <p.svg) bytes"
        [ "$({ corners_of shapes; corners_of region; corners_of outline; } | wc -l)" -gt 10 ] || fail "$how is not round"
    done
}

test_a_track_that_wanders_in_one_place_makes_a_small_file() {
    awk 'BEGIN { printf "LINESTRING(0 0"
        for (i = 0; i < 50000; i++) printf ",%.4f %.4f", 40 + cos(i) / 20, 40 + sin(i * 1.3) / 20
        print ")" }' >track.wkt
    plots 2 cover track.wkt --depth 2
    [ "$(wc -c <p.svg)" -lt 50000 ] || fail "it takes $(wc -c <p.svg) bytes"
}

test_shapes_past_the_limit_are_counted() {
    awk 'BEGIN { print "wkt"; for (i = 0; i < 63000; i++) print "\"POLYGON((1 1,2 1,2 2,1 1))\"" }' >t.csv
    plots 1 cover t.csv --depth 3
    has p.svg 'the first 62,500 of 63,000'
}

test_an_outline_is_cut_to_the_view_and_does_not_move_it() {
    echo 'POLYGON((-170 -85, 0 0, 170 85, 170 -85, 0 -85, -170 -85))' >land.wkt
    plots 1 convert --lon 0 --lat 0 --depth 30
    grep '<rect' p.svg >alone
    plots 1 convert --lon 0 --lat 0 --depth 30 --outline land.wkt
    grep '<rect' p.svg | same - alone
    corners_of outline | awk '$1 < 0 || $1 > 900 || $2 < 0 || $2 > 900 { exit 1 } END { exit NR < 3 }' ||
        fail "the outline is not near the frame"
    plots 1 convert --quadkey 120 --outline land.wkt
    says_in_plot 20°E
    plots 1 convert --quadkey "$(repeat 60 1)" --outline land.wkt
    run convert --quadkey 120 --outline absent.wkt --plot p.svg
    refuses absent.wkt
}

test_a_shape_over_the_180th_meridian_is_in_one_piece() {
    plots 2 cover --shape 'LINESTRING(178 -17, -178 -17)' --wrap --depth 7
    equal "$(corners_of shapes | wc -l)" 2
    equal "$(grep -A1 '<g id="shapes"' p.svg | grep -o M | wc -l)" 1
    says_in_plot 178°E 178°W
}

test_each_use_of_a_region_has_a_picture() {
    lines tile 4/8/5 5/18/10 >region.csv
    lines lon,lat 10,50 11,50 -60,0 >t.csv
    plots 2 filter t.csv --region region.csv
    has p.svg 'filter: 2 points' '<title>10.000000, 50.000000<' 'href="#region"'
    plots 1 filter t.csv --region region.csv --invert
    plots 2 locate t.csv --region region.csv
    plots 2 filter t.csv --west 0 --south 40 --east 30 --north 55
    plots 1 filter region.csv --west 1 --south 45 --east 2 --north 46
    plots 5 cover --region region.csv --depth 5
    plots 1 enclose --region region.csv --depth 5
    plots 0 size --region region.csv --depth 5-7
    has p.svg 'counted, not drawn' 'href="#region"'
    plots 0 size --west 1 --south 45 --east 2 --north 46 --depth 9
    has p.svg 'class="box"'
    plots 0 size --row-min 100 --row-max 103 --col-min 200 --col-max 203 --depth 8
    says_in_plot 101 202
}

test_a_range_of_depths_fills_only_its_deepest_cells() {
    plots $((1 + 4 + 16)) children --quadkey 1 --to-depth 2-3
    equal "$(grep -c '"holder"' p.svg)" 4
}

test_expand_draws_its_results_and_dissolve_its_compact_cells() {
    lines quadkey 120 >t.csv
    plots 9 expand t.csv --to-depth 3 --radius 1
    need_library geos
    lines quadkey 120 121 122 123 130 >t.csv
    plots 2 dissolve t.csv
    has p.svg '<title>12<' '<title>130<' °E
}

test_a_job_with_no_cells_still_gets_a_plot() {
    lines quadkey >t.csv
    plots 0 convert t.csv
}

test_users_text_is_escaped() {
    lines 'name: "<script>&\x01"' 'queries: [{id: "</title><script>", op: move, quadkey: 0, dx: 1}]' >job.yaml
    plots 2 job.yaml
    has p.svg '&lt;script&gt;&amp;'
}

test_past_65536_cells_ancestors_are_drawn() {
    square=(--row-min 0 --col-min 0 --row-max 255 --col-max 255 --depth 20)
    plots 65536 cover "${square[@]}"
    lacks p.svg ancestor
    plots $((128 * 129)) cover "${square[@]}" --col-max 256
    has p.svg ancestor
}

test_a_plot_of_millions_of_cells_takes_32_mib() {
    peaks_below 32 children --quadkey 1 --to-depth 12 --plot p.svg
}

run_tests
