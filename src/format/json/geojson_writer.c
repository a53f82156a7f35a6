/* GeoJSON (RFC 7946) with a feature on each line, in a FeatureCollection or alone. */
#include "format/json/writer.h"

#include "kernel/cell_degrees.h"

#include <math.h>

/* The outlines of a block's cells, in the order of their rows. */
typedef struct {
    char *slots;
    char *ends[BATCH_ROWS];
    size_t taken;
} cell_rings;

enum { RING_SLOT = RING_WIDTH + PRINTER_OVERRUN };

static geometry_kind geometry_of(const row_block *rows, size_t row)
{
    if (!row_has_result(rows, row) || row_evaluated(rows, row) == ROW_OFF_GRID)
        return GEOMETRY_NONE;
    const results *found = rows->found;
    const bool is_too_deep =
        found->geometry == GEOMETRY_CELL && found->cells.depth[row] > QB_MAX_DEGREES_DEPTH;
    return is_too_deep ? GEOMETRY_NONE : found->geometry;
}

static void print_cell_rings(row_encoder *self, const row_block *rows, cell_rings *rings)
{
    cell_columns cells;
    size_t count = 0;
    rings->slots = buffer_reserve(&self->scratch, (rows->end - rows->first) * RING_SLOT);
    for (size_t row = rows->first; row < rows->end; row++) {
        if (geometry_of(rows, row) == GEOMETRY_CELL) {
            cell_put(&cells, count, cell_at(&rows->found->cells, row));
            rings->ends[count] = rings->slots + count * RING_SLOT;
            count++;
        }
    }
    if (count > 0)
        print_rings(self->kernel, &cells, count, (ring_punctuation){',', "],["}, rings->ends);
}

static void add_next_ring(buffer *out, cell_rings *rings)
{
    const size_t i = rings->taken++;
    buffer_add(out, SPAN("{\"type\":\"Polygon\",\"coordinates\":[[["));
    buffer_add(out, span_between(rings->slots + i * RING_SLOT, rings->ends[i]));
    buffer_add(out, SPAN("]]]}"));
}

/* A user's point may be outside what print_degrees takes. */
static void add_coordinate(buffer *out, double degrees)
{
    if (fabs(degrees) >= 1e-7 && fabs(degrees) < 1e3)
        buffer_set_end(out, print_degrees(buffer_reserve(out, DEGREES_WIDTH), degrees));
    else
        buffer_printf(out, "%.17g", degrees);
}

static void add_point(buffer *out, double lon, double lat)
{
    buffer_add(out, SPAN("{\"type\":\"Point\",\"coordinates\":["));
    add_coordinate(out, lon);
    buffer_add_byte(out, ',');
    add_coordinate(out, lat);
    buffer_add(out, SPAN("]}"));
}

static void add_geometry(buffer *out, const row_block *rows, size_t row, cell_rings *rings)
{
    const results *found = rows->found;
    switch (geometry_of(rows, row)) {
    case GEOMETRY_CELL:
        add_next_ring(out, rings);
        break;
    case GEOMETRY_POINT:
        add_point(out, found->lon[row], found->lat[row]);
        break;
    case GEOMETRY_TEXT:
        buffer_add(out, found->geojson);
        break;
    default:
        buffer_add(out, SPAN("null"));
    }
}

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    const bool is_collection = self->writer->opening != NULL;
    const table_source *from = rows->records ? rows->records->source : NULL;
    cell_rings rings = {0};
    print_cell_rings(self, rows, &rings);
    for (size_t row = rows->first; row < rows->end; row++) {
        span before, after = SPAN("}");
        if (is_collection)
            buffer_add(out, out->size > 0 ? SPAN(",\n") : SPAN("\n"));
        if (from && from->keeps_features &&
            rows->records->reader->read_feature(rows->records, row_source(rows, row), &before,
                                                &after)) {
            buffer_add(out, before);
            /* The reader's text does not outlast the reading of the row's fields. */
            self->row_end.size = 0;
            buffer_add(&self->row_end, after);
            after = buffer_span(&self->row_end);
        } else {
            buffer_add(out, SPAN("{\"type\":\"Feature\",\"geometry\":"));
            add_geometry(out, rows, row, &rings);
            buffer_add(out, SPAN(",\"properties\":"));
        }
        json_add_row(self, rows, row, out);
        buffer_add(out, after);
        if (!is_collection)
            buffer_add_byte(out, '\n');
    }
}

const struct writer geojson_writer = {
    .name = "geojson",
    .suffixes = {".geojson"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .writes_features = true,
    .write_rows = write_rows,
    .opening = "{\"type\":\"FeatureCollection\",\"features\":[",
    .between = ",",
    .closing = "\n]}\n",
};

const struct writer geojsonl_writer = {
    .name = "geojsonl",
    .suffixes = {".geojsonl"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .writes_features = true,
    .write_rows = write_rows,
};
