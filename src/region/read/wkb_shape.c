/* Decodes hex WKB and steps over its parts before GEOS reads it. GEOS 3.11 ignores bytes after a
 * shape and the SRIDs of its parts, and has no limit on nesting. */
#include "region/read/forms.h"

enum { WKB_POINT = 1, WKB_LINE, WKB_POLYGON, WKB_LAST_COLLECTION = 7 };

/* EWKB sets these in a type. ISO's WKB adds 1000 for heights, 2000 for measures, or 3000. */
static const uint32_t has_height = 0x80000000, has_measure = 0x40000000, has_srid = 0x20000000;

typedef struct {
    span bytes;
    uint64_t at; /* may pass the end */
    bool is_little_endian;
} wkb_scan;

static int hex_value(char digit)
{
    const char lower = to_lower(digit);
    return is_digit(digit) ? digit - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static bool decode(span hex, buffer *bytes, problem *why)
{
    for (size_t i = 0; i < hex.size; i++)
        if (hex_value(hex.data[i]) < 0)
            return fail(why, NOWHERE,
                        "the shape starts like hex WKB, but at character %zu has %s; use only 0 to "
                        "9 and A to F, or write WKT",
                        i + 1, quoted(span_from(hex, i)).text);
    for (size_t i = 0; i + 1 < hex.size; i += 2)
        buffer_add_byte(bytes, (char)(hex_value(hex.data[i]) * 16 + hex_value(hex.data[i + 1])));
    return true;
}

/* Gives 0 past the end. */
static uint32_t take_number(wkb_scan *scan, unsigned size)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < size && scan->at + size <= scan->bytes.size; i++)
        value |= (uint32_t)(uint8_t)scan->bytes.data[scan->at + i]
                 << 8 * (scan->is_little_endian ? i : size - 1 - i);
    scan->at += size;
    return value;
}

static bool has_room(const wkb_scan *scan, problem *why)
{
    return scan->at <= scan->bytes.size ||
           fail(why, NOWHERE, "the shape's WKB is cut short after %s; export it again, whole",
                counted(scan->bytes.size, "byte").text);
}

static bool skip_shape(wkb_scan *scan, unsigned nesting, problem *why)
{
    const uint64_t start = scan->at;
    const uint32_t order = take_number(scan, 1);
    scan->is_little_endian = order == 1;
    const uint32_t flagged = take_number(scan, 4);
    const uint32_t code = flagged & ~(has_height | has_measure | has_srid), type = code % 1000;
    if (!has_room(scan, why))
        return false;
    if (order > 1 || code >= 4000 || type < WKB_POINT || type > WKB_LAST_COLLECTION)
        return fail(why, NOWHERE,
                    "the shape's WKB has an unknown type at byte %s; use points, lines and "
                    "polygons, without curves",
                    grouped(start + 1).text);
    if (flagged & has_srid && !check_srid((int32_t)take_number(scan, 4), why))
        return false;
    if (nesting == SHAPE_MAX_NESTING)
        return fail(why, NOWHERE, "the shape's collections are nested too deeply; flatten them");
    const uint64_t point_size = 8 * (2U + (flagged & has_height || code / 1000 % 2 == 1) +
                                     (flagged & has_measure || code >= 2000));
    const uint32_t count = type == WKB_POINT ? 1 : take_number(scan, 4);
    if (type <= WKB_LINE)
        scan->at += count * point_size;
    for (uint32_t i = 0; type > WKB_LINE && i < count && scan->at <= scan->bytes.size; i++) {
        if (type == WKB_POLYGON) {
            const uint32_t points = take_number(scan, 4);
            scan->at += points * point_size;
        } else if (!skip_shape(scan, nesting + 1, why)) {
            return false;
        }
    }
    return has_room(scan, why);
}

bool wkb_prepare(span hex, buffer *prepared, problem *why)
{
    if (!decode(hex, prepared, why))
        return false;
    wkb_scan scan = {.bytes = buffer_span(prepared)};
    return skip_shape(&scan, 0, why) &&
           (2 * scan.at == hex.size ||
            fail(why, NOWHERE,
                 "the shape's WKB ends at character %s, and there is more after it; give one shape "
                 "in each row",
                 grouped(2 * scan.at).text));
}
