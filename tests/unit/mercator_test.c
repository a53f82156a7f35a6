/* Degrees to cells and back, at the very edges. */
#include "kernel/cell_degrees.h"
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "support/twins.h"

#include <math.h>

static qb_cell cell_of(double lon, double lat, unsigned depth)
{
    qb_cell cell;
    CHECK_OK(qb_cell_from_point(lon, lat, depth, &cell));
    return cell;
}

static void for_map_cells(void (*check)(qb_cell, qb_bounds))
{
    random_state random = 2;
    for (unsigned depth = 0; depth <= QB_MAX_DEGREES_DEPTH; depth++) {
        const uint64_t last = (uint64_t)side_of(depth) - 1, middle = (last + 1) / 2;
        for (unsigned i = 0; i < 500; i++) {
            const uint64_t fixed[] = {0, last, middle, last - middle};
            const qb_cell cell = i < COUNT_OF(fixed) ? (qb_cell){fixed[i], fixed[i], (uint8_t)depth}
                                                     : random_cell(&random, depth);
            qb_bounds bounds;
            CHECK_OK(qb_cell_to_bounds(cell, &bounds));
            check(cell, bounds);
        }
    }
}

static void check_formulas(qb_cell cell, qb_bounds bounds)
{
    const double row = (double)cell.row, col = (double)cell.col;
    double lon, lat;
    CHECK_DOUBLE(bounds.west, reference_longitude(col, cell.depth));
    CHECK_DOUBLE(bounds.east, reference_longitude(col + 1, cell.depth));
    CHECK_DOUBLE(bounds.north, reference_latitude(row, cell.depth));
    CHECK_DOUBLE(bounds.south, reference_latitude(row + 1, cell.depth));
    CHECK_OK(qb_cell_to_point(cell, &lon, &lat));
    CHECK_DOUBLE(lon, reference_longitude(col + 0.5, cell.depth));
    CHECK_DOUBLE(lat, reference_latitude(row + 0.5, cell.depth));
    CHECK_CELL(cell_of(lon, lat, cell.depth), cell);
}

static void check_corner(qb_cell cell, qb_bounds bounds)
{
    CHECK_CELL(cell_of(bounds.west, bounds.north, cell.depth), cell);
    if (cell.col > 0)
        CHECK_EQUAL(cell_of(nextafter(bounds.west, -999), 0, cell.depth).col, cell.col - 1);
    if (cell.row > 0)
        CHECK_EQUAL(cell_of(0, nextafter(bounds.north, 999), cell.depth).row, cell.row - 1);
}

static void check_box(qb_bounds bounds, qb_box wanted)
{
    qb_box box;
    CHECK_OK(qb_box_from_bounds(bounds, wanted.depth, &box));
    CHECK_CELL(((qb_cell){box.row_min, box.col_min, box.depth}),
               ((qb_cell){wanted.row_min, wanted.col_min, wanted.depth}));
    CHECK_EQUAL(box.row_max, wanted.row_max);
    CHECK_EQUAL(box.col_max, wanted.col_max);
}

static void check_own_box(qb_cell cell, qb_bounds bounds)
{
    qb_box box = {cell.row, cell.col, cell.row, cell.col, cell.depth};
    check_box(bounds, box);
    check_box((qb_bounds){bounds.west, bounds.north, bounds.west, bounds.north}, box);
    if (bounds.east < 180 && cell.row + 1 < side_of(cell.depth)) {
        bounds.east = nextafter(bounds.east, 999);
        bounds.south = nextafter(bounds.south, -999);
        box.row_max++;
        box.col_max++;
        check_box(bounds, box);
    }
}

static void edges_and_centres_follow_the_formulas(void)
{
    for_map_cells(check_formulas);
}

static void a_corner_maps_back_and_the_next_double_does_not(void)
{
    for_map_cells(check_corner);
}

static void a_cells_bounds_cover_it_alone(void)
{
    for_map_cells(check_own_box);
}

static void points_land_where_bisection_puts_them(void)
{
    random_state random = 3;
    for (unsigned i = 0; i < 20000; i++) {
        const double lon = random_between(&random, -180, 180),
                     lat = random_between(&random, -90, 90);
        CHECK_CELL(cell_of(lon, lat, i % 33), reference_cell_of_point(lon, lat, i % 33));
    }
}

static void the_poles_and_the_meridian_are_in_the_edge_cells(void)
{
    CHECK_CELL(cell_of(180, -90, 4), ((qb_cell){15, 15, 4}));
    CHECK_CELL(cell_of(-180, 90, 32), ((qb_cell){0, 0, 32}));
    check_box((qb_bounds){-180, -90, 180, 90}, (qb_box){0, 0, 7, 7, 3});
    check_box((qb_bounds){175, 5, -175, 10}, (qb_box){1, 3, 1, 0, 2});
}

