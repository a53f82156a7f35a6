/* WKB in hexadecimal, as ISO and PostGIS write it.
 *
 * GEOS is not used for this. Its release 3.11 ignores bytes after a shape and the SRIDs of its
 * parts, and has no limit on nesting. */
#include "region/shape_reader.h"

#include <math.h>

enum { WKB_POINT = 1, WKB_LINE, WKB_POLYGON, WKB_LAST_COLLECTION = 7 };

/* EWKB sets these in a type. ISO's WKB adds 1000 for heights, 2000 for measures, or 3000. */
static const uint32_t has_height = 0x80000000, has_measure = 0x40000000, has_srid = 0x20000000;

typedef struct {
    const char *digits;
    uint64_t at, size; /* in bytes; `at` may pass the end */
    bool is_little_endian;
    shape *out;
    problem *why;
} wkb_scan;

/* Gives 0 past the end. In ASCII, the letters have bit 6 set and count from 1. */
static uint64_t take_number(wkb_scan *scan, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size && scan->at + size <= scan->size; i++) {
        const char *pair = scan->digits + 2 * (scan->at + i);
        const int high = pair[0] % 16 + pair[0] / 64 * 9, low = pair[1] % 16 + pair[1] / 64 * 9;
        value |= (uint64_t)(16 * high + low) << 8 * (scan->is_little_endian ? i : size - 1 - i);
    }
    scan->at += size;
    return value;
}

static double take_double(wkb_scan *scan)
{
    const uint64_t bits = take_number(scan, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool has_room(const wkb_scan *scan, uint64_t wanted)
{
    return scan->at + wanted <= scan->size ||
           fail(scan->why, NOWHERE, "the shape's WKB is cut short after %s; export it again, whole",
                counted(scan->size, "byte").text);
}

static bool take_path(wkb_scan *scan, path_kind kind, uint64_t numbers_each)
{
    const uint64_t start = scan->at, count = kind == PATH_POINTS ? 1 : take_number(scan, 4);
    if (!has_room(scan, count * numbers_each * sizeof(double)))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        const double lon = take_double(scan), lat = take_double(scan);
        scan->at += (numbers_each - 2) * sizeof(double);
        /* This is how WKB writes an empty point. */
        if (kind == PATH_POINTS && isnan(lon) && isnan(lat))
            return true;
        if (i == 0)
            shape_add_path(scan->out, kind);
        shape_add_point(scan->out, lon, lat);
    }
    return kind < PATH_FIRST_RING || count == 0 ||
           path_is_closed(scan->out, &scan->out->paths[scan->out->path_count - 1]) ||
           fail(scan->why, NOWHERE,
                "the ring at byte %s of the shape's WKB is not closed; repeat its first point at "
                "its end",
                grouped(start + 1).text);
}

static bool take_shape(wkb_scan *scan, unsigned nesting)
{
    const uint64_t start = scan->at, order = take_number(scan, 1);
    scan->is_little_endian = order == 1;
    const uint64_t flagged = take_number(scan, 4);
    const uint64_t code = flagged & ~(has_height | has_measure | has_srid), type = code % 1000;
    if (!has_room(scan, 0))
        return false;
    if (order > 1 || code >= 4000 || type < WKB_POINT || type > WKB_LAST_COLLECTION)
        return fail(scan->why, NOWHERE,
                    "the shape's WKB has an unknown type at byte %s; use points, lines and "
                    "polygons, without curves",
                    grouped(start + 1).text);
    if (flagged & has_srid && !check_srid((int32_t)take_number(scan, 4), scan->why))
        return false;
    if (nesting == SHAPE_MAX_NESTING)
        return fail(scan->why, NOWHERE,
                    "the shape's collections are nested too deeply; flatten them");
    const uint64_t numbers_each = 2U + (flagged & has_height || code / 1000 % 2 == 1) +
                                  (flagged & has_measure || code >= 2000);
    if (type <= WKB_LINE)
        return take_path(scan, type == WKB_POINT ? PATH_POINTS : PATH_LINE, numbers_each);
    const size_t first_path = scan->out->path_count;
    for (uint64_t parts = take_number(scan, 4); parts > 0; parts--) {
        const path_kind ring =
            scan->out->path_count == first_path ? PATH_FIRST_RING : PATH_OTHER_RING;
        if (!(type == WKB_POLYGON ? take_path(scan, ring, numbers_each)
                                  : take_shape(scan, nesting + 1)))
            return false;
    }
    return has_room(scan, 0);
}

bool wkb_read_shape(span hex, shape *out, problem *why)
{
    for (size_t i = 0; i < hex.size; i++)
        if (!is_digit(hex.data[i]) && (to_lower(hex.data[i]) < 'a' || to_lower(hex.data[i]) > 'f'))
            return fail(why, NOWHERE,
                        "the shape starts like hex WKB, but at character %zu has %s; use only 0 to "
                        "9 and A to F, or write WKT",
                        i + 1, quoted(span_from(hex, i)).text);
    wkb_scan scan = {.digits = hex.data, .size = hex.size / 2, .out = out, .why = why};
    return take_shape(&scan, 0) &&
           (2 * scan.at == hex.size ||
            fail(why, NOWHERE,
                 "the shape's WKB ends at character %s, and there is more after it; give one shape "
                 "in each row",
                 grouped(2 * scan.at).text));
}
