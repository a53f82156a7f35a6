/* Looks WKT over before GEOS reads it.
 *
 * GEOS 3.11 ignores whatever follows a shape, takes two points that lack their comma for one with
 * a height and a measure, and takes a point of NaN for an empty one. It also knows nothing of EWKT,
 * and its errors do not say where they are. */
#include "region/read/forms.h"

#include "format/json_parser.h"
#include "text/memory.h"
#include "text/parse.h"

typedef struct {
    span text;
    size_t at, nesting;
    bool in_polygon, in_line, has_ended;
    /* The list of points that is being read. */
    size_t list_start, points, numbers, numbers_each;
    span first[2], last[2];
    size_t point_start;
} wkt_scan;

static bool refuse_at(const wkt_scan *scan, size_t at, const char *fault, problem *why)
{
    return fail(why, NOWHERE, "the shape is broken at character %zu, %s: %s", at + 1,
                at < scan->text.size
                    ? quoted((span){scan->text.data + at, smaller(scan->text.size - at, 40)}).text
                    : "its end",
                fault);
}

static bool is_letter(char byte)
{
    return to_lower(byte) >= 'a' && to_lower(byte) <= 'z';
}

static span take_token(wkt_scan *scan)
{
    const size_t start = scan->at;
    for (; scan->at < scan->text.size; scan->at++) {
        const char byte = scan->text.data[scan->at];
        if (byte <= ',' && (byte == ',' || byte == '(' || byte == ')' || json_is_space(byte)))
            break;
    }
    return (span){scan->text.data + start, scan->at - start};
}

static bool is_same_number(span a, span b)
{
    double first, second;
    return span_equals(a, b) || parse_real(a, false, &first) != PARSE_OK ||
           parse_real(b, false, &second) != PARSE_OK || first == second;
}

static bool end_point(wkt_scan *scan, problem *why)
{
    if (scan->numbers == 0)
        return true;
    if (scan->points++ == 0) {
        scan->numbers_each = scan->numbers;
        memcpy(scan->first, scan->last, sizeof scan->first);
    }
    const size_t numbers = scan->numbers;
    scan->numbers = 0;
    if (numbers < 2)
        return refuse_at(scan, scan->point_start,
                         "a point has only one number; write longitude, a space and latitude, with "
                         "decimal points, and commas only between points",
                         why);
    return (numbers == scan->numbers_each && numbers <= 4) ||
           refuse_at(scan, scan->point_start,
                     "the points do not all have the same 2 to 4 numbers; look for a missing comma",
                     why);
}

static bool end_list(wkt_scan *scan, problem *why)
{
    const size_t points = scan->points;
    scan->points = 0;
    if (points == 1 && scan->in_line)
        return refuse_at(scan, scan->list_start, "a line has too few points; give it 2 or more",
                         why);
    if (points == 0 || !scan->in_polygon)
        return true;
    if (points >= 3 && !(is_same_number(scan->first[0], scan->last[0]) &&
                         is_same_number(scan->first[1], scan->last[1])))
        return refuse_at(scan, scan->list_start,
                         "this ring is not closed; repeat its first point at its end", why);
    return points >= 4 ||
           refuse_at(scan, scan->list_start,
                     "this ring has too few points; give it 3 corners and then the first again",
                     why);
}

static bool is_decimal(span token)
{
    bool has_digit = false;
    for (size_t i = 0; i < token.size; i++) {
        const char byte = token.data[i];
        if (is_digit(byte))
            has_digit = true;
        else if (byte != '.' && byte != '-' && byte != '+' && to_lower(byte) != 'e')
            return false;
    }
    return has_digit;
}

/* A height or a measure may be NaN, and is left to GEOS. */
static bool take_number(wkt_scan *scan, span token, problem *why)
{
    const size_t at = scan->at - token.size;
    if (scan->numbers == 0)
        scan->point_start = at;
    if (scan->numbers++ >= 2)
        return true;
    scan->last[scan->numbers - 1] = token;
    return is_decimal(token) ||
           refuse_at(scan, at, "a coordinate is not a finite number; correct or remove that point",
                     why);
}

