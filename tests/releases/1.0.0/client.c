/* Calls every function of the 1.0.0 header, and prints the sizes and values that it fixes. */
#include <quadbatch.h>

#include <inttypes.h>
#include <stdio.h>

#define SHOW(value) printf("%s = %" PRIu64 "\n", #value, (uint64_t)(value))
#define SHOW_CELL(call) (SHOW(call), show_cell(cell))

static void show_cell(qb_cell cell)
{
    printf("  %d/%" PRIu64 "/%" PRIu64 "\n", cell.depth, cell.col, cell.row);
}

static void show_layout(void)
{
    printf("sizes %zu %zu %zu %zu %zu %zu %zu %zu %zu %zu\n", sizeof(qb_cell), sizeof(qb_index),
           sizeof(qb_offset), sizeof(qb_bounds), sizeof(qb_box), sizeof(qb_children),
           sizeof(qb_neighbors), sizeof(qb_walk), sizeof(qb_cover), sizeof(qb_ranges));
    printf("statuses %d %d %d %d %d\n", QB_OK, QB_OFF_GRID, QB_BAD_DEPTH, QB_OUT_OF_RANGE,
           QB_MALFORMED);
    printf("limits %d %d %d %d %d\n", QB_MAX_DEPTH, QB_MAX_DEGREES_DEPTH, QB_MAX_PMTILES_DEPTH,
           QB_MAX_QUADBIN_DEPTH, QB_DIGITS_SIZE);
}

static void show_cells(qb_cell start)
{
    const qb_offset one = {1, false}, seven = {7, false};
    qb_cell cell = start;
    qb_index index = {0, 0};
    uint64_t id = 0;
    char digits[QB_DIGITS_SIZE];
    SHOW_CELL(qb_cell_move(start, one, one, &cell));
    SHOW_CELL(qb_cell_move(start, seven, one, &cell));
    SHOW_CELL(qb_cell_move_wrapped(start, seven, one, &cell));
    SHOW_CELL(qb_cell_parent(start, 1, &cell));
    SHOW(qb_cell_to_quadrant(start, digits));
    puts(digits);
    SHOW_CELL(qb_cell_from_quadrant(digits, 3, &cell));
    SHOW(qb_cell_to_quadkey(start, digits));
    puts(digits);
    SHOW_CELL(qb_cell_from_quadkey(digits, 2, &cell));
    SHOW(qb_cell_to_zorder(start, &index));
    SHOW(index.low);
    SHOW_CELL(qb_cell_from_zorder(index, 4, &cell));
    SHOW(qb_cell_to_hilbert(start, &index));
    SHOW(index.low);
    SHOW_CELL(qb_cell_from_hilbert(index, 3, &cell));
    SHOW(qb_cell_to_pmtiles(start, &id));
    SHOW(id);
    SHOW_CELL(qb_cell_from_pmtiles(id, &cell));
    SHOW(qb_cell_to_quadbin(start, &id));
    SHOW(id);
    SHOW_CELL(qb_cell_from_quadbin(id, &cell));
}

static void show_degrees(qb_cell start)
{
    double lon = 0, lat = 0;
    qb_cell cell = start;
    qb_bounds bounds = {0, 0, 0, 0};
    qb_box box = {0, 0, 0, 0, 0};
    SHOW(qb_cell_to_point(start, &lon, &lat));
    SHOW_CELL(qb_cell_from_point(lon, lat, 5, &cell));
    SHOW(qb_cell_to_bounds(start, &bounds));
    printf("%.9f %.9f %.9f %.9f\n", bounds.west, bounds.south, bounds.east, bounds.north);
    SHOW(qb_box_from_bounds(bounds, 4, &box));
    show_cell((qb_cell){box.row_max, box.col_max, box.depth});
}

static void show_iterators(qb_cell start)
{
    const qb_box box = {1, 0, 2, 2, 2};
    qb_children children = {0};
    qb_neighbors neighbors = {0};
    qb_cover cover = {0};
    qb_ranges ranges = {0};
    qb_cell cell;
    qb_offset dx, dy;
    qb_index first, last;
    SHOW(qb_children_begin(&children, start, 4));
    while (qb_children_next(&children, &cell))
        show_cell(cell);
    SHOW(qb_neighbors_begin(&neighbors, start, 1, false));
    while (qb_neighbors_next(&neighbors, &cell, &dx, &dy))
        show_cell(cell);
    SHOW(qb_cover_begin(&cover, box, true));
    while (qb_cover_next(&cover, &cell))
        show_cell(cell);
    SHOW(qb_ranges_begin(&ranges, box, 3));
    while (qb_ranges_next(&ranges, &first, &last))
        printf("  %" PRIu64 "-%" PRIu64 "\n", first.low, last.low);
    SHOW(children.total + neighbors.total + cover.total + ranges.total);
}

int main(void)
{
    const qb_cell start = {6, 3, 3};
    show_layout();
    show_cells(start);
    show_degrees(start);
    show_iterators(start);
    return 0;
}
