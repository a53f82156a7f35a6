/* The outline of an area's cells, through GEOS. */
#include <config.h>

#include "batch/batch.h"
#include "io/shared_library.h"
#include "region/shape.h"
#include "tally/area_fold.h"
#include "text/print.h"

/* A union of squares one by one would take minutes, so GEOS is given only the outline's edges. It
 * joins them into faces, of which those that the area fills are the answer.
 *
 * Each square puts +1 on its north-west and south-east corners, and -1 on the other two. Where
 * squares meet along a side these cancel, and leave only the outline's corners. Along a grid line,
 * the outline then runs wherever the sum so far is not 0.
 *
 * All of this is on the grid of the deepest depth, where GEOS need round nothing. */

#ifdef HAVE_GEOS
#include "core/mercator.h"
#include "text/memory.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

// clang-format off
#define FUNCTIONS(F)                                                                               \
    F(GEOS_init_r) F(GEOS_finish_r) F(GEOSContext_setErrorMessageHandler_r)                        \
    F(GEOSCoordSeq_copyFromArrays_r) F(GEOSGeom_createLineString_r) F(GEOSPolygonize_r)            \
    F(GEOSNormalize_r) F(GEOSGeom_destroy_r) F(GEOSGetNumGeometries_r) F(GEOSGetGeometryN_r)       \
    F(GEOSGetExteriorRing_r) F(GEOSGetNumInteriorRings_r) F(GEOSGetInteriorRingN_r)                \
    F(GEOSGeom_getCoordSeq_r) F(GEOSCoordSeq_getSize_r) F(GEOSCoordSeq_getXY_r)
// clang-format on
SHARED_LIBRARY(geos, FUNCTIONS, "libgeos_c.so.1", "libgeos-c1v5");

enum { GRID_DEPTH = QB_MAX_DEGREES_DEPTH };

/* False if GEOS cannot be had. */
static bool union_is_available(problem *why)
{
    return shared_library_load(&geos_library, "dissolve", NOWHERE, why);
}

typedef struct {
    uint64_t line, place; /* a row and a column, or the other way round */
    int weight;
} corner;

static int by_line(const void *left, const void *right)
{
    const corner *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->place > b->place) - (a->place < b->place);
}

/* Gives them by rows, and returns how many there are. There is room for four a cell. */
static size_t find_corners(const area_fold *area, corner *corners)
{
    for (size_t i = 0; i < 4 * area->count; i++) {
        const qb_cell cell = area_cell(area, i / 4);
        const unsigned levels = GRID_DEPTH - cell.depth, south = i / 2 % 2, east = i % 2;
        corners[i] = (corner){(cell.row + south) << levels, (cell.col + east) << levels,
                              south == east ? 1 : -1};
    }
    qsort(corners, 4 * area->count, sizeof *corners, by_line);
    size_t kept = 0;
    for (size_t i = 0; i < 4 * area->count; i++) {
        if (kept > 0 && by_line(&corners[kept - 1], &corners[i]) == 0)
            corners[kept - 1].weight += corners[i].weight;
        else
            corners[kept++] = corners[i];
        kept -= corners[kept - 1].weight == 0;
    }
    return kept;
}

static void add_edges(GEOSContextHandle_t context, const corner *corners, size_t count,
                      bool is_by_rows, buffer *edges)
{
    int sum = 0;
    for (const corner *at = corners; at < corners + count; at++) {
        sum += at->weight;
        if (sum == 0)
            continue;
        const double lines[] = {(double)at->line, (double)at->line};
        const double places[] = {(double)at[0].place, (double)at[1].place};
        *(GEOSGeometry **)buffer_push(edges, sizeof(GEOSGeometry *)) =
            geos.GEOSGeom_createLineString_r(
                context,
                geos.GEOSCoordSeq_copyFromArrays_r(context, is_by_rows ? places : lines,
                                                   is_by_rows ? lines : places, NULL, NULL, 2));
    }
}

/* NULL if GEOS fails. */
static GEOSGeometry *find_faces(GEOSContextHandle_t context, const area_fold *area)
{
    corner *corners = allocate(area->count, 4 * sizeof *corners);
    const size_t count = find_corners(area, corners);
    buffer edges = {0};
    add_edges(context, corners, count, true, &edges);
    for (size_t i = 0; i < count; i++)
        corners[i] = (corner){corners[i].place, corners[i].line, corners[i].weight};
    qsort(corners, count, sizeof *corners, by_line);
    add_edges(context, corners, count, false, &edges);
    free(corners);
    const size_t edge_count = edges.size / sizeof(GEOSGeometry *);
    GEOSGeometry *faces =
        geos.GEOSPolygonize_r(context, (const void *)edges.data, (unsigned)edge_count);
    for (size_t i = 0; i < edge_count; i++)
        geos.GEOSGeom_destroy_r(context, ((GEOSGeometry **)(void *)edges.data)[i]);
    buffer_free(&edges);
    return faces;
}

