/* What is made from a cover's runs, regions of cells, and the shapes that GEOS cannot judge. */
#include "region/edge.h"
#include "region/region.h"
#include "support/check.h"
#include "support/random_shapes.h"
#include "support/reference.h"
#include "text/memory.h"

#include <stdlib.h>

static area_cover cover;
static cell_columns batch;

enum { MOST_CELLS = 8192 };

typedef struct {
    qb_cell cells[MOST_CELLS];
    size_t count;
} cell_list;

static void list_cover(area what, bool compact, cell_list *list)
{
    list->count = 0;
    area_cover_begin(&cover, what);
    for (size_t count = BATCH_ROWS; count == BATCH_ROWS;) {
        count = (compact ? area_cover_next_compact : area_cover_next_cells)(&cover, &batch, 0);
        CHECK(list->count + count <= MOST_CELLS);
        for (size_t i = 0; i < count; i++)
            list->cells[list->count++] = cell_at(&batch, i);
    }
    CHECK_EQUAL(area_count(&cover, what, compact, list->count), list->count);
    if (list->count > 0)
        CHECK_EQUAL(area_count(&cover, what, compact, list->count - 1), UINT64_MAX);
}

static uint128 index_of_cell(qb_cell cell)
{
    qb_index index;
    CHECK_OK(qb_cell_to_zorder(cell, &index));
    return index_value(index);
}

static qb_cell parent_of(qb_cell cell)
{
    CHECK_OK(qb_cell_parent(cell, cell.depth - 1U, &cell));
    return cell;
}

/* Four cells in a row that have one parent become it. */
static void check_compact(area what, const cell_list *all)
{
    static cell_list got, wanted;
    wanted.count = 0;
    for (size_t i = 0; i < all->count; i++) {
        wanted.cells[wanted.count++] = all->cells[i];
        while (wanted.count >= 4) {
            qb_cell *four = &wanted.cells[wanted.count - 4];
            unsigned siblings = 0;
            for (size_t j = 0; j < 4; j++)
                siblings += same_cell(parent_of(four[j]), parent_of(four[0]));
            if (siblings < 4)
                break;
            *four = parent_of(*four);
            wanted.count -= 3;
        }
    }
    list_cover(what, true, &got);
    CHECK_EQUAL(got.count, wanted.count);
    for (size_t i = 0; i < got.count; i++)
        CHECK_CELL(got.cells[i], wanted.cells[i]);
}

/* Opens the widest gaps one at a time, the earliest first. */
static void check_ranges(area what, const cell_list *all, uint64_t max_ranges)
{
    static uint128 gaps[MOST_CELLS];
    static bool is_open[MOST_CELLS];
    for (size_t i = 0; i + 1 < all->count; i++) {
        gaps[i] = index_of_cell(all->cells[i + 1]) - index_of_cell(all->cells[i]) - 1;
        is_open[i] = false;
    }
    uint64_t total = all->count > 0;
    for (; total != max_ranges || max_ranges == 0; total++) {
        size_t widest = 0;
        for (size_t i = 0; i + 1 < all->count; i++)
            widest = gaps[i] > gaps[widest] ? i : widest;
        if (all->count < 2 || gaps[widest] == 0)
            break;
        gaps[widest] = 0;
        is_open[widest] = true;
    }
    if (total > 0)
        CHECK_EQUAL(area_ranges_begin(&cover, what, max_ranges, total - 1), UINT64_MAX);
    CHECK_EQUAL(area_ranges_begin(&cover, what, max_ranges, 100000), total);
    index_run range;
    for (size_t i = 0, first = 0; i < all->count; i++) {
        if (i + 1 < all->count && !is_open[i])
            continue;
        CHECK(area_cover_next_range(&cover, &range));
        CHECK_EQUAL(range.first, index_of_cell(all->cells[first]));
        CHECK_EQUAL(range.last, index_of_cell(all->cells[i]));
        first = i + 1;
    }
    CHECK(!area_cover_next_range(&cover, &range));
}

