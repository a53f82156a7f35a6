/* Map coordinates: points, boxes, and a cell's bounds. */
#include "format/results.h"
#include "kernel/cell_degrees.h"
#include "notation/row_area.h"
#include "text/print.h"

#include <math.h>

enum { WKT_WIDTH = RING_WIDTH + sizeof "POLYGON(())" };

_Static_assert(SLOT_SLACK - PRINTER_OVERRUN >= 0, "a slot has room for a printer's overrun");

typedef void line_finder(const cell_columns *cells, size_t count, cell_line line, double *degrees);

static void write_line(results *out, const struct kernel *kernel, char separator, line_finder *find,
                       cell_line line)
{
    double degrees[BATCH_ROWS];
    find(&out->cells, out->count, line, degrees);
    kernel->print_degrees(degrees, out->count, separator, out->ends);
}

static void write_centre_longitudes(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, MIDDLE);
}

static void write_centre_latitudes(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, MIDDLE);
}

static void write_west_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, WEST_OR_NORTH);
}

static void write_south_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, EAST_OR_SOUTH);
}

static void write_east_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, EAST_OR_SOUTH);
}

static void write_north_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, WEST_OR_NORTH);
}

static void write_wkt(results *out, const struct kernel *kernel, char separator)
{
    static const char opening[] = "POLYGON((", closing[] = "))";
    for (size_t i = 0; i < out->count; i++)
        out->ends[i] = mempcpy(out->ends[i], opening, sizeof opening - 1);
    print_rings(kernel, &out->cells, out->count, (ring_punctuation){' ', ","}, out->ends);
    for (size_t i = 0; i < out->count; i++)
        results_end_column(out, i, mempcpy(out->ends[i], closing, sizeof closing - 1), separator);
}

bool check_degrees_depth(batch *rows, size_t row)
{
    if (rows->columns[KEY_DEPTH].low[row] > QB_MAX_DEGREES_DEPTH)
        REFUSE_ROW(rows, row, KEY_DEPTH, "depth %s is too deep for degrees; use 0 to %d",
                   batch_quote(rows, row, KEY_DEPTH).text, QB_MAX_DEGREES_DEPTH);
    return row_is_good(rows, row);
}

static void check_corner(batch *rows, size_t row, key lon_key, double lon, key lat_key, double lat)
{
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
                   lon_key == KEY_LON || fabs(lon) <= 360 ? ", or set wrap (--wrap)" : "");
}

/* Exact: fmod is, and so is the difference of two numbers this close. */
static double fold_longitude(double lon)
{
    if (fabs(lon) <= 180)
        return lon;
    lon = fmod(lon, 360);
    return lon >= 180 ? lon - 360 : lon < -180 ? lon + 360 : lon;
}

/* Returns the longitude. */
static double check_point(batch *rows, size_t row)
{
    const double written = rows->columns[KEY_LON].degrees[row];
    const double lon = rows->columns[KEY_WRAP].low[row] ? fold_longitude(written) : written;
    check_corner(rows, row, KEY_LON, lon, KEY_LAT, rows->columns[KEY_LAT].degrees[row]);
    return lon;
}

/* For an operation that uses the points themselves. A bad row gets (0, 0), so that every point is
 * within the world. */
static void check_points(batch *rows)
{
    double *lon = rows->columns[KEY_LON].degrees, *lat = rows->columns[KEY_LAT].degrees;
    for (size_t row = 0; row < rows->count; row++) {
        const bool is_within = fabs(lon[row]) <= 180 && fabs(lat[row]) <= 90;
        const double folded = is_within ? lon[row] : check_point(rows, row);
        rows->points.lon[row] = row_is_good(rows, row) ? folded : 0;
        rows->points.lat[row] = row_is_good(rows, row) ? lat[row] : 0;
    }
}

