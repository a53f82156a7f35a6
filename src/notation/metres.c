/* A cell measured: its bounds on Web Mercator, and its area on the ground. */
#include "core/mercator.h"
#include "notation/notation.h"
#include "text/print.h"

#include <stdio.h>

/* Of WGS 84. The radius is in metres. */
#define EQUATOR_RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)

/* The share of the side is exact, so an edge is the same number for every cell that has it. */
static void write_edges(results *out, char separator, const uint64_t *places, double past,
                        double sign)
{
    for (size_t i = 0; i < out->count; i++) {
        const double share = 2 * ((double)places[i] + past) / side_of(out->cells.depth[i]) - 1;
        results_end_column(
            out, i, print_degrees(out->ends[i], sign * share * (PI * EQUATOR_RADIUS)), separator);
    }
}

static void write_xmin(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, separator, out->cells.col, 0, 1);
}

static void write_ymin(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, separator, out->cells.row, 1, -1);
}

static void write_xmax(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, separator, out->cells.col, 1, 1);
}

static void write_ymax(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    write_edges(out, separator, out->cells.row, 0, -1);
}

/* From the equator to the latitude whose sine is s, a radian of longitude has the area
 * b^2/2 (s / (1 - e^2 s^2) + atanh(e s) / e). For a deep cell, subtracting two of those would leave
 * few digits, so each difference is rewritten as a product. On this map s is tanh(y). */
static double area_in_km2(qb_cell cell)
{
    const double e2 = FLATTENING * (2 - FLATTENING), e = sqrt(e2);
    const double b = EQUATOR_RADIUS / 1000 * (1 - FLATTENING);
    const double side = 2 * PI / side_of(cell.depth);
    const double top = PI - side * (double)cell.row, bottom = top - side;
    const double north = tanh(top), south = tanh(bottom);
    const double rise = sinh(side) / (cosh(top) * cosh(bottom)); /* north - south */
    const double both = e2 * north * south;
    return side * b * b / 2 *
           (rise * (1 + both) / ((1 - e2 * north * north) * (1 - e2 * south * south)) +
            atanh(e * rise / (1 - both)) / e);
}

/* The least area has 12 zeros after the point. */
enum { AREA_DIGITS = 9, AREA_WIDTH = 2 + 12 + AREA_DIGITS };

static void write_areas(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    for (size_t i = 0; i < out->count; i++) {
        const double area = area_in_km2(cell_at(&out->cells, i));
        const int places = AREA_DIGITS - 1 - (int)floor(log10(area));
        char *end = out->ends[i] + snprintf(out->ends[i], AREA_WIDTH + 1, "%.*f", places, area);
        while (places > 0 && end[-1] == '0')
            end--;
        results_end_column(out, i, end - (end[-1] == '.'), separator);
    }
}

const notation mercator_notation = {
    .name = "mercator",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .columns = {{"xmin", COLUMN_MEASURE, DEGREES_WIDTH, write_xmin},
                {"ymin", COLUMN_MEASURE, DEGREES_WIDTH, write_ymin},
                {"xmax", COLUMN_MEASURE, DEGREES_WIDTH, write_xmax},
                {"ymax", COLUMN_MEASURE, DEGREES_WIDTH, write_ymax}},
    .is_degrees = true,
};

const notation area_notation = {
    .name = "area",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .columns = {{"area_km2", COLUMN_MEASURE, AREA_WIDTH, write_areas}},
    .is_degrees = true,
};
