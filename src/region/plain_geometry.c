/* The fast twin of the GeoJSON reader, for a geometry as nearly every program writes it: its type
 * and then its coordinates, with two plain decimals in each position and its rings closed. It
 * declines anything else, and so has no errors of its own. */
#include "region/forms.h"

#include "format/json_parser.h"
#include "text/parse.h"

typedef struct {
    span text;
    size_t at;
    const geojson_type *type;
    shape *out;
} plain_scan;

static inline bool take_mark(plain_scan *scan, char mark)
{
    scan->at = json_skip_space(scan->text, scan->at);
    const bool is_there = scan->at < scan->text.size && scan->text.data[scan->at] == mark;
    scan->at += is_there;
    return is_there;
}

static bool take_string(plain_scan *scan, span *contents)
{
    if (!take_mark(scan, '"'))
        return false;
    const span rest = span_from(scan->text, scan->at);
    const char *end = memchr(rest.data, '"', rest.size);
    *contents = span_between(rest.data, end ? end : rest.data);
    scan->at += contents->size + (end != NULL);
    return end != NULL;
}

static bool take_key(plain_scan *scan, span name)
{
    span found;
    return take_string(scan, &found) && span_equals(found, name) && take_mark(scan, ':');
}

/* Returns how many there are. The value wraps if they are many, and is then not used. */
static inline size_t take_digits(plain_scan *scan, uint64_t *value)
{
    const size_t start = scan->at;
    size_t at = start;
    for (; at < scan->text.size && is_digit(scan->text.data[at]); at++)
        *value = *value * 10 + (uint64_t)(scan->text.data[at] - '0');
    scan->at = at;
    return at - start;
}

/* Up to 15 digits and their power of ten are exact as doubles, so one division rounds rightly. */
static inline bool take_number(plain_scan *scan, double *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *text = scan->text.data;
    const bool is_negative = take_mark(scan, '-');
    const size_t start = scan->at;
    uint64_t digits = 0;
    const size_t whole = take_digits(scan, &digits);
    const bool has_point = scan->at < scan->text.size && text[scan->at] == '.';
    scan->at += has_point;
    const size_t places = take_digits(scan, &digits);
    if (whole == 0 || (whole > 1 && text[start] == '0') || (has_point && places == 0))
        return false;
    if (whole + places <= 15)
        *value = (double)digits / powers[places];
    else if (parse_real((span){text + start, scan->at - start}, false, value) != PARSE_OK)
        return false;
    *value = is_negative ? -*value : *value;
    return true;
}

static inline bool take_position(plain_scan *scan)
{
    double lon, lat;
    if (!take_mark(scan, '[') || !take_number(scan, &lon) || !take_mark(scan, ',') ||
        !take_number(scan, &lat))
        return false;
    shape_add_point(scan->out, lon, lat);
    return take_mark(scan, ']');
}

static bool take_path(plain_scan *scan, bool is_first)
{
    shape *out = scan->out;
    const bool is_ring = scan->type->kind == PATH_FIRST_RING;
    shape_add_path(out, is_ring && !is_first ? PATH_OTHER_RING : scan->type->kind);
    if (scan->type->nesting == 1)
        return take_position(scan);
    if (!take_mark(scan, '['))
        return false;
    do {
        if (!take_position(scan))
            return false;
    } while (take_mark(scan, ','));
    return take_mark(scan, ']') &&
           (!is_ring || path_is_closed(out, &out->paths[out->path_count - 1]));
}

static bool take_list(plain_scan *scan, unsigned nesting, bool is_first)
{
    if (nesting <= 2)
        return take_path(scan, is_first);
    if (!take_mark(scan, '[') || !take_list(scan, nesting - 1, true))
        return false;
    while (take_mark(scan, ','))
        if (!take_list(scan, nesting - 1, false))
            return false;
    return take_mark(scan, ']');
}

bool geojson_read_plain(span text, shape *out)
{
    plain_scan scan = {.text = text, .out = out};
    span name;
    const bool is_read =
        take_mark(&scan, '{') && take_key(&scan, SPAN("type")) && take_string(&scan, &name) &&
        (scan.type = geojson_type_find(name)) && scan.type->nesting > 0 && take_mark(&scan, ',') &&
        take_key(&scan, SPAN("coordinates")) && take_list(&scan, scan.type->nesting, true) &&
        take_mark(&scan, '}') && scan.at == text.size;
    if (!is_read)
        shape_clear(out);
    return is_read;
}
