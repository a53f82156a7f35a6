#include "support/spelling.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __attribute__((format(printf, 1, 2))) spelling spell(const char *format, ...)
{
    spelling result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static reference_text longitude_of(qb_cell cell, double across)
{
    return reference_degrees(reference_longitude((double)cell.col + across, cell.depth));
}

static reference_text latitude_of(qb_cell cell, double down)
{
    return reference_degrees(reference_latitude((double)cell.row + down, cell.depth));
}

static spelling spell_degrees(qb_cell cell, const char *name, char gap)
{
    if (strcmp(name, "point") == 0)
        return spell("%s%c%s", longitude_of(cell, 0.5).text, gap, latitude_of(cell, 0.5).text);
    const reference_text edges[] = {longitude_of(cell, 0), latitude_of(cell, 1),
                                    longitude_of(cell, 1), latitude_of(cell, 0)};
    const char *w = edges[0].text, *s = edges[1].text, *e = edges[2].text, *n = edges[3].text;
    if (strcmp(name, "bounds") == 0)
        return spell("%s%c%s%c%s%c%s", w, gap, s, gap, e, gap, n);
    if (strcmp(name, "wkt") == 0)
        return spell("POLYGON((%s %s,%s %s,%s %s,%s %s,%s %s))", w, s, e, s, e, n, w, n, w, s);
    fprintf(stderr, "the reference has no notation %s\n", name);
    abort();
}

spelling spell_cell(qb_cell cell, const char *notation_name, char separator)
{
    const char *name = notation_name;
    if (strcmp(name, "quadrant") == 0)
        return spell("%s", reference_quadrant(cell).text);
    if (strcmp(name, "quadkey") == 0)
        return spell("%s", reference_quadkey(cell).text);
    if (strcmp(name, "depth") == 0)
        return spell("%u", cell.depth);
    if (strcmp(name, "grid") == 0)
        return spell("%u%c%" PRIu64 "%c%" PRIu64, cell.depth, separator, cell.row, separator,
                     cell.col);
    if (strcmp(name, "xyz") == 0 || strcmp(name, "mbtiles") == 0) {
        spelling slashed = spell_cell(cell, *name == 'x' ? "tile" : "tms", separator);
        for (char *slash; (slash = strchr(slashed.text, '/'));)
            *slash = separator;
        return slashed;
    }
    if (strcmp(name, "tile") == 0)
        return spell("%u/%" PRIu64 "/%" PRIu64, cell.depth, cell.col, cell.row);
    if (strcmp(name, "tms") == 0)
        return spell("%u/%" PRIu64 "/%" PRIu64, cell.depth, cell.col,
                     (uint64_t)(side_of(cell.depth) - 1 - cell.row));
    if (strcmp(name, "zorder") == 0)
        return spell("%s", reference_decimal(reference_zorder(cell)).text);
    if (strcmp(name, "hilbert") == 0)
        return spell("%s", reference_decimal(reference_hilbert(cell)).text);
    if (strcmp(name, "pmtiles") == 0)
        return spell("%" PRIu64, reference_pmtiles(cell));
    if (strcmp(name, "quadbin") == 0)
        return spell("%" PRIu64, reference_quadbin(cell));
    return spell_degrees(cell, name, separator);
}
