/* Covers and the index, against GEOS's predicates on each cell. */
#include <config.h>

#include "region/region.h"
#include "support/check.h"
#include "support/random_shapes.h"
#include "support/reference.h"

#include <math.h>
#include <stdio.h>

#ifdef HAVE_GEOS
#include "io/shared_library.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

// clang-format off
#define FUNCTIONS(F)                                                                               \
    F(GEOSCoordSeq_create_r) F(GEOSCoordSeq_setXY_r) F(GEOSGeom_createLineString_r)                \
    F(GEOSGeom_createLinearRing_r) F(GEOSGeom_createPolygon_r) F(GEOSGeom_createPointFromXY_r)     \
    F(GEOSGeom_createRectangle_r) F(GEOSGeom_destroy_r) F(GEOSisValid_r) F(GEOSIntersects_r)       \
    F(GEOSRelatePattern_r) F(GEOSOrientationIndex_r) F(GEOSGetCentroid_r)                       \
    F(GEOSGeomGetX_r) F(GEOSGeomGetY_r) F(GEOS_init_r) F(GEOSContext_setErrorMessageHandler_r)
// clang-format on
SHARED_LIBRARY(geos, FUNCTIONS, "libgeos_c.so.1", "libgeos-c1v5");
static GEOSContextHandle_t context;
static phrase last_error;

static void keep_error(const char *message, void *error)
{
    *(phrase *)error = phrase_of("%s", message);
}

static GEOSCoordSequence *sequence_of(const shape_point *points, size_t count)
{
    GEOSCoordSequence *sequence = geos.GEOSCoordSeq_create_r(context, (unsigned)count, 2);
    for (unsigned i = 0; i < count; i++)
        geos.GEOSCoordSeq_setXY_r(context, sequence, i, points[i].lon, points[i].lat);
    return sequence;
}

/* Of a line, or a polygon with up to one hole. */
static GEOSGeometry *geometry_of(const shape *from)
{
    GEOSGeometry *rings[2] = {NULL, NULL};
    if (from->paths->kind == PATH_LINE)
        return geos.GEOSGeom_createLineString_r(context,
                                                sequence_of(from->points, from->point_count));
    for (size_t i = 0; i < from->path_count; i++)
        rings[i] = geos.GEOSGeom_createLinearRing_r(
            context, sequence_of(from->points + from->paths[i].first, from->paths[i].count));
    return geos.GEOSGeom_createPolygon_r(context, rings[0], rings + 1,
                                         (unsigned)from->path_count - 1);
}

static GEOSGeometry *valid_random_shape(random_state *random, qb_box window, bool nudges,
                                        shape *out)
{
    const unsigned kind = random_below(random, 4);
    for (unsigned tries = 0;; tries++) {
        shape_clear(out);
        add_random_path(out, random, window, kind == 0 ? PATH_LINE : PATH_FIRST_RING, nudges);
        if (kind == 1 && tries < 60)
            add_random_path(out, random, window, PATH_OTHER_RING, nudges);
        GEOSGeometry *geometry = geometry_of(out);
        if (geos.GEOSisValid_r(context, geometry) == 1)
            return geometry;
        geos.GEOSGeom_destroy_r(context, geometry);
    }
}

static bool holds_point(const GEOSGeometry *geometry, double lon, double lat)
{
    GEOSGeometry *point = geos.GEOSGeom_createPointFromXY_r(context, lon, lat);
    const bool holds = geos.GEOSIntersects_r(context, geometry, point) == 1;
    geos.GEOSGeom_destroy_r(context, point);
    return holds;
}

static qb_bounds bounds_of(qb_cell cell, bool to_poles)
{
    const double row = (double)cell.row, col = (double)cell.col;
    const bool is_last = cell.row == last_index(cell.depth);
    return (qb_bounds){reference_longitude(col, cell.depth),
                       to_poles && is_last ? -90 : reference_latitude(row + 1, cell.depth),
                       reference_longitude(col + 1, cell.depth),
                       to_poles && cell.row == 0 ? 90 : reference_latitude(row, cell.depth)};
}

/* The ends of this line are not its interior, just as a cell does not own those corners. */
static GEOSGeometry *owned_edges(qb_bounds box)
{
    const shape_point corners[] = {{box.west, box.south, 0},
                                   {box.west, box.north, 0},
                                   {box.east, box.north, 0},
                                   {box.east, box.south, 0}};
    return geos.GEOSGeom_createLineString_r(context, sequence_of(corners, box.east == 180 ? 4 : 3));
}

/* GEOS gives up on a few valid shapes, where it has rounded a crossing to the wrong side. */
static unsigned relations_refused;

static bool relates(const GEOSGeometry *a, const GEOSGeometry *b, const char *pattern)
{
    const char answer = geos.GEOSRelatePattern_r(context, a, b, pattern);
    relations_refused += answer == 2;
    CHECK_CASE(relations_refused < 100, "GEOS says %s", last_error.text);
    return answer == 1;
}

static bool meets_interior_of(const GEOSGeometry *a, const GEOSGeometry *b)
{
    return !relates(a, b, "F**F*****");
}

