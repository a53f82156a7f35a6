#include "format/json/crs.h"

#include "text/memory.h"
#include "text/parse.h"

/* The system is named by `name`, or in the oldest files by `code` or `urn`. */
typedef struct {
    bool is_name_next;
    buffer name;
} crs_search;

static bool find_name(void *context, const json_event *event)
{
    crs_search *self = context;
    if (self->is_name_next && (event->type == JSON_STRING || event->type == JSON_NUMBER)) {
        buffer_add(&self->name, event->text);
        return false;
    }
    self->is_name_next =
        event->type == JSON_KEY && (span_is(event->text, "name") || span_is(event->text, "code") ||
                                    span_is(event->text, "urn"));
    return true;
}

/* The code ends the name: EPSG:4326, urn:ogc:def:crs:OGC:1.3:CRS84, or a URL. */
static bool is_degrees(span name)
{
    static const char *const codes[] = {"CRS84", "CRS84h", "84", "WGS84", "CRS83"};
    size_t start = name.size;
    while (start > 0 && !span_has(SPAN(":/#"), name.data[start - 1]))
        start--;
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (span_is(span_from(name, start), codes[i]))
            return true;
    qb_offset code;
    return parse_integer(span_from(name, start), false, &code) == PARSE_OK &&
           epsg_is_degrees((int64_t)code.magnitude);
}

static bool check_name(span name, problem *why)
{
    return is_degrees(name) ||
           fail(why, NOWHERE,
                "the crs is %s, not WGS 84 degrees; convert the file: ogr2ogr -t_srs "
                "EPSG:4326 OUT.geojson IN.geojson",
                quoted(name).text);
}

bool geojson_check_crs(span crs, problem *why)
{
    crs_search search = {.is_name_next = true};
    json_parse(crs, find_name, &search);
    const bool ok = span_equals(crs, SPAN("null")) ||
                    check_name(search.name.size > 0 ? buffer_span(&search.name) : crs, why);
    buffer_free(&search.name);
    return ok;
}

bool geojson_check_crs_member(const json_member *crs, problem *why)
{
    return crs->type == JSON_STRING ? check_name(crs->text, why)
                                    : geojson_check_crs(crs->text, why);
}
