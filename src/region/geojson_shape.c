/* A GeoJSON geometry, from the parser's events. A feature or a collection of them gives its
 * geometries.
 *
 * An object's `type` may come after its `coordinates`. So each innermost list of positions becomes
 * a path as it is read, and the paths are given their kinds when the object ends. */
#include "format/json/features.h"
#include "format/json/parser.h"
#include "region/shape_reader.h"
#include "text/memory.h"
#include "text/parse.h"

#include <math.h>

typedef enum {
    MEMBER_OTHER,
    MEMBER_TYPE,
    MEMBER_COORDINATES,
    MEMBER_CRS,
    MEMBER_GEOMETRY,
    MEMBER_GEOMETRIES,
    MEMBER_FEATURES,
    MEMBER_COUNT,
} member;

static const char *const member_names[MEMBER_COUNT] = {
    "", "type", "coordinates", "crs", "geometry", "geometries", "features"};

typedef struct {
    const char *name;
    const char *content; /* the member that it is made of */
    unsigned nesting;    /* how many arrays are around a number; 0 if it has no coordinates */
    path_kind kind;
} geojson_type;

static const geojson_type types[] = {
    {"Point", "coordinates", 1, PATH_POINTS},
    {"MultiPoint", "coordinates", 2, PATH_POINTS},
    {"LineString", "coordinates", 2, PATH_LINE},
    {"MultiLineString", "coordinates", 3, PATH_LINE},
    {"Polygon", "coordinates", 3, PATH_FIRST_RING},
    {"MultiPolygon", "coordinates", 4, PATH_FIRST_RING},
    {.name = "GeometryCollection", .content = "geometries"},
    {.name = "Feature", .content = "geometry"},
    {.name = "FeatureCollection", .content = "features"},
};

/* NULL if there is none. */
static const geojson_type *geojson_type_find(span name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (span_is(name, types[i].name))
            return &types[i];
    return NULL;
}

static member member_find(span name)
{
    for (member each = MEMBER_TYPE; each < MEMBER_COUNT; each++)
        if (span_equals(name, span_of(member_names[each])))
            return each;
    return MEMBER_OTHER;
}

typedef struct {
    const char *start;
    unsigned depth;
    const geojson_type *type;
    member reading;
    unsigned members_seen; /* a bit for each */
    size_t first_path;
    unsigned nesting;           /* of its numbers, or 0 before the first */
    const char *empty_position; /* which only a MultiPoint may have */
} open_object;

typedef struct {
    span text;
    shape *out;
    problem *why;
    open_object objects[JSON_MAX_NESTING + 1];
    size_t object_count;
    const char *value_start; /* of a position or a crs */
    double position[2];
    size_t numbers;
    /* The least nesting of an array that began since the last position. */
    unsigned outermost_opened;
} geojson_reader;

static bool refuse_at(const geojson_reader *self, const char *place, const char *fault)
{
    return shape_refuse_at(self->text, (size_t)(place - self->text.data), fault, self->why);
}

static const char short_position[] =
    "a position must have 2 numbers or more; write [longitude, latitude]";

static bool take_number(geojson_reader *self, open_object *object, const json_event *event)
{
    const unsigned nesting = event->depth - object->depth - 1;
    if (object->nesting == 0)
        object->nesting = nesting;
    if (nesting == 0 || nesting != object->nesting)
        return refuse_at(self, event->source.data,
                         "the coordinates are not nested evenly; match their brackets");
    if (self->numbers < 2 &&
        parse_real(event->text, false, &self->position[self->numbers]) != PARSE_OK)
        self->position[self->numbers] = INFINITY;
    self->numbers++;
    return true;
}

static bool end_position(geojson_reader *self, const open_object *object)
{
    if (self->numbers < 2)
        return refuse_at(self, self->value_start, short_position);
    /* Besides its own array, a position may be the first in a path's and in a polygon's. */
    const unsigned opened = object->nesting + 1 - self->outermost_opened;
    if (opened > 1 || object->nesting == 1)
        shape_add_path(self->out,
                       opened == 2 && object->nesting > 2 ? PATH_OTHER_RING : PATH_FIRST_RING);
    shape_add_point(self->out, self->position[0], self->position[1]);
    self->numbers = 0;
    self->outermost_opened = UINT32_MAX;
    return true;
}

static bool take_coordinates(geojson_reader *self, open_object *object, const json_event *event)
{
    const unsigned nesting = event->depth - object->depth;
    if (event->type == JSON_NUMBER)
        return take_number(self, object, event);
    if (event->type == JSON_ARRAY_START && self->numbers == 0) {
        self->value_start = event->source.data;
        self->outermost_opened = (unsigned)smaller(self->outermost_opened, nesting);
        return true;
    }
    if (event->type == JSON_ARRAY_END) {
        if (self->numbers == 0 && nesting == object->nesting)
            object->empty_position = self->value_start;
        return self->numbers == 0 || end_position(self, object);
    }
    if (event->type == JSON_NULL && (nesting == 1 || self->numbers >= 2))
        return true;
    return refuse_at(self, event->source.data,
                     "a coordinate is not a number; write each position as [longitude, latitude], "
                     "without quotes");
}

