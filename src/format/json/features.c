#include "format/json/features.h"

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

enum { PART_TYPE, PART_GEOMETRY, PART_PROPERTIES, PART_ID, PART_CRS, PART_COUNT };

bool is_geometry_type(span type)
{
    static const char *const types[] = {
        "Point",   "MultiPoint",   "LineString",        "MultiLineString",
        "Polygon", "MultiPolygon", "GeometryCollection"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (span_is(type, types[i]))
            return true;
    return false;
}

/* PHP writes an empty object as []. */
static bool take_object(const json_member *member, span *text, problem *why)
{
    if (!member || member->type == JSON_NULL || span_equals(member->text, SPAN("[]")))
        return true;
    *text = member->text;
    return member->type == JSON_OBJECT_START ||
           fail(why, NOWHERE, "the feature has %s for its %s; write an object, or null",
                quoted(member->text).text, quoted(member->name).text);
}

bool feature_take_apart(span record, const json_members *members, feature_parts *parts,
                        problem *why)
{
    static const span names[PART_COUNT] = {
        {"type", 4}, {"geometry", 8}, {"properties", 10}, {"id", 2}, {"crs", 3}};
    const json_member *found[PART_COUNT] = {0};
    *parts = (feature_parts){0};
    for (size_t i = 0; i < members->count; i++) {
        for (size_t part = 0; part < PART_COUNT; part++) {
            if (!span_equals(members->items[i].name, names[part]))
                continue;
            if (found[part])
                return fail(why, NOWHERE, "the feature has the key '%s' twice; keep one of them",
                            names[part].data);
            found[part] = &members->items[i];
        }
    }
    const span type = found[PART_TYPE] ? found[PART_TYPE]->text : SPAN("");
    if (span_is(type, "FeatureCollection"))
        return fail(
            why, NOWHERE,
            "this FeatureCollection is inside an array, or has no array of features; make it "
            "{\"type\": \"FeatureCollection\", \"features\": [...]} on its own");
    if (is_geometry_type(type))
        parts->geometry = record;
    else if (!span_is(type, "Feature"))
        return fail(why, NOWHERE,
                    "%s is not a GeoJSON feature or geometry; give it a \"type\" such as "
                    "\"Feature\", or convert the file with ogr2ogr",
                    quoted(record).text);
    else if (!take_object(found[PART_PROPERTIES], &parts->properties, why) ||
             !take_object(found[PART_GEOMETRY], &parts->geometry, why))
        return false;
    else if (found[PART_PROPERTIES] && parts->properties.size == 0)
        parts->properties = found[PART_PROPERTIES]->text;
    parts->id = found[PART_ID];
    return !found[PART_CRS] || geojson_check_crs_member(found[PART_CRS], why);
}

span feature_id_name(const json_members *properties)
{
    span name = SPAN("id");
    if (json_members_find(properties, name))
        name = SPAN("feature_id");
    return json_members_find(properties, name) ? SPAN("feature_feature_id") : name;
}

/* WKT has room for a height and a measure. */
enum { MOST_WKT_NUMBERS = 4 };

typedef struct {
    buffer text;
    bool is_after_item;    /* so a comma must come before the next */
    unsigned number_count; /* in the present position */
    unsigned dimensions;
} wkt_coordinates;

/* Every array gets brackets but a position, whose opening one is taken back at its first number. */
static bool add_coordinate_event(void *context, const json_event *event)
{
    wkt_coordinates *self = context;
    buffer *out = &self->text;
    if (event->type == JSON_ARRAY_START && self->number_count == 0) {
        buffer_add(out, self->is_after_item ? SPAN(",(") : SPAN("("));
        self->is_after_item = false;
    } else if (event->type == JSON_NUMBER && event->depth > 0 && !self->is_after_item) {
        if (self->number_count++ >= MOST_WKT_NUMBERS)
            return true;
        if (self->number_count == 1)
            out->size--;
        else
            buffer_add_byte(out, ' ');
        buffer_add(out, event->text);
        if (self->number_count > self->dimensions)
            self->dimensions = self->number_count;
    } else if (event->type == JSON_ARRAY_END) {
        if (self->number_count == 0 && !self->is_after_item) {
            out->size--;
            buffer_add(out, SPAN("EMPTY"));
        } else if (self->number_count == 0) {
            buffer_add_byte(out, ')');
        }
        self->number_count = 0;
        self->is_after_item = true;
    } else {
        return false;
    }
    return true;
}

static bool add_wkt_coordinates(buffer *out, span coordinates)
{
    wkt_coordinates found = {0};
    const bool ok = json_parse(coordinates, add_coordinate_event, &found).status == JSON_OK;
    const char *text = buffer_string(&found.text);
    const char *tag = found.dimensions == 4 ? " ZM " : found.dimensions == 3 ? " Z " : "";
    const bool is_empty = text[0] == 'E', is_position = !is_empty && text[0] != '(';
    buffer_printf(out, "%s%s%s%s", is_empty ? " " : tag, is_position ? "(" : "", text,
                  is_position ? ")" : "");
    buffer_free(&found.text);
    return ok;
}

bool geometry_add_wkt(buffer *out, span geometry)
{
    json_members members = {0}, parts = {0};
    json_members_read(&members, geometry);
    const json_member *type = json_members_find(&members, SPAN("type"));
    const bool is_collection = type && span_is(type->text, "GeometryCollection");
    const json_member *body =
        json_members_find(&members, is_collection ? SPAN("geometries") : SPAN("coordinates"));
    bool ok = type && is_geometry_type(type->text) && body && body->type == JSON_ARRAY_START;
    for (size_t i = 0; ok && i < type->text.size; i++)
        buffer_add_byte(out, (char)(to_lower(type->text.data[i]) - 'a' + 'A'));
    if (ok && is_collection) {
        json_members_read(&parts, body->text);
        for (size_t i = 0; ok && i < parts.count; i++) {
            buffer_add_byte(out, i == 0 ? '(' : ',');
            ok = parts.items[i].type == JSON_OBJECT_START &&
                 geometry_add_wkt(out, parts.items[i].text);
        }
        buffer_add(out, parts.count > 0 ? SPAN(")") : SPAN(" EMPTY"));
    } else if (ok) {
        ok = add_wkt_coordinates(out, body->text);
    }
    json_members_free(&members);
    json_members_free(&parts);
    return ok;
}