static void check_enclose(area what, const cell_list *all)
{
    qb_cell got, wanted = all->cells[0];
    CHECK_EQUAL(area_enclose(&cover, what, &got), all->count > 0);
    for (size_t i = 0; i < all->count; i++)
        for (qb_cell above;
             qb_cell_parent(all->cells[i], wanted.depth, &above), !same_cell(above, wanted);)
            wanted = parent_of(wanted);
    if (all->count > 0)
        CHECK_CELL(got, wanted);
}

static void check_forms(random_state *random, area what, cell_list *all)
{
    list_cover(what, false, all);
    for (size_t i = 1; i < all->count; i++)
        CHECK(index_of_cell(all->cells[i - 1]) < index_of_cell(all->cells[i]));
    CHECK_EQUAL(area_size(&cover, what).count, all->count);
    check_compact(what, all);
    check_ranges(what, all, 0);
    check_ranges(what, all, 1 + random_size(random, 5));
    check_enclose(what, all);
}

static void every_form_of_a_cover_has_the_same_cells(void)
{
    static cell_list all;
    random_state random = 1;
    for (unsigned round = 0; round < 900; round++) {
        const qb_box window = random_window(&random, round % 30);
        region one = {0};
        shape each = {0};
        for (unsigned paths = 1 + random_below(&random, 2); paths > 0; paths--)
            add_random_path(&each, &random, window, random_below(&random, 3), true);
        region_add_shape(&one, &each);
        region_finish(&one, true);
        const cover_rule rule = random_below(&random, RULE_COUNT);
        check_forms(&random, region_area(&one, window.depth + random_below(&random, 4), rule),
                    &all);
        for (size_t i = 0; i < all.count; i++)
            CHECK_EQUAL(region_first_taking(&one, all.cells[i], rule), 0);
        shape_free(&each);
        region_free(&one);
    }
}

enum { SIDE = 32, SIDE_LEVELS = 5 };

static qb_cell cell_under(qb_cell top, unsigned levels, uint64_t row, uint64_t col)
{
    return (qb_cell){top.row << levels | row, top.col << levels | col,
                     (uint8_t)(top.depth + levels)};
}

/* The first feature for a square of the picture, of `size` spots each way. */
static uint32_t feature_in_picture(uint32_t picture[SIDE][SIDE], uint64_t top, uint64_t left,
                                   uint64_t size, cover_rule rule)
{
    const uint64_t margin = rule == RULE_CENTER ? (size - 1) / 2 : 0;
    uint64_t first = NO_FEATURE, last = 0;
    for (uint64_t row = top + margin; row < top + size - margin; row++) {
        for (uint64_t col = left + margin; col < left + size - margin; col++) {
            first = smaller(first, picture[row][col]);
            last = larger(last, picture[row][col]);
        }
    }
    return rule == RULE_INSIDE && last == NO_FEATURE ? NO_FEATURE : (uint32_t)first;
}

static void paint_random_cells(random_state *random, qb_cell top, region *cells,
                               uint32_t picture[SIDE][SIDE])
{
    memset(picture, 0xff, sizeof(uint32_t[SIDE][SIDE]));
    for (uint32_t feature = 0, count = 1 + random_below(random, 40); feature < count; feature++) {
        const unsigned levels =
            random_below(random, 200) == 0 ? 0 : 1 + random_below(random, SIDE_LEVELS);
        const qb_cell part = random_cell(random, levels);
        region_add_cell(cells, cell_under(top, levels, part.row, part.col));
        for (uint64_t row = 0; row < SIDE; row++)
            for (uint64_t col = 0; col < SIDE; col++)
                if (row >> (SIDE_LEVELS - levels) == part.row &&
                    col >> (SIDE_LEVELS - levels) == part.col)
                    picture[row][col] = (uint32_t)smaller(picture[row][col], feature);
    }
    region_finish(cells, true);
}

