/* RFC 7946 has no `crs`, but older GeoJSON uses it to say that coordinates are not degrees. */
#ifndef FORMAT_JSON_CRS_H
#define FORMAT_JSON_CRS_H

#include "format/json/parser.h"

/* WGS 84, without heights and with. NAD83 and ETRS89 are within about two metres of it. */
static inline bool epsg_is_degrees(int64_t code)
{
    return code == 4326 || code == 4979 || code == 4269 || code == 4258;
}

/* Takes the JSON text of a `crs` member's value. It passes if that is null or names degrees. The
 * problem has no location. */
bool geojson_check_crs(span crs, problem *why);
bool geojson_check_crs_member(const json_member *crs, problem *why);

#endif
