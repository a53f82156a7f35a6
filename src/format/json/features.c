#include "format/json/features.h"

#include "format/geojson_crs.h"
#include "text/memory.h"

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
    parts->id = found[PART_ID];
    return !found[PART_CRS] || geojson_check_crs_member(found[PART_CRS], why);
}