static void a_region_of_cells_is_like_its_picture(void)
{
    static cell_list all;
    uint32_t picture[SIDE][SIDE];
    random_state random = 2;
    for (unsigned round = 0; round < 900; round++) {
        const qb_cell top = random_cell(&random, round % (QB_MAX_DEPTH - SIDE_LEVELS + 1));
        region cells = {0};
        paint_random_cells(&random, top, &cells, picture);
        const cover_rule rule = random_below(&random, RULE_COUNT);
        const unsigned levels = random_below(&random, SIDE_LEVELS + 1), size = SIDE >> levels;
        check_forms(&random, region_area(&cells, top.depth + levels, rule), &all);
        size_t found = 0;
        qb_children parts;
        qb_children_begin(&parts, (qb_cell){0}, levels);
        for (qb_cell part; qb_children_next(&parts, &part);) {
            const qb_cell cell = cell_under(top, levels, part.row, part.col);
            const uint32_t wanted =
                feature_in_picture(picture, part.row * size, part.col * size, size, rule);
            CHECK_EQUAL(region_first_taking(&cells, cell, rule), wanted);
            if (wanted != NO_FEATURE)
                CHECK_CELL(all.cells[found++], cell);
            double lon, lat;
            if (size == 1 && qb_cell_to_point(cell, &lon, &lat) == QB_OK)
                CHECK_EQUAL(region_first_at(&cells, lon, lat), wanted);
        }
        CHECK_EQUAL(found, all.count);
        region_free(&cells);
    }
}

static bool holds_cell(qb_cell outer, qb_cell inner)
{
    qb_cell above;
    return qb_cell_parent(inner, outer.depth, &above) == QB_OK && same_cell(above, outer);
}

static uint32_t locate_one_by_one(const qb_cell *cells, uint32_t count, qb_cell cell,
                                  cover_rule rule)
{
    for (uint32_t i = 0; rule == RULE_OVERLAP && i < count; i++) {
        qb_bounds bounds;
        double lon, lat;
        CHECK_OK(qb_cell_to_bounds(cells[i], &bounds));
        CHECK_OK(qb_cell_to_point(cell, &lon, &lat));
        if (bounds.west <= lon && lon <= bounds.east && bounds.south <= lat && lat <= bounds.north)
            return i;
    }
    for (uint32_t i = 0; i < count; i++)
        if (rule == RULE_EXACT ? same_cell(cells[i], cell)
                               : holds_cell(cells[i], cell) ||
                                     (rule == RULE_OVERLAP && holds_cell(cell, cells[i])))
            return i;
    return NO_FEATURE;
}

static void a_cell_is_located_among_cells_as_by_asking_each(void)
{
    static const cover_rule rules[] = {RULE_OVERLAP, RULE_INSIDE, RULE_EXACT};
    random_state random = 7;
    for (unsigned round = 0; round < 600; round++) {
        const qb_cell top = random_cell(&random, round % 25);
        const uint32_t count = 1 + random_below(&random, 12);
        qb_cell cells[32];
        for (size_t i = 0; i < COUNT_OF(cells); i++) {
            const qb_cell part = random_cell(&random, (i < count) + random_below(&random, 4));
            cells[i] = cell_under(top, part.depth, part.row, part.col);
        }
        region all = {0};
        bool is_nested = false;
        for (uint32_t i = 0; i < count; i++) {
            region_add_cell(&all, cells[i]);
            for (uint32_t j = 0; j < count; j++)
                is_nested |= cells[i].depth < cells[j].depth && holds_cell(cells[i], cells[j]);
        }
        region_finish(&all, true);
        CHECK_EQUAL(all.cells.nested_cells != NULL, is_nested);
        CHECK(!is_nested || holds_cell(all.cells.outer, all.cells.inner));
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            for (size_t j = 0; j < COUNT_OF(rules); j++)
                CHECK_EQUAL(region_locate(&all, cells[i], rules[j]),
                            locate_one_by_one(cells, count, cells[i], rules[j]));
        region_free(&all);
    }
}