static qb_cell read_point_exactly(batch *rows, size_t row)
{
    const double lon = check_point(rows, row);
    qb_cell cell = {0};
    if (check_degrees_depth(rows, row))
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
    if (rows->plan->op->depth_use == DEPTH_NOT_FOR_DEGREES) {
        check_points(rows);
        return;
    }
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

static qb_bounds wrap_bounds(qb_bounds bounds)
{
    if (fabs(bounds.west) > 360 || fabs(bounds.east) > 360)
        return bounds;
    if (bounds.east - bounds.west >= 360)
        return (qb_bounds){-180, bounds.south, 180, bounds.north};
    if (bounds.west == 180 && bounds.east > 180)
        bounds.west = -180;
    return (qb_bounds){fold_longitude(bounds.west), bounds.south, fold_longitude(bounds.east),
                       bounds.north};
}

static bool is_within_world(qb_bounds bounds)
{
    return fabs(bounds.west) <= 180 && fabs(bounds.east) <= 180 && fabs(bounds.south) <= 90 &&
           fabs(bounds.north) <= 90;
}

qb_bounds batch_bounds(const batch *rows, size_t row)
{
    const key_column *values = rows->columns;
    qb_bounds bounds = {values[KEY_WEST].degrees[row], values[KEY_SOUTH].degrees[row],
                        values[KEY_EAST].degrees[row], values[KEY_NORTH].degrees[row]};
    if (!is_within_world(bounds)) {
        bounds = (qb_bounds){degrees_within(bounds.west, 180), degrees_within(bounds.south, 90),
                             degrees_within(bounds.east, 180), degrees_within(bounds.north, 90)};
        if (values[KEY_WRAP].low[row])
            bounds = wrap_bounds(bounds);
    }
    if (!values[KEY_SNAP].low[row] || !is_within_world(bounds))
        return bounds;
    return (qb_bounds){snap_longitude(bounds.west), snap_latitude(bounds.south),
                       snap_longitude(bounds.east), snap_latitude(bounds.north)};
}

static void read_boxes(batch *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        const qb_bounds bounds = batch_bounds(rows, row);
        qb_box box = {0};
        check_corner(rows, row, KEY_WEST, bounds.west, KEY_SOUTH, bounds.south);
        check_corner(rows, row, KEY_EAST, bounds.east, KEY_NORTH, bounds.north);
        if (bounds.south > bounds.north)
            REFUSE_ROW(rows, row, KEY_SOUTH, "south %s is above north %s; swap them",
                       batch_quote(rows, row, KEY_SOUTH).text,
                       batch_quote(rows, row, KEY_NORTH).text);
        if (bounds.west > bounds.east && bounds.west - bounds.east < 180 &&
            !rows->columns[KEY_WRAP].low[row])
            REFUSE_ROW(rows, row, KEY_WEST,
                       "west %s is above east %s, so the box would go more than half way round the "
                       "world; swap them, or if that is meant, set wrap (--wrap)",
                       batch_quote(rows, row, KEY_WEST).text,
                       batch_quote(rows, row, KEY_EAST).text);
        if (check_degrees_depth(rows, row))
            qb_box_from_bounds(bounds, (unsigned)rows->columns[KEY_DEPTH].low[row], &box);
        cell_put(&rows->cells, row, (qb_cell){box.row_min, box.col_min, box.depth});
        cell_put(&rows->far_corners, row, (qb_cell){box.row_max, box.col_max, box.depth});
    }
}

static void read_box_centroids(batch *rows)
{
    read_boxes(rows);
    for (size_t row = 0; row < rows->count; row++) {
        if (!rows->columns[KEY_CENTROID].low[row])
            REFUSE_ROW(rows, row, KEY_CENTROID,
                       "a box is not a point, which %s needs; set centroid to true (--centroid) to "
                       "take its centre",
                       rows->plan->op->name);
        const qb_bounds box = row_is_good(rows, row) ? batch_bounds(rows, row) : (qb_bounds){0};
        rows->columns[KEY_LON].degrees[row] =
            fold_longitude((box.west + box.east + (box.west > box.east ? 360 : 0)) / 2);
        rows->columns[KEY_LAT].degrees[row] = (box.south + box.north) / 2;
    }
    read_points(rows);
}

/* Under the other rules a box is a polygon like any other. */
static bool find_box(batch *rows, size_t row, row_area *found)
{
    found->is_box = found->area.rule == RULE_OVERLAP;
    found->box = batch_box(rows, row);
    if (found->is_box && found->area.depth == found->box.depth)
        return true;
    const qb_bounds bounds = batch_bounds(rows, row);
    return found->is_box ? qb_box_from_bounds(bounds, found->area.depth, &found->box) == QB_OK
                         : batch_outline(rows, row, &bounds, found);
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
    .find_area = find_box,
    .is_degrees = true,
};

const notation box_centroid_notation = {
    .name = "bounds",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_WEST) | KEY_BIT(KEY_SOUTH) | KEY_BIT(KEY_EAST) |
            KEY_BIT(KEY_NORTH),
    .options = CENTROID_KEYS,
    .read = read_box_centroids,
    .find_area = find_box,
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