/* A normalised ring starts at the northern end of its westernmost edge. So a face is filled if the
 * area has the smallest cell that is south-east of that point. */
static bool is_filled(GEOSContextHandle_t context, const GEOSGeometry *outer_ring,
                      const area_fold *area)
{
    double col, row;
    geos.GEOSCoordSeq_getXY_r(context, geos.GEOSGeom_getCoordSeq_r(context, outer_ring), 0, &col,
                              &row);
    const tally_entry cell = entry_of((qb_cell){(uint64_t)row, (uint64_t)col, GRID_DEPTH}, 0);
    const tally_entry *last = area->cells;
    for (size_t left = area->count, half; (half = left / 2) > 0; left -= half)
        last += entry_comes_before(&cell, last + half) ? 0 : half;
    return entries_meet_at(last, &cell, entry_depth(last));
}

/* Rows run southwards, so in degrees a ring turns the other way. An edge of over 180 degrees could
 * be taken to go the short way round, so it is cut in two. */
static void add_in_degrees(GEOSContextHandle_t context, const GEOSGeometry *ring, path_kind kind,
                           shape *out)
{
    const GEOSCoordSequence *points = geos.GEOSGeom_getCoordSeq_r(context, ring);
    unsigned count = 0;
    geos.GEOSCoordSeq_getSize_r(context, points, &count);
    shape_add_path(out, kind);
    double col = 0, row;
    for (unsigned i = 0; i < count; i++) {
        const double last_col = col;
        geos.GEOSCoordSeq_getXY_r(context, points, i, &col, &row);
        const double lat = latitude_at(row, GRID_DEPTH);
        if (i > 0 && fabs(col - last_col) > side_of(GRID_DEPTH) / 2)
            shape_add_point(out, 0, lat);
        shape_add_point(out, longitude_at(col, GRID_DEPTH), lat);
    }
}

static void add_if_filled(GEOSContextHandle_t context, const GEOSGeometry *face,
                          const area_fold *area, shape *out)
{
    const GEOSGeometry *outer_ring = geos.GEOSGetExteriorRing_r(context, face);
    if (!is_filled(context, outer_ring, area))
        return;
    add_in_degrees(context, outer_ring, PATH_FIRST_RING, out);
    for (int i = 0; i < geos.GEOSGetNumInteriorRings_r(context, face); i++)
        add_in_degrees(context, geos.GEOSGetInteriorRingN_r(context, face, i), PATH_OTHER_RING,
                       out);
}

static void keep_error(const char *message, void *error)
{
    if (strstr(message, "bad_alloc"))
        memory_exhausted();
    *(phrase *)error = phrase_of("%s", message);
}

/* Adds valid polygons, in degrees, with their outer rings counter-clockwise and their holes
 * clockwise. GEOS is loaded, and no cell is deeper than QB_MAX_DEGREES_DEPTH. */
static bool union_of_cells(const area_fold *area, shape *out, problem *why)
{
    phrase error = {""};
    GEOSContextHandle_t context = geos.GEOS_init_r();
    geos.GEOSContext_setErrorMessageHandler_r(context, keep_error, &error);
    GEOSGeometry *faces = find_faces(context, area);
    const bool ok = (faces && geos.GEOSNormalize_r(context, faces) == 0) ||
                    fail(why, NOWHERE, "GEOS could not join the cells: %s", error.text);
    for (int i = 0; ok && i < geos.GEOSGetNumGeometries_r(context, faces); i++)
        add_if_filled(context, geos.GEOSGetGeometryN_r(context, faces, i), area, out);
    geos.GEOSGeom_destroy_r(context, faces);
    geos.GEOS_finish_r(context);
    return ok;
}
#else
static bool union_is_available(problem *why)
{
    return shared_library_refuse("libgeos-dev", "dissolve", NOWHERE, why);
}

static bool union_of_cells(const area_fold *area, shape *out, problem *why)
{
    (void)area, (void)out;
    return union_is_available(why);
}
#endif