static bool taken_by_relation(const GEOSGeometry *geometry, bool is_line, qb_cell cell,
                              cover_rule rule)
{
    const qb_bounds box = bounds_of(cell, rule == RULE_OVERLAP);
    GEOSGeometry *square =
        geos.GEOSGeom_createRectangle_r(context, box.west, box.south, box.east, box.north);
    GEOSGeometry *edges = owned_edges(box);
    const bool taken = rule == RULE_INSIDE ? relates(geometry, square, "T*****FF*")
                                           : meets_interior_of(geometry, square) ||
                                                 (is_line && meets_interior_of(geometry, edges));
    geos.GEOSGeom_destroy_r(context, square);
    geos.GEOSGeom_destroy_r(context, edges);
    return taken;
}

/* An edge meets an open box unless the box's sides, or the edge's own line, part the two. */
static bool edge_enters(const shape_point *a, const shape_point *b, qb_bounds box)
{
    if (fmax(a->lon, b->lon) <= box.west || fmin(a->lon, b->lon) >= box.east ||
        fmax(a->lat, b->lat) <= box.south || fmin(a->lat, b->lat) >= box.north)
        return false;
    unsigned sides = 0;
    for (unsigned corner = 0; corner < 4; corner++)
        sides |= 1U << (1 + geos.GEOSOrientationIndex_r(context, a->lon, a->lat, b->lon, b->lat,
                                                        corner & 1 ? box.east : box.west,
                                                        corner & 2 ? box.south : box.north));
    return (sides & 5) == 5 || (a->lon == b->lon && a->lat == b->lat);
}

/* GEOS's relations round the points where edges cross, which loses a sliver one double wide. Its
 * orientation test and its tests of points do not. */
static bool taken_by_orientation(const GEOSGeometry *geometry, const shape *from, qb_cell cell,
                                 cover_rule rule, bool holds_centre)
{
    const qb_bounds box = bounds_of(cell, rule == RULE_OVERLAP);
    bool is_entered = false;
    for (const shape_path *path = from->paths; path < from->paths + from->path_count; path++)
        for (size_t i = path->first + 1; i < path->first + path->count; i++)
            is_entered |= edge_enters(&from->points[i - 1], &from->points[i], box);
    if (from->paths->kind != PATH_LINE)
        return rule == RULE_INSIDE ? holds_centre && !is_entered : holds_centre || is_entered;
    /* Without entering, a line can touch an edge only at a corner of its own or of the cell. */
    for (const shape_point *point = from->points; point < from->points + from->point_count; point++)
        is_entered |= point->lon >= box.west &&
                      (point->lon < box.east || (point->lon == 180 && box.east == 180)) &&
                      point->lat <= box.north && point->lat > box.south;
    return is_entered || holds_point(geometry, box.west, box.north) ||
           (box.east == 180 && holds_point(geometry, box.east, box.north));
}

static bool geos_takes(const GEOSGeometry *geometry, const shape *from, qb_cell cell,
                       cover_rule rule, bool nudges)
{
    const bool is_line = from->paths->kind == PATH_LINE;
    if (is_line && rule != RULE_OVERLAP)
        return false;
    const bool holds_centre =
        holds_point(geometry, reference_longitude((double)cell.col + 0.5, cell.depth),
                    reference_latitude((double)cell.row + 0.5, cell.depth));
    if (rule == RULE_CENTER)
        return holds_centre;
    const unsigned refused_before = relations_refused;
    const bool is_related = !nudges && taken_by_relation(geometry, is_line, cell, rule);
    return nudges || relations_refused > refused_before
               ? taken_by_orientation(geometry, from, cell, rule, holds_centre)
               : is_related;
}

static qb_box with_margin(qb_box box)
{
    const uint64_t last = last_index(box.depth);
    return (qb_box){box.row_min - (box.row_min > 0), box.col_min - (box.col_min > 0),
                    smaller(box.row_max + 1, last), smaller(box.col_max + 1, last), box.depth};
}

static void check_covers(random_state random, unsigned rounds, bool nudges)
{
    static area_cover cover;
    static cell_columns cells;
    shape each = {0};
    outline edges = {0};
    for (unsigned round = 0; round < rounds; round++) {
        const qb_box window = random_window(&random, round % (QB_MAX_DEGREES_DEPTH + 1));
        GEOSGeometry *geometry = valid_random_shape(&random, window, nudges, &each);
        outline_set(&edges, &each);
        for (cover_rule rule = RULE_OVERLAP; rule <= RULE_INSIDE; rule++) {
            area_cover_begin(&cover, (area){&edges, NULL, window.depth, rule});
            const size_t count = area_cover_next_cells(&cover, &cells, 0);
            size_t found = 0;
            qb_cover around;
            qb_cover_begin(&around, with_margin(window), false);
            for (qb_cell cell; qb_cover_next(&around, &cell);) {
                const bool is_next = found < count && same_cell(cell_at(&cells, found), cell);
                CHECK_CASE(is_next == geos_takes(geometry, &each, cell, rule, nudges),
                           "in round %u under rule %d", round, rule);
                found += is_next;
            }
            CHECK_EQUAL(found, count);
        }
        geos.GEOSGeom_destroy_r(context, geometry);
    }
    shape_free(&each);
    outline_free(&edges);
}