/* The plain twin goes through every edge, with no index. */
static void crowded_lines_answer_as_their_whole_list_does(void)
{
    random_state random = 8;
    size_t trees = 0, found = 0;
    for (unsigned round = 0; round < 12; round++) {
        const qb_box window = random_window(&random, 2 * round);
        region all = {0};
        shape each = {0};
        for (unsigned feature = 0; feature < 1500; feature++) {
            shape_clear(&each);
            add_random_path(&each, &random, window,
                            feature % 700 == 699 ? PATH_FIRST_RING
                            : feature % 9        ? PATH_LINE
                                                 : PATH_POINTS,
                            true);
            region_add_shape(&all, &each);
        }
        region_finish(&all, true);
        trees += all.index.line_tree_count;
        const edge_list list = outline_list(&all.outline);
        for (unsigned probe = 0; probe < 100; probe++) {
            const edge *on = &all.outline.edges[random_below(&random, all.outline.edge_count)];
            const double part = random_below(&random, 17) / 16.0;
            const lon_lat point = {on->start.x + (on->end.x - on->start.x) * part,
                                   on->start.y + (on->end.y - on->start.y) * part};
            qb_cell cell;
            if (fabs(point.x) > 180 ||
                qb_cell_from_point(point.x, point.y, 32 - probe % 32, &cell) != QB_OK)
                continue;
            const uint32_t wanted = outline_first_at(&all.outline, list, point, false);
            CHECK_EQUAL(region_first_at(&all, point.x, point.y), wanted);
            found += wanted != NO_FEATURE;
            const qb_bounds reach = cell_reach(cell);
            const cover_rule rule = probe % 5 ? RULE_OVERLAP : RULE_INSIDE;
            CHECK_EQUAL(region_first_taking(&all, cell, rule),
                        outline_first_taking(&all.outline, list, &reach, point, rule));
        }
        shape_free(&each);
        region_free(&all);
    }
    CHECK(trees > 100 && found > 100);
}

static void a_point_on_the_boundary_of_cells_is_in(void)
{
    region cells = {0};
    region_add_cell(&cells, (qb_cell){1, 1, 2});
    region_add_cell(&cells, (qb_cell){1, 2, 2});
    region_add_cell(&cells, (qb_cell){UINT64_C(1) << 63, UINT64_C(1) << 63, 64});
    region_finish(&cells, true);
    CHECK_EQUAL(region_first_at(&cells, 0, 10), 1);
    CHECK_EQUAL(region_first_at(&cells, 90, 0), 1);
    CHECK_EQUAL(region_first_at(&cells, -10, 0), 0);
    CHECK_EQUAL(region_first_at(&cells, 0, 0), 2);
    CHECK_EQUAL(region_first_at(&cells, 1e-12, -1e-12), NO_FEATURE);
    CHECK_EQUAL(region_first_at(&cells, nextafter(90, 180), 0), NO_FEATURE);
    region_free(&cells);
    region_add_cell(&cells, (qb_cell){0});
    region_finish(&cells, true);
    CHECK(area_size(&cover, region_area(&cells, 64, RULE_INSIDE)).wrapped);
    CHECK_EQUAL(area_size(&cover, region_area(&cells, 63, RULE_CENTER)).count, (uint128)1 << 126);
    region_free(&cells);
}

/* The result lasts until the next call. */
static const outline *outline_of_box(qb_bounds bounds)
{
    static shape box;
    static outline edges;
    shape_clear(&box);
    shape_add_box(&box, bounds);
    outline_set(&edges, &box);
    return &edges;
}

