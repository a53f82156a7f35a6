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