static void places_off_the_globe_are_refused(void)
{
    const double points[][2] = {{180.001, 0}, {-181, 0}, {0, 90.001}, {NAN, 0}, {0, NAN}};
    qb_cell cell;
    qb_bounds bounds;
    qb_box box;
    for (size_t i = 0; i < COUNT_OF(points); i++)
        CHECK_EQUAL(qb_cell_from_point(points[i][0], points[i][1], 5, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_point(0, 0, 33, &cell), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_cell_to_bounds((qb_cell){0, 0, 33}, &bounds), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_box_from_bounds((qb_bounds){0, 10, 1, 5}, 3, &box), QB_OUT_OF_RANGE);
}

static void check_batch_degrees(const cell_columns *cells)
{
    double lons[3][BATCH_ROWS], lats[3][BATCH_ROWS];
    for (cell_line line = WEST_OR_NORTH; line <= EAST_OR_SOUTH; line++) {
        find_longitudes(cells, BATCH_ROWS, line, lons[line]);
        find_latitudes(cells, BATCH_ROWS, line, lats[line]);
    }
    for (size_t i = 0; i < BATCH_ROWS; i++) {
        double lon, lat;
        qb_bounds bounds;
        CHECK_OK(qb_cell_to_point(cell_at(cells, i), &lon, &lat));
        CHECK_OK(qb_cell_to_bounds(cell_at(cells, i), &bounds));
        CHECK_DOUBLE(lons[WEST_OR_NORTH][i], bounds.west);
        CHECK_DOUBLE(lats[WEST_OR_NORTH][i], bounds.north);
        CHECK_DOUBLE(lons[MIDDLE][i], lon);
        CHECK_DOUBLE(lats[MIDDLE][i], lat);
        CHECK_DOUBLE(lons[EAST_OR_SOUTH][i], bounds.east);
        CHECK_DOUBLE(lats[EAST_OR_SOUTH][i], bounds.south);
    }
}

/* Shallow cells repeat and are found in the cache. Deep ones are enough to push them out of it. */
static void batches_have_the_degrees_of_single_cells(void)
{
    random_state random = 29;
    cell_columns cells;
    for (unsigned round = 0; round < 500; round++) {
        for (size_t i = 0; i < BATCH_ROWS; i++)
            cell_put(&cells, i,
                     random_cell(&random, random_below(&random, QB_MAX_DEGREES_DEPTH + 1)));
        check_batch_degrees(&cells);
    }
}

static void rings_have_five_corners_counter_clockwise(void)
{
    static char slots[BATCH_ROWS][RING_WIDTH + PRINTER_OVERRUN];
    char *ends[BATCH_ROWS];
    random_state random = 31;
    cell_columns cells;
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        for (unsigned i = 0; i < BATCH_ROWS; i++) {
            cell_put(&cells, i, random_cell(&random, i % (QB_MAX_DEGREES_DEPTH + 1)));
            ends[i] = slots[i];
        }
        print_rings(kernel, &cells, BATCH_ROWS, (ring_punctuation){',', "],["}, ends);
        for (size_t i = 0; i < BATCH_ROWS; i++) {
            qb_bounds bounds;
            CHECK_OK(qb_cell_to_bounds(cell_at(&cells, i), &bounds));
            const double lons[] = {bounds.west, bounds.east, bounds.east, bounds.west, bounds.west};
            const double lats[] = {bounds.south, bounds.south, bounds.north, bounds.north,
                                   bounds.south};
            buffer wanted = {0};
            for (size_t corner = 0; corner < COUNT_OF(lons); corner++)
                buffer_printf(&wanted, "%s%s,%s", corner > 0 ? "],[" : "",
                              reference_degrees(lons[corner]).text,
                              reference_degrees(lats[corner]).text);
            CHECK(span_equals(span_between(slots[i], ends[i]), buffer_span(&wanted)));
            buffer_free(&wanted);
        }
    }
}

RUN_TESTS(TEST(rings_have_five_corners_counter_clockwise),
          TEST(batches_have_the_degrees_of_single_cells),
          TEST(edges_and_centres_follow_the_formulas),
          TEST(a_corner_maps_back_and_the_next_double_does_not),
          TEST(a_cells_bounds_cover_it_alone), TEST(points_land_where_bisection_puts_them),
          TEST(the_poles_and_the_meridian_are_in_the_edge_cells),
          TEST(places_off_the_globe_are_refused))
