/* What a GeoJSON record holds. */
#ifndef FORMAT_JSON_FEATURES_H
#define FORMAT_JSON_FEATURES_H

#include "format/json/parser.h"

/* WGS 84, without heights and with. NAD83 and ETRS89 are within about two metres of it. */
static inline bool epsg_is_degrees(int64_t code)
{
    return code == 4326 || code == 4979 || code == 4269 || code == 4258;
}

/* RFC 7946 has no `crs`, but older GeoJSON uses it to say that coordinates are not degrees. This
 * takes the JSON text of its value. It passes if that is null or names degrees. The problem has no
 * location. */
bool geojson_check_crs(span crs, problem *why);
bool geojson_check_crs_member(const json_member *crs, problem *why);

/* A geometry alone is a feature with no properties. What is absent is empty, or NULL, and so is a
 * null geometry. */
typedef struct {
    span geometry, properties;
    const json_member *id;
} feature_parts;

bool is_geometry_type(span type);

/* Takes a well-formed record and its members. The problem has no location. */
bool feature_take_apart(span record, const json_members *members, feature_parts *parts,
                        problem *why);

/* The column for a feature's own id, which gives way to a property of that name. */
span feature_id_name(const json_members *properties);

/* Appends well-formed JSON as WKT, with the same digits. If it is no geometry, this returns false,
 * and may have appended a part. */
bool geometry_add_wkt(buffer *out, span geometry);

#endif