static void a_cells_own_bounds_cover_it_alone(void)
{
    static cell_list all;
    random_state random = 3;
    for (unsigned round = 0; round < 3300; round++) {
        const qb_box window = random_window(&random, round % 33);
        const qb_cell cell = {round % 2 ? window.row_min : window.row_max,
                              round % 5 < 2 ? window.col_min : window.col_max, window.depth};
        qb_bounds bounds;
        CHECK_OK(qb_cell_to_bounds(cell, &bounds));
        const cover_rule rule = random_below(&random, RULE_COUNT);
        list_cover((area){outline_of_box(bounds), NULL, cell.depth, rule}, false, &all);
        CHECK_EQUAL(all.count, 1);
        CHECK_CELL(all.cells[0], cell);
        list_cover((area){outline_of_box(bounds), NULL, 32, rule}, true, &all);
        CHECK_EQUAL(all.count, 1);
        CHECK_CELL(all.cells[0], cell);
    }
}

/* None of these could finish by following the outline cell by cell. */
static void a_rectangle_at_any_depth_is_like_its_box(void)
{
    random_state random = 4;
    for (unsigned round = 0; round < 330; round++) {
        const double south = random_between(&random, -90, 90),
                     west = random_between(&random, -180, 180);
        const double north = random_between(&random, south, 90);
        const qb_bounds bounds = {west, south, random_between(&random, -180, 180), north};
        qb_box box;
        qb_cover cells;
        CHECK_OK(qb_box_from_bounds(bounds, round % 33, &box));
        CHECK_OK(qb_cover_begin(&cells, box, false));
        const area what = {outline_of_box(bounds), NULL, box.depth, RULE_OVERLAP};
        CHECK_EQUAL(area_size(&cover, what).count, cells.total);
        qb_ranges ranges;
        const uint64_t max_ranges = 1 + random_below(&random, 20);
        CHECK_OK(qb_ranges_begin(&ranges, box, max_ranges));
        CHECK_EQUAL(area_ranges_begin(&cover, what, max_ranges, 1000), ranges.total);
        index_run got;
        for (qb_index first, last; qb_ranges_next(&ranges, &first, &last);) {
            CHECK(area_cover_next_range(&cover, &got));
            CHECK_EQUAL(got.first, index_value(first));
            CHECK_EQUAL(got.last, index_value(last));
        }
    }
    const area world = {outline_of_box((qb_bounds){-180, -90, 180, 90}), NULL, 32, RULE_OVERLAP};
    CHECK_EQUAL(area_size(&cover, world).count, (uint128)1 << 64);
    CHECK_EQUAL(area_count(&cover, world, false, UINT64_MAX), UINT64_MAX);
}

/* The line from (-3, -1) through the origin, and points that doubles could not tell from it. */
static void the_side_of_an_edge_is_exact(void)
{
    const double least = 0x1p-1074;
    const edge line = {.start = {-3, -1}, .end = {150, 50}};
    CHECK_EQUAL(edge_side(&line, (lon_lat){3 * least, least}), 0);
    CHECK_EQUAL(edge_side(&line, (lon_lat){2 * least, least}), 1);
    CHECK_EQUAL(edge_side(&line, (lon_lat){4 * least, least}), -1);
    const edge tiny = {.start = {-least, -least}, .end = {2 * least, least}};
    CHECK_EQUAL(edge_side(&tiny, (lon_lat){0, 0}), 1);
    /* This ends at (270 + 2^-46, 45), which rounds to the line through (180, 0). */
    shape crossing = {0};
    outline edges = {0};
    problem why = {0};
    shape_add_path(&crossing, PATH_LINE);
    shape_add_point(&crossing, 170, -5);
    shape_add_point(&crossing, -90 + 0x1p-46, 45);
    CHECK(shape_normalize(&crossing, (shape_options){.wrap = true}, &why));
    outline_set(&edges, &crossing);
    CHECK_EQUAL(edge_side(&edges.edges[0], (lon_lat){180, 0}), 1);
    CHECK_EQUAL(edge_side(&edges.edges[1], (lon_lat){-180, 0}), 1);
    outline_free(&edges);
    shape_free(&crossing);
}

