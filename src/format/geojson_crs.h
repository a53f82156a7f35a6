/* RFC 7946 has no `crs`, but older GeoJSON uses it to say that coordinates are not degrees. */
#ifndef FORMAT_GEOJSON_CRS_H
#define FORMAT_GEOJSON_CRS_H

#include "format/json_members.h"

/* Takes the JSON text of a `crs` member's value. It passes if that is null or names WGS 84. The
 * problem has no location. */
bool geojson_check_crs(span crs, problem *why);
bool geojson_check_crs_member(const json_member *crs, problem *why);

#endif