static bool take_type(const geojson_reader *self, open_object *object, const json_event *event)
{
    object->type = geojson_type_find(event->text);
    return object->type || refuse_at(self, event->source.data,
                                     "the type is unknown; use Point, LineString, Polygon, one of "
                                     "those after Multi, or GeometryCollection");
}

static bool take_crs(geojson_reader *self, const open_object *object, const json_event *event)
{
    if (event->depth > object->depth + 1)
        return true;
    if (event->type != JSON_OBJECT_END && event->type != JSON_ARRAY_END)
        self->value_start = event->source.data;
    return event->type == JSON_OBJECT_START || event->type == JSON_ARRAY_START ||
           geojson_check_crs(
               span_between(self->value_start, event->source.data + event->source.size), self->why);
}

static bool take_member_name(geojson_reader *self, open_object *object, const json_event *event)
{
    object->reading = member_find(event->text);
    if (object->reading == MEMBER_OTHER)
        return true;
    const bool is_repeated = object->members_seen >> object->reading & 1;
    object->members_seen |= 1U << object->reading;
    self->outermost_opened = UINT32_MAX;
    return !is_repeated || refuse_at(self, event->source.data, "this member is repeated; keep one");
}

/* Closing a ring moves the points after it, so the object's paths are added anew. */
static void close_rings(shape *out, size_t first_path)
{
    while (first_path < out->path_count && path_is_closed(out, &out->paths[first_path]))
        first_path++;
    if (first_path == out->path_count)
        return;
    shape rest = {0};
    for (size_t r = first_path; r < out->path_count; r++) {
        const shape_path *ring = &out->paths[r];
        const shape_point *points = out->points + ring->first;
        shape_add_path(&rest, ring->kind);
        for (size_t i = 0; i < ring->count + !path_is_closed(out, ring); i++)
            shape_add_point(&rest, points[i % ring->count].lon, points[i % ring->count].lat);
    }
    out->point_count = out->paths[first_path].first;
    out->path_count = first_path;
    shape_append(out, &rest, 0);
    shape_free(&rest);
}

static bool end_object(geojson_reader *self, const open_object *object)
{
    const geojson_type *type = object->type;
    if (!type)
        return refuse_at(self, object->start,
                         "this object has no \"type\"; give it one, such as \"Polygon\"");
    if ((object->members_seen & ~(1U << MEMBER_TYPE | 1U << MEMBER_CRS)) !=
        1U << member_find(span_of(type->content)))
        return refuse_at(self, object->start,
                         phrase_of("a %s is made of \"%s\" alone; give it that, or change its type",
                                   type->name, type->content)
                             .text);
    if (object->nesting != 0 && object->nesting != type->nesting)
        return refuse_at(
            self, object->start,
            phrase_of("a %s has its numbers within %s, not %u; change its type or its brackets",
                      type->name, counted(type->nesting, "array").text, object->nesting)
                .text);
    if (object->empty_position && type->kind != PATH_POINTS)
        return refuse_at(self, object->empty_position, short_position);
    if (type->kind == PATH_FIRST_RING)
        close_rings(self->out, object->first_path);
    else if (type->nesting > 0)
        for (size_t i = object->first_path; i < self->out->path_count; i++)
            self->out->paths[i].kind = type->kind;
    self->object_count--;
    return true;
}

/* A geometry, or a list of geometries or features. */
static bool take_part(geojson_reader *self, const json_event *event)
{
    if (event->type == JSON_OBJECT_START)
        self->objects[self->object_count++] = (open_object){.start = event->source.data,
                                                            .depth = event->depth,
                                                            .first_path = self->out->path_count};
    else if (event->type != JSON_NULL && event->type != JSON_ARRAY_START &&
             event->type != JSON_ARRAY_END)
        return refuse_at(self, event->source.data,
                         "this is not a geometry; write an object or null");
    return true;
}

static bool take_event(void *context, const json_event *event)
{
    geojson_reader *self = context;
    if (self->object_count == 0)
        return take_part(self, event);
    open_object *object = &self->objects[self->object_count - 1];
    if (event->depth == object->depth)
        return end_object(self, object);
    if (event->type == JSON_KEY && event->depth == object->depth + 1)
        return take_member_name(self, object, event);
    switch (object->reading) {
    case MEMBER_COORDINATES:
        return take_coordinates(self, object, event);
    case MEMBER_TYPE:
        return take_type(self, object, event);
    case MEMBER_CRS:
        return take_crs(self, object, event);
    case MEMBER_OTHER:
        return true;
    default:
        return take_part(self, event);
    }
}

