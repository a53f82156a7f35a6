/* A GeoJSON FeatureCollection (RFC 7946), with a feature on each line. */
#include "format/writers/json_rows.h"

#include "text/print.h"

#include <math.h>

enum { WEST, SOUTH, EAST, NORTH, EDGES };

static void add_cell(buffer *out, qb_cell cell)
{
    /* Counter-clockwise, from the south-west. */
    static const uint8_t ring[] = {WEST, SOUTH, EAST, SOUTH, EAST, NORTH, WEST, NORTH, WEST, SOUTH};
    qb_bounds bounds;
    if (qb_cell_to_bounds(cell, &bounds) != QB_OK) {
        buffer_add(out, SPAN("null"));
        return;
    }
    const double edges[EDGES] = {bounds.west, bounds.south, bounds.east, bounds.north};
    char digits[EDGES][2 * DEGREES_WIDTH];
    span printed[EDGES];
    for (size_t edge = 0; edge < EDGES; edge++)
        printed[edge] = span_between(digits[edge], print_degrees(digits[edge], edges[edge]));
    buffer_add(out, SPAN("{\"type\":\"Polygon\",\"coordinates\":[[["));
    for (size_t step = 0; step < sizeof ring; step++) {
        buffer_add(out, step == 0 ? SPAN("") : step % 2 == 1 ? SPAN(",") : SPAN("],["));
        buffer_add(out, printed[ring[step]]);
    }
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

static void add_geometry(buffer *out, const row_block *rows, size_t row)
{
    const results *found = rows->found;
    const bool has_place = row_has_result(rows, row) && row_evaluated(rows, row) != ROW_OFF_GRID;
    switch (has_place ? found->geometry : GEOMETRY_NONE) {
    case GEOMETRY_CELL:
        add_cell(out, cell_at(&found->cells, row));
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
    for (size_t row = rows->first; row < rows->end; row++) {
        buffer_add(out, out->size > 0 ? SPAN(",\n") : SPAN("\n"));
        buffer_add(out, SPAN("{\"type\":\"Feature\",\"geometry\":"));
        add_geometry(out, rows, row);
        buffer_add(out, SPAN(",\"properties\":"));
        json_add_row(self, rows, row, out);
        buffer_add_byte(out, '}');
    }
}

const struct writer geojson_writer = {
    .name = "geojson",
    .suffixes = {".geojson"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .write_rows = write_rows,
    .opening = "{\"type\":\"FeatureCollection\",\"features\":[",
    .between = ",",
    .closing = "\n]}\n",
};
