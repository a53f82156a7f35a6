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

test_the_root_can_be_drawn() {
    plots 1 zorder --depth 0 --row 0 --col 0
    plots 1 move --tile 0/0/0 --dx 1
    plots 2 move --quadkey '' --depth 0 --dx 0
}

test_counts_have_a_legend() {
    lines quadkey 1 1 2 >t.csv
    plots 2 count t.csv
    has p.svg '2 rows' 'class="legend"'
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