static void map_to_drawable_cells(batch *rows)
{
    map_unchanged(rows);
    for (size_t row = 0; row < rows->count; row++)
        if (rows->cells.depth[row] > QB_MAX_DEGREES_DEPTH)
            REFUSE_ROW(rows, row, NO_KEY,
                       "the cell is at depth %u, but degrees reach only to %d; take its parent "
                       "first",
                       rows->cells.depth[row], QB_MAX_DEGREES_DEPTH);
}

typedef struct {
    area_fold area;
    buffer wkt, geojson;
    field result;
    bool is_cut;
} dissolution;

static void *begin(const struct plan *plan, unsigned workers, problem *why)
{
    (void)plan;
    return union_is_available(why) ? area_fold_new(sizeof(dissolution), workers) : NULL;
}

/* What a format puts before the first point of a MultiPolygon, between each two, and at its end. */
typedef struct {
    const char *opening, *in_point, *between_points, *between_rings, *between_polygons, *closing;
    const char *empty;
} spelling;

static const spelling wkt_spelling = {"MULTIPOLYGON(((",   " ", ",", "),(", ")),((", ")))",
                                      "MULTIPOLYGON EMPTY"};
static const spelling geojson_spelling = {"{\"type\":\"MultiPolygon\",\"coordinates\":[[[[",
                                          ",",
                                          "],[",
                                          "]],[[",
                                          "]]],[[[",
                                          "]]]]}",
                                          "null"};

static void add_degrees(buffer *out, const char *before, double degrees)
{
    buffer_add(out, span_of(before));
    buffer_set_end(out, print_degrees(buffer_reserve(out, DEGREES_WIDTH), degrees));
}

static void spell(const shape *outline, const spelling *as, buffer *out)
{
    for (size_t i = 0; i < outline->path_count; i++) {
        const shape_path *ring = &outline->paths[i];
        const char *before = i == 0                          ? as->opening
                             : ring->kind == PATH_FIRST_RING ? as->between_polygons
                                                             : as->between_rings;
        for (size_t at = ring->first; at < ring->first + ring->count; at++) {
            add_degrees(out, at == ring->first ? before : as->between_points,
                        outline->points[at].lon);
            add_degrees(out, as->in_point, outline->points[at].lat);
        }
    }
    buffer_add(out, span_of(shape_is_empty(outline) ? as->empty : as->closing));
}

static bool finish(void *state, problem *why)
{
    dissolution *self = state;
    area_fold_finish(&self->area);
    shape outline = {0};
    const bool ok = union_of_cells(&self->area, &outline, why);
    spell(&outline, &wkt_spelling, &self->wkt);
    spell(&outline, &geojson_spelling, &self->geojson);
    self->result = field_of_result(buffer_span(&self->wkt), COLUMN_WKT);
    shape_free(&outline);
    return ok;
}

/* The one piece is a pointer to the state, until its result has been given. */
static bool cut(void *state, void *piece)
{
    dissolution *self = state;
    const bool is_first = !self->is_cut;
    self->is_cut = true;
    *(const dissolution **)piece = self;
    return is_first;
}

static void next(void *piece, results *out)
{
    const dissolution **self = piece;
    if (!*self)
        return;
    out->attached[out->count++] = &(*self)->result;
    out->geometry = GEOMETRY_TEXT;
    out->geojson = buffer_span(&(*self)->geojson);
    *self = NULL;
}

static bool plotted_cell(const void *state, size_t i, qb_cell *cell)
{
    const area_fold *area = state;
    if (i < area->count)
        *cell = area_cell(area, i);
    return i < area->count;
}

static void end(void *state)
{
    dissolution *self = state;
    buffer_free(&self->wkt);
    buffer_free(&self->geojson);
    area_fold_end(state);
}

static const fold dissolve_fold = {
    .begin = begin,
    .add = area_fold_add,
    .flush = area_fold_flush,
    .finish = finish,
    .piece_size = sizeof(const dissolution *),
    .cut = cut,
    .next = next,
    .plotted_cell = plotted_cell,
    .end = end,
};

static void name_outline(const struct plan *plan, schema *names)
{
    (void)plan;
    schema_add(names, SPAN("wkt"), COLUMN_WKT);
}

const operation dissolve_operation = {
    .name = "dissolve",
    .summary = "join a table's cells into one outline, as a MultiPolygon",
    .example = "keys.csv",
    .reads = &cell_input,
    .gives_no_cells = true,
    .name_attached = name_outline,
    .map = map_to_drawable_cells,
    .needs_table = true,
    .fold = &dissolve_fold,
};