static void quarters_found_at_once_are_those_found_one_by_one(void)
{
    random_state random = 5;
    shape path = {0};
    outline edges = {0};
    for (unsigned round = 0; round < 30000; round++) {
        const qb_box window = random_window(&random, 1 + round % 32);
        const qb_cell cell = {(window.row_min + window.row_max) / 4,
                              (window.col_min + window.col_max) / 4, (uint8_t)(window.depth - 1)};
        const qb_bounds reach = cell_reach(cell);
        quarter_lines lines = {{reach.west, 0, reach.east}, {reach.north, 0, reach.south}};
        CHECK_OK(qb_cell_to_point(cell, &lines.x[1], &lines.y[1]));
        shape_clear(&path);
        add_random_path(&path, &random, window, PATH_LINE, round % 3 == 0);
        outline_set(&edges, &path);
        for (const edge *each = edges.edges; each < edges.edges + edges.edge_count; each++) {
            const edge_quarters wanted = edge_quarters_exactly(each, &lines, round % 7 < 4);
            const edge_quarters got = edge_quarters_of(each, &lines, round % 7 < 4);
            const unsigned only = edge_only_quarter(each, &lines);
            CHECK_EQUAL(got.met, wanted.met);
            CHECK_EQUAL(got.crossed, wanted.crossed);
            CHECK(only == 4 || (wanted.met == 1U << only && wanted.crossed == 0));
        }
    }
    outline_free(&edges);
    shape_free(&path);
}

static void a_batch_of_points_is_placed_as_each_alone_is(void)
{
    random_state random = 6;
    for (unsigned round = 0; round < 330; round++) {
        const qb_box window = random_window(&random, round % 33);
        region all = {0};
        shape each = {0};
        for (unsigned feature = 0; feature < 3; feature++) {
            shape_clear(&each);
            add_random_path(&each, &random, window, random_below(&random, 3), true);
            region_add_shape(&all, &each);
        }
        region_finish(&all, true);
        while (each.point_count < BATCH_ROWS)
            add_random_path(&each, &random, window, PATH_POINTS, true);
        double lon[BATCH_ROWS], lat[BATCH_ROWS];
        uint32_t features[BATCH_ROWS];
        for (size_t i = 0; i < BATCH_ROWS; i++) {
            const shape_point a = each.points[i], b = each.points[BATCH_ROWS - 1 - i];
            lon[i] =
                i % 2 ? a.lon : random_between(&random, fmin(a.lon, b.lon), fmax(a.lon, b.lon));
            lat[i] =
                i % 3 ? a.lat : random_between(&random, fmin(a.lat, b.lat), fmax(a.lat, b.lat));
        }
        region_first_at_each(&all, kernel_find(round % 2 ? "auto" : "portable"), lon, lat,
                             BATCH_ROWS, features);
        for (size_t i = 0; i < BATCH_ROWS; i++)
            CHECK_EQUAL(features[i], region_first_at(&all, lon[i], lat[i]));
        shape_free(&each);
        region_free(&all);
    }
}

RUN_TESTS(TEST(quarters_found_at_once_are_those_found_one_by_one),
          TEST(a_batch_of_points_is_placed_as_each_alone_is),
          TEST(a_cell_is_located_among_cells_as_by_asking_each),
          TEST(crowded_lines_answer_as_their_whole_list_does),
          TEST(every_form_of_a_cover_has_the_same_cells),
          TEST(a_region_of_cells_is_like_its_picture), TEST(a_point_on_the_boundary_of_cells_is_in),
          TEST(a_cells_own_bounds_cover_it_alone), TEST(a_rectangle_at_any_depth_is_like_its_box),
          TEST(the_side_of_an_edge_is_exact))
