/* Map coordinates: points, boxes, and a cell's bounds. */
#include "query/batch.h"

#include "query/notations/degree_columns.h"
#include "text/print.h"

#include <math.h>

static bool check_depth(batch *rows, size_t row)
{
    if (rows->columns[KEY_DEPTH].low[row] > QB_MAX_DEGREES_DEPTH)
        REFUSE_ROW(rows, row, KEY_DEPTH, "depth %s is too deep for degrees; use 0 to %d",
                   batch_quote(rows, row, KEY_DEPTH).text, QB_MAX_DEGREES_DEPTH);
    return row_is_good(rows, row);
}

static void check_corner(batch *rows, size_t row, key lon_key, double lon, key lat_key)
{
    const double lat = rows->columns[lat_key].degrees[row];
    const char *lon_name = key_table[lon_key].name, *lat_name = key_table[lat_key].name;
    if (fabs(lat) > 90)
        REFUSE_ROW(rows, row, lat_key, "%s %s is out of range; use -90 to 90%s", lat_name,
                   batch_quote(rows, row, lat_key).text,
                   fabs(lat) <= 180
                       ? phrase_of(" (are %s and %s swapped?)", lon_name, lat_name).text
                       : "");
    if (fabs(lon) > 180)
        REFUSE_ROW(rows, row, lon_key, "%s %s is out of range; use -180 to 180%s", lon_name,
                   batch_quote(rows, row, lon_key).text,
                   lon_key == KEY_LON ? ", or set wrap (--wrap)" : "");
}

/* Exact: fmod is, and so is the difference of two numbers this close. */
static double fold_longitude(double lon)
{
    if (fabs(lon) <= 180)
        return lon;
    lon = fmod(lon, 360);
    return lon >= 180 ? lon - 360 : lon < -180 ? lon + 360 : lon;
}

static qb_cell read_point_exactly(batch *rows, size_t row)
{
    const double written = rows->columns[KEY_LON].degrees[row];
    const double lon = rows->columns[KEY_WRAP].low[row] ? fold_longitude(written) : written;
    qb_cell cell = {0};
    check_corner(rows, row, KEY_LON, lon, KEY_LAT);
    if (check_depth(rows, row))
        qb_cell_from_point(lon, rows->columns[KEY_LAT].degrees[row],
                           (unsigned)rows->columns[KEY_DEPTH].low[row], &cell);
    return cell;
}

/* The kernel's estimate stands unless an edge is within its error. */
static void read_points(batch *rows)
{
    const double *lon = rows->columns[KEY_LON].degrees, *lat = rows->columns[KEY_LAT].degrees;
    const uint64_t *depths = rows->columns[KEY_DEPTH].low;
    cell_columns *cells = &rows->cells;
    rows->kernel->project(lon, lat, rows->count, cells->col, cells->row);
    for (size_t row = 0, count = rows->count; row < count; row++) {
        const uint64_t x = cells->col[row], y = cells->row[row];
        const unsigned shift = (PROJECTION_BITS - (unsigned)depths[row]) & 63;
        const uint64_t doubt = ((x - PROJECTION_ERROR) ^ (x + PROJECTION_ERROR)) |
                               ((y - PROJECTION_ERROR) ^ (y + PROJECTION_ERROR));
        const bool is_sure = doubt >> shift == 0 && fabs(lon[row]) < 180 && fabs(lat[row]) <= 85 &&
                             depths[row] <= QB_MAX_DEGREES_DEPTH;
        cell_put(cells, row,
                 is_sure ? (qb_cell){y >> shift, x >> shift, (uint8_t)depths[row]}
                         : read_point_exactly(rows, row));
    }
}

static void read_boxes(batch *rows)
{
    const key_column *values = rows->columns;
    for (size_t row = 0; row < rows->count; row++) {
        const qb_bounds bounds = {values[KEY_WEST].degrees[row], values[KEY_SOUTH].degrees[row],
                                  values[KEY_EAST].degrees[row], values[KEY_NORTH].degrees[row]};
        qb_box box = {0};
        check_corner(rows, row, KEY_WEST, bounds.west, KEY_SOUTH);
        check_corner(rows, row, KEY_EAST, bounds.east, KEY_NORTH);
        if (bounds.south > bounds.north)
            REFUSE_ROW(rows, row, KEY_SOUTH, "south %s is above north %s; swap them",
                       batch_quote(rows, row, KEY_SOUTH).text,
                       batch_quote(rows, row, KEY_NORTH).text);
        if (check_depth(rows, row))
            qb_box_from_bounds(bounds, (unsigned)values[KEY_DEPTH].low[row], &box);
        cell_put(&rows->cells, row, (qb_cell){box.row_min, box.col_min, box.depth});
        cell_put(&rows->far_corners, row, (qb_cell){box.row_max, box.col_max, box.depth});
    }
}

const notation point_notation = {
    .name = "point",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_LON) | KEY_BIT(KEY_LAT),
    .options = KEY_BIT(KEY_WRAP),
    .read = read_points,
    .columns = {{"lon", COLUMN_DEGREES, DEGREES_WIDTH, write_centre_longitudes},
                {"lat", COLUMN_DEGREES, DEGREES_WIDTH, write_centre_latitudes}},
    .is_degrees = true,
};

const notation degrees_box_notation = {
    .name = "bounds",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_WEST) | KEY_BIT(KEY_SOUTH) | KEY_BIT(KEY_EAST) |
            KEY_BIT(KEY_NORTH),
    .read = read_boxes,
    .is_degrees = true,
};

const notation bounds_notation = {
    .name = "bounds",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .columns = {{"west", COLUMN_DEGREES, DEGREES_WIDTH, write_west_edges},
                {"south", COLUMN_DEGREES, DEGREES_WIDTH, write_south_edges},
                {"east", COLUMN_DEGREES, DEGREES_WIDTH, write_east_edges},
                {"north", COLUMN_DEGREES, DEGREES_WIDTH, write_north_edges}},
    .is_degrees = true,
};

const notation wkt_notation = {
    .name = "wkt",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .columns = {{"wkt", COLUMN_WKT, WKT_WIDTH, write_wkt}},
    .is_degrees = true,
};
