/* WKT, as in OGC's Simple Features, and the EWKT of PostGIS.
 *
 * GEOS is not used for this. Its release 3.11 ignores whatever follows a shape, takes two points
 * that lack their comma for one with a height and a measure, and does not say where a fault is. */
#include "region/shape_reader.h"

#include "format/json/parser.h"
#include "text/memory.h"
#include "text/parse.h"

#include <math.h>

typedef struct {
    const char *name;
    unsigned nesting; /* how many lists are around a point; 0 for a collection */
    path_kind kind;
} wkt_type;

static const wkt_type types[] = {
    {"point", 1, PATH_POINTS},          {"multipoint", 2, PATH_POINTS},
    {"linestring", 1, PATH_LINE},       {"multilinestring", 2, PATH_LINE},
    {"polygon", 2, PATH_FIRST_RING},    {"multipolygon", 3, PATH_FIRST_RING},
    {"linearring", 1, PATH_OTHER_RING}, {.name = "geometrycollection"},
};

/* `at` is never on a space. */
typedef struct {
    span text;
    size_t at;
    shape *out;
    problem *why;
} wkt_scan;

static bool refuse_at(const wkt_scan *scan, size_t at, const char *fault)
{
    if (at < scan->text.size)
        return shape_refuse_at(scan->text, at, fault, scan->why);
    return fail(scan->why, NOWHERE,
                "the shape is broken at character %zu, its end: it stops before its last closing "
                "bracket; if it is in CSV, put it in quotes, and see that a spreadsheet has not "
                "cut it short",
                at + 1);
}

/* A word or a number. It is empty at a bracket, a comma or the end. */
static span peek_token(const wkt_scan *scan)
{
    size_t end = scan->at;
    for (; end < scan->text.size; end++) {
        const char byte = scan->text.data[end];
        if (byte <= ',' && (byte == ',' || byte == '(' || byte == ')' || json_is_space(byte)))
            break;
    }
    return (span){scan->text.data + scan->at, end - scan->at};
}

static bool skip(wkt_scan *scan, size_t size)
{
    scan->at = json_skip_space(scan->text, scan->at + size);
    return true;
}

static bool is_at(const wkt_scan *scan, char mark)
{
    return scan->at < scan->text.size && scan->text.data[scan->at] == mark;
}

static bool take_mark(wkt_scan *scan, char mark)
{
    return is_at(scan, mark) && skip(scan, 1);
}

static bool take_word(wkt_scan *scan, const char *word)
{
    return span_is(peek_token(scan), word) && skip(scan, strlen(word));
}

static bool open_list(wkt_scan *scan)
{
    return take_mark(scan, '(') ||
           refuse_at(scan, scan->at, "an opening bracket is missing; add it");
}

static bool close_list(wkt_scan *scan)
{
    return take_mark(scan, ')') ||
           refuse_at(scan, scan->at, "a comma or a closing bracket is missing; add it");
}

/* A height or a measure may be NaN or infinite. */
static bool read_number(span token, bool is_extra, double *value)
{
    const parse_status status = parse_real(token, false, value);
    if (status == PARSE_TOO_LARGE)
        *value = INFINITY;
    if (status == PARSE_OK || status == PARSE_TOO_LARGE)
        return true;
    const span word = span_from(token, token.data[0] == '-' || token.data[0] == '+');
    return is_extra && (span_is(word, "nan") || span_is(word, "inf") || span_is(word, "infinity"));
}

/* `numbers_each` is 0 until the path's first point has set it. */
static bool take_point(wkt_scan *scan, size_t *numbers_each)
{
    const size_t start = scan->at;
    double values[3];
    size_t count = 0;
    for (span token; (token = peek_token(scan)).size > 0; skip(scan, token.size), count++)
        if (!read_number(token, count >= 2, &values[smaller(count, 2)]))
            return refuse_at(scan, scan->at,
                             "a coordinate is not a finite number; correct or remove that point");
    if (count == 0 || scan->at == scan->text.size)
        return refuse_at(scan, scan->at, "a point is missing; match the brackets and commas");
    if (count == 1)
        return refuse_at(scan, start,
                         "a point has only one number; write longitude, a space and latitude, with "
                         "decimal points, and commas only between points");
    if (count > 4 || (*numbers_each != 0 && count != *numbers_each))
        return refuse_at(
            scan, start,
            "the points do not all have the same 2 to 4 numbers; look for a missing comma");
    *numbers_each = count;
    shape_add_point(scan->out, values[0], values[1]);
    return true;
}

static const char *fault_of_path(const shape *whole, const shape_path *path)
{
    if (path->kind == PATH_POINTS)
        return path->count > 1 ? "a POINT has several points; make it a MULTIPOINT" : NULL;
    if (path->kind == PATH_LINE)
        return path->count < 2 ? "a line has too few points; give it 2 or more" : NULL;
    if (path->count >= 3 && !path_is_closed(whole, path))
        return "this ring is not closed; repeat its first point at its end";
    return path->count < 4
               ? "this ring has too few points; give it 3 corners and then the first again"
               : NULL;
}

