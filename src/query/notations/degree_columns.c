#include "query/notations/degree_columns.h"

static void write_centres(results *out, size_t axis, char separator)
{
    for (size_t i = 0; i < out->count; i++) {
        double centre[2] = {0};
        qb_cell_to_point(cell_at(&out->cells, i), &centre[0], &centre[1]);
        results_end_column(out, i, print_degrees(out->ends[i], centre[axis]), separator);
    }
}

void write_centre_longitudes(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_centres(out, 0, separator);
}

void write_centre_latitudes(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_centres(out, 1, separator);
}

enum { WEST, SOUTH, EAST, NORTH, EDGES };

static void find_edges(const results *out, double edges[][EDGES])
{
    for (size_t i = 0; i < out->count; i++) {
        qb_bounds bounds = {0};
        qb_cell_to_bounds(cell_at(&out->cells, i), &bounds);
        memcpy(edges[i], (double[]){bounds.west, bounds.south, bounds.east, bounds.north},
               sizeof edges[i]);
    }
}

static void write_edges(results *out, size_t edge, char separator)
{
    double edges[BATCH_ROWS][EDGES];
    find_edges(out, edges);
    for (size_t i = 0; i < out->count; i++)
        results_end_column(out, i, print_degrees(out->ends[i], edges[i][edge]), separator);
}

void write_west_edges(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, WEST, separator);
}

void write_south_edges(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, SOUTH, separator);
}

void write_east_edges(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, EAST, separator);
}

void write_north_edges(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, NORTH, separator);
}

void write_wkt(results *out, const struct kernel *kernel, char separator)
{
    static const uint8_t ring[] = {WEST, SOUTH, EAST, SOUTH, EAST, NORTH, WEST, NORTH, WEST, SOUTH};
    static const char opening[] = "POLYGON((";
    (void)kernel;
    double edges[BATCH_ROWS][EDGES];
    find_edges(out, edges);
    for (size_t i = 0; i < out->count; i++) {
        char digits[EDGES][2 * DEGREES_WIDTH];
        span printed[EDGES];
        for (size_t edge = 0; edge < EDGES; edge++)
            printed[edge] = span_between(digits[edge], print_degrees(digits[edge], edges[i][edge]));
        memcpy(out->ends[i], opening, sizeof opening);
        char *to = out->ends[i] + sizeof opening - 1;
        for (size_t step = 0; step < sizeof ring; step++) {
            memcpy(to, printed[ring[step]].data, DEGREES_WIDTH);
            to += printed[ring[step]].size;
            *to++ = step % 2 == 0 ? ' ' : ',';
        }
        to[-1] = to[0] = ')';
        results_end_column(out, i, to + 1, separator);
    }
}