/* The length of the type's name that starts a word, or 0. EWKT joins Z and M to it. */
static size_t find_type(wkt_scan *scan, span word)
{
    static const char *const types[] = {"point",      "multipoint",      "geometrycollection",
                                        "linestring", "multilinestring", "linearring",
                                        "polygon",    "multipolygon"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const size_t length = strlen(types[i]);
        if (word.size < length || !span_is((span){word.data, length}, types[i]))
            continue;
        const span rest = span_from(word, length);
        if (rest.size > 0 && !span_is(rest, "z") && !span_is(rest, "m") && !span_is(rest, "zm"))
            continue;
        scan->in_line = strstr(types[i], "line") != NULL;
        scan->in_polygon = strstr(types[i], "polygon") != NULL;
        return length;
    }
    return 0;
}

static bool refuse_unknown(span text, problem *why)
{
    return fail(why, NOWHERE,
                "%s is not a shape; use WKT, like POLYGON((4 45, 9 45, 9 49, 4 45)), hex WKB or a "
                "GeoJSON geometry, made of points, lines and polygons",
                quoted(text).text);
}

/* Moves past "SRID=4326;". */
static bool take_srid(wkt_scan *scan, problem *why)
{
    const span text = scan->text, prefix = SPAN("srid=");
    if (text.size < prefix.size || !span_is((span){text.data, prefix.size}, prefix.data))
        return true;
    const char *end = memchr(text.data, ';', text.size);
    qb_offset srid;
    if (!end ||
        parse_integer(span_between(text.data + prefix.size, end), false, &srid) != PARSE_OK ||
        srid.magnitude > INT32_MAX)
        return refuse_at(scan, 0, "the SRID is not a number and a semicolon; write SRID=4326;",
                         why);
    scan->at = json_skip_space(text, (size_t)(end + 1 - text.data));
    return check_srid(srid.negative ? -(int64_t)srid.magnitude : (int64_t)srid.magnitude, why);
}

static bool take_mark(wkt_scan *scan, problem *why)
{
    const char mark = scan->text.data[scan->at];
    if (mark == '(') {
        scan->list_start = scan->at++;
        scan->points = scan->numbers = 0;
        return ++scan->nesting <= SHAPE_MAX_NESTING ||
               refuse_at(scan, scan->list_start, "collections are nested too deeply; flatten them",
                         why);
    }
    if (scan->nesting == 0)
        return refuse_at(scan, scan->at, "an opening bracket is missing; add it", why);
    scan->at++;
    scan->has_ended = mark == ')' && --scan->nesting == 0;
    return end_point(scan, why) && (mark == ',' || end_list(scan, why));
}

bool wkt_prepare(span text, buffer *prepared, problem *why)
{
    wkt_scan scan = {.text = text};
    if (!take_srid(&scan, why))
        return false;
    const size_t start = scan.at;
    size_t copied = start;
    for (; scan.at < text.size; scan.at = json_skip_space(text, scan.at)) {
        if (scan.has_ended)
            return refuse_at(&scan, scan.at,
                             "there is more after its end; match the brackets, and put several "
                             "shapes in a GEOMETRYCOLLECTION or in rows of their own",
                             why);
        const size_t at = scan.at;
        const span token = take_token(&scan);
        const bool is_word = token.size > 0 && is_letter(token.data[0]);
        const size_t type_length = is_word ? find_type(&scan, token) : 0;
        if (type_length > 0) {
            buffer_add(prepared, span_between(text.data + copied, token.data + type_length));
            buffer_add_byte(prepared, ' ');
            copied = at + type_length;
        } else if (at == start) {
            return refuse_unknown(text, why);
        } else if (is_word && span_is(token, "empty")) {
            scan.has_ended = scan.nesting == 0;
        } else if (is_word &&
                   (span_is(token, "z") || span_is(token, "m") || span_is(token, "zm"))) {
            continue;
        } else if (!(token.size == 0 ? take_mark(&scan, why) : take_number(&scan, token, why))) {
            return false;
        }
    }
    buffer_add(prepared, span_from(text, copied));
    return scan.has_ended ||
           refuse_at(&scan, text.size,
                     "it stops before its last closing bracket; if it is in CSV, put it in quotes, "
                     "and see that a spreadsheet has not cut it short",
                     why);
}