static bool take_path(wkt_scan *scan, path_kind kind)
{
    const size_t start = scan->at;
    size_t numbers_each = 0;
    if (!open_list(scan))
        return false;
    shape_add_path(scan->out, kind);
    do {
        if (!take_point(scan, &numbers_each))
            return false;
    } while (take_mark(scan, ','));
    const char *fault = fault_of_path(scan->out, &scan->out->paths[scan->out->path_count - 1]);
    return close_list(scan) && (!fault || refuse_at(scan, start, fault));
}

static bool take_list(wkt_scan *scan, unsigned nesting, path_kind kind)
{
    if (take_word(scan, "empty"))
        return true;
    if (nesting == 1)
        return take_path(scan, kind);
    if (!open_list(scan))
        return false;
    const size_t first_path = scan->out->path_count;
    size_t numbers_each = 0;
    do {
        const bool is_hole =
            kind == PATH_FIRST_RING && nesting == 2 && scan->out->path_count > first_path;
        /* The points of a MULTIPOINT need no brackets of their own. */
        const bool is_bare =
            kind == PATH_POINTS && !is_at(scan, '(') && !span_is(peek_token(scan), "empty");
        if (is_bare)
            shape_add_path(scan->out, kind);
        if (!(is_bare ? take_point(scan, &numbers_each)
                      : take_list(scan, nesting - 1, is_hole ? PATH_OTHER_RING : kind)))
            return false;
    } while (take_mark(scan, ','));
    return close_list(scan);
}

/* Z, M or ZM may follow the name, and EWKT joins them to it. */
static const wkt_type *take_type(wkt_scan *scan)
{
    span name = peek_token(scan);
    for (const char *letter = "mz"; *letter; letter++)
        name.size -= name.size > 0 && to_lower(name.data[name.size - 1]) == *letter;
    for (const wkt_type *type = types; type < types + COUNT_OF(types); type++) {
        if (!span_is(name, type->name))
            continue;
        skip(scan, name.size);
        if (!take_word(scan, "zm")) {
            take_word(scan, "z");
            take_word(scan, "m");
        }
        return type;
    }
    return NULL;
}

static bool take_shape(wkt_scan *scan, unsigned nesting)
{
    const wkt_type *type = take_type(scan);
    if (!type && nesting == 0)
        return fail(scan->why, NOWHERE,
                    "%s is not a shape; use WKT, like POLYGON((4 45, 9 45, 9 49, 4 45)), hex WKB "
                    "or a GeoJSON geometry, made of points, lines and polygons",
                    quoted(scan->text).text);
    if (!type)
        return refuse_at(scan, scan->at, "the type is unknown; use points, lines and polygons");
    if (type->nesting > 0) {
        const size_t first_path = scan->out->path_count;
        if (!take_list(scan, type->nesting, type->kind))
            return false;
        /* A LINEARRING is checked as a ring, but has no inside. */
        if (type->kind == PATH_OTHER_RING && scan->out->path_count > first_path)
            scan->out->paths[first_path].kind = PATH_LINE;
        return true;
    }
    if (take_word(scan, "empty"))
        return true;
    if (nesting == SHAPE_MAX_NESTING)
        return refuse_at(scan, scan->at, "collections are nested too deeply; flatten them");
    if (!open_list(scan))
        return false;
    do {
        if (!take_shape(scan, nesting + 1))
            return false;
    } while (take_mark(scan, ','));
    return close_list(scan);
}

/* Moves past "SRID=4326;". */
static bool take_srid(wkt_scan *scan)
{
    const span text = scan->text, prefix = SPAN("srid=");
    if (text.size < prefix.size || !span_is((span){text.data, prefix.size}, prefix.data))
        return true;
    const char *end = memchr(text.data, ';', text.size);
    qb_offset srid;
    if (!end ||
        parse_integer(span_between(text.data + prefix.size, end), false, &srid) != PARSE_OK ||
        srid.magnitude > INT32_MAX)
        return refuse_at(scan, 0, "the SRID is not a number and a semicolon; write SRID=4326;");
    skip(scan, (size_t)(end + 1 - text.data));
    return check_srid(srid.negative ? -(int64_t)srid.magnitude : (int64_t)srid.magnitude,
                      scan->why);
}

bool wkt_read_shape(span text, shape *out, problem *why)
{
    wkt_scan scan = {.text = text, .out = out, .why = why};
    return take_srid(&scan) && take_shape(&scan, 0) &&
           (scan.at == text.size ||
            refuse_at(&scan, scan.at,
                      "there is more after its end; match the brackets, and put several shapes in "
                      "a GEOMETRYCOLLECTION or in rows of their own"));
}
