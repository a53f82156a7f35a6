#include "notation/degree_columns.h"

_Static_assert(SLOT_SLACK - PRINTER_OVERRUN >= 0, "a slot has room for a printer's overrun");

typedef void line_finder(const cell_columns *cells, size_t count, cell_line line, double *degrees);

static void write_line(results *out, const struct kernel *kernel, char separator, line_finder *find,
                       cell_line line)
{
    double degrees[BATCH_ROWS];
    find(&out->cells, out->count, line, degrees);
    kernel->print_degrees(degrees, out->count, separator, out->ends);
}

void write_centre_longitudes(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, MIDDLE);
}

void write_centre_latitudes(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, MIDDLE);
}

void write_west_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, WEST_OR_NORTH);
}

void write_south_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, EAST_OR_SOUTH);
}

void write_east_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_longitudes, EAST_OR_SOUTH);
}

void write_north_edges(results *out, const struct kernel *kernel, char separator)
{
    write_line(out, kernel, separator, find_latitudes, WEST_OR_NORTH);
}

void write_wkt(results *out, const struct kernel *kernel, char separator)
{
    static const char opening[] = "POLYGON((", closing[] = "))";
    for (size_t i = 0; i < out->count; i++)
        out->ends[i] = mempcpy(out->ends[i], opening, sizeof opening - 1);
    print_rings(kernel, &out->cells, out->count, (ring_punctuation){' ', ","}, out->ends);
    for (size_t i = 0; i < out->count; i++)
        results_end_column(out, i, mempcpy(out->ends[i], closing, sizeof closing - 1), separator);
}