static void covers_agree_on_edges_corners_and_centres(void)
{
    check_covers(1, 330, false);
}

static void covers_agree_one_double_to_either_side(void)
{
    check_covers(2, 990, true);
}

enum { FEATURES = 7 };

static void check_region(random_state *random, qb_box window, const region *all,
                         const shape *shapes, GEOSGeometry *const *geometries)
{
    shape probes = {0};
    for (unsigned i = 0; i < 30; i++)
        add_random_path(&probes, random, window, PATH_POINTS, true);
    for (const shape_point *point = probes.points; point < probes.points + probes.point_count;
         point++) {
        uint32_t wanted = NO_FEATURE;
        for (uint32_t i = FEATURES; i-- > 0;)
            wanted = holds_point(geometries[i], point->lon, point->lat) ? i : wanted;
        CHECK_EQUAL(region_first_at(all, point->lon, point->lat), wanted);
    }
    /* Each probe's cell, at a depth near the window's. */
    for (const shape_point *point = probes.points; point < probes.points + probes.point_count;
         point++) {
        const cover_rule rule = random_below(random, RULE_COUNT);
        const uint64_t depth = larger(window.depth + random_below(random, 7), 3) - 3;
        qb_cell cell;
        CHECK_OK(qb_cell_from_point(point->lon, point->lat, (unsigned)smaller(depth, 32), &cell));
        uint32_t wanted = NO_FEATURE;
        for (uint32_t i = FEATURES; i-- > 0;)
            wanted = geos_takes(geometries[i], &shapes[i], cell, rule, true) ? i : wanted;
        CHECK_EQUAL(region_first_taking(all, cell, rule), wanted);
        double lon, lat;
        CHECK_OK(qb_cell_to_point(cell, &lon, &lat));
        for (uint32_t i = FEATURES; rule == RULE_OVERLAP && i-- > 0;)
            wanted = holds_point(geometries[i], lon, lat) ? i : wanted;
        CHECK_EQUAL(region_locate(all, cell, rule), wanted);
    }
    shape_free(&probes);
}

static void a_region_gives_the_first_feature_that_geos_does(void)
{
    random_state random = 3;
    for (unsigned round = 0; round < 198; round++) {
        const qb_box window = random_window(&random, round % (QB_MAX_DEGREES_DEPTH + 1));
        region all = {0};
        shape shapes[FEATURES] = {0};
        GEOSGeometry *geometries[FEATURES];
        for (size_t i = 0; i < FEATURES; i++) {
            geometries[i] = valid_random_shape(&random, window, round % 2, &shapes[i]);
            region_add_shape(&all, &shapes[i]);
        }
        region_finish(&all, true);
        check_region(&random, window, &all, shapes, geometries);
        for (size_t i = 0; i < FEATURES; i++) {
            geos.GEOSGeom_destroy_r(context, geometries[i]);
            shape_free(&shapes[i]);
        }
        region_free(&all);
    }
}

static void centroids_are_where_geos_finds_them(void)
{
    random_state random = 23;
    shape made = {0};
    for (unsigned i = 0; i < 2000; i++) {
        const qb_box window = random_window(&random, 2 + i % 24);
        GEOSGeometry *geometry = valid_random_shape(&random, window, false, &made);
        GEOSGeometry *centre = geos.GEOSGetCentroid_r(context, geometry);
        const shape_point ours = shape_centroid(&made);
        double lon = 0, lat = 0;
        geos.GEOSGeomGetX_r(context, centre, &lon);
        geos.GEOSGeomGetY_r(context, centre, &lat);
        CHECK_CASE(fabs(ours.lon - lon) < 1e-10 && fabs(ours.lat - lat) < 1e-10,
                   "shape %u: %.17g %.17g, not %.17g %.17g", i, ours.lon, ours.lat, lon, lat);
        geos.GEOSGeom_destroy_r(context, centre);
        geos.GEOSGeom_destroy_r(context, geometry);
    }
    shape_free(&made);
}

int main(void)
{
    const test_case tests[] = {TEST(centroids_are_where_geos_finds_them),
                               TEST(covers_agree_on_edges_corners_and_centres),
                               TEST(covers_agree_one_double_to_either_side),
                               TEST(a_region_gives_the_first_feature_that_geos_does)};
    static problem why;
    if (!shared_library_load(&geos_library, "this test", NOWHERE, &why)) {
        printf("1..0 # SKIP %s\n", buffer_string(&why.text));
        return 0;
    }
    context = geos.GEOS_init_r();
    geos.GEOSContext_setErrorMessageHandler_r(context, keep_error, &last_error);
    return run_tests(tests, COUNT_OF(tests));
}

#else

int main(void)
{
    puts("1..0 # SKIP built without GEOS");
    return 0;
}

#endif