bool geojson_read_shape(span text, shape *out, problem *why)
{
    geojson_reader reader = {.text = text, .out = out, .why = why};
    const json_outcome outcome = json_parse(text, take_event, &reader);
    if (outcome.cause)
        problem_set(why, NOWHERE, "in the shape, at character %zu, %s", outcome.offset + 1,
                    json_describe_fault(text, outcome).text);
    return outcome.status == JSON_OK;
}

/* The fast twin of the GeoJSON reader, for a geometry as nearly every program writes it: its type
 * and then its coordinates, with two plain decimals in each position and its rings closed. It
 * declines anything else, and so has no errors of its own. */

typedef struct {
    span text;
    size_t at;
    const geojson_type *type;
    shape *out;
} plain_scan;

static inline bool scan_mark(plain_scan *scan, char mark)
{
    scan->at = json_skip_space(scan->text, scan->at);
    const bool is_there = scan->at < scan->text.size && scan->text.data[scan->at] == mark;
    scan->at += is_there;
    return is_there;
}

static bool scan_string(plain_scan *scan, span *contents)
{
    if (!scan_mark(scan, '"'))
        return false;
    const span rest = span_from(scan->text, scan->at);
    const char *end = memchr(rest.data, '"', rest.size);
    *contents = span_between(rest.data, end ? end : rest.data);
    scan->at += contents->size + (end != NULL);
    return end != NULL;
}

static bool scan_member_name(plain_scan *scan, span name)
{
    span found;
    return scan_string(scan, &found) && span_equals(found, name) && scan_mark(scan, ':');
}

/* Returns how many there are. The value wraps if they are many, and is then not used. */
static inline size_t scan_digits(plain_scan *scan, uint64_t *value)
{
    const size_t start = scan->at;
    const span text = scan->text;
    size_t at = start;
    uint64_t digits = *value;
    for (; at < text.size && is_digit(text.data[at]); at++)
        digits = digits * 10 + (uint64_t)(text.data[at] - '0');
    *value = digits;
    scan->at = at;
    return at - start;
}

/* Up to 15 digits and their power of ten are exact as doubles, so one division rounds rightly. */
static inline bool scan_number(plain_scan *scan, double *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *text = scan->text.data;
    const bool is_negative = scan_mark(scan, '-');
    const size_t start = scan->at;
    uint64_t digits = 0;
    const size_t whole = scan_digits(scan, &digits);
    const bool has_point = scan->at < scan->text.size && text[scan->at] == '.';
    scan->at += has_point;
    const size_t places = scan_digits(scan, &digits);
    if (whole == 0 || (whole > 1 && text[start] == '0') || (has_point && places == 0))
        return false;
    if (whole + places <= 15)
        *value = (double)digits / powers[places];
    else if (whole + places < COUNT_OF(powers_of_ten))
        *value = divide_exactly(digits, places);
    else if (parse_real((span){text + start, scan->at - start}, false, value) != PARSE_OK)
        return false;
    *value = is_negative ? -*value : *value;
    return true;
}

static inline bool scan_position(plain_scan *scan)
{
    double lon, lat;
    if (!scan_mark(scan, '[') || !scan_number(scan, &lon) || !scan_mark(scan, ',') ||
        !scan_number(scan, &lat))
        return false;
    shape_add_point(scan->out, lon, lat);
    return scan_mark(scan, ']');
}

static bool scan_path(plain_scan *scan, bool is_first)
{
    shape *out = scan->out;
    const bool is_ring = scan->type->kind == PATH_FIRST_RING;
    shape_add_path(out, is_ring && !is_first ? PATH_OTHER_RING : scan->type->kind);
    if (scan->type->nesting == 1)
        return scan_position(scan);
    if (!scan_mark(scan, '['))
        return false;
    do {
        if (!scan_position(scan))
            return false;
    } while (scan_mark(scan, ','));
    return scan_mark(scan, ']') &&
           (!is_ring || path_is_closed(out, &out->paths[out->path_count - 1]));
}

static bool scan_list(plain_scan *scan, unsigned nesting, bool is_first)
{
    if (nesting <= 2)
        return scan_path(scan, is_first);
    if (!scan_mark(scan, '[') || !scan_list(scan, nesting - 1, true))
        return false;
    while (scan_mark(scan, ','))
        if (!scan_list(scan, nesting - 1, false))
            return false;
    return scan_mark(scan, ']');
}

bool geojson_read_plain(span text, shape *out)
{
    plain_scan scan = {.text = text, .out = out};
    span name;
    const bool is_read = scan_mark(&scan, '{') && scan_member_name(&scan, SPAN("type")) &&
                         scan_string(&scan, &name) && (scan.type = geojson_type_find(name)) &&
                         scan.type->nesting > 0 && scan_mark(&scan, ',') &&
                         scan_member_name(&scan, SPAN("coordinates")) &&
                         scan_list(&scan, scan.type->nesting, true) && scan_mark(&scan, '}') &&
                         scan.at == text.size;
    if (!is_read)
        shape_clear(out);
    return is_read;
}
