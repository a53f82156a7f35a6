#include "query/batch.h"

#include "step/dissolve_union.h"
#include "text/print.h"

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
    .tidy = area_fold_tidy,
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
    .name_attached = name_outline,
    .map = map_to_drawable_cells,
    .needs_table = true,
    .fold = &dissolve_fold,
};
