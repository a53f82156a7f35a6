/* A shape from text, whose content tells its form: WKT, EWKT, hex WKB or GeoJSON. */
#ifndef REGION_SHAPE_READER_H
#define REGION_SHAPE_READER_H

#include "core/bits.h"
#include "format/json/features.h"
#include "region/shape.h"

typedef enum {
    SHAPE_READ, /* normalized; empty if the text was a missing value or an empty shape */
    SHAPE_BAD,
    SHAPE_NO_LIBRARY, /* the text may be good, but this build or machine cannot read it */
} shape_status;

/* Replaces what `out` holds. A problem has no location, and says where in the text it is. */
shape_status shape_read(span text, shape_options options, shape *out, problem *why);

/* The readers of each form of a shape. They add its paths as they are written. */

/* Collections are read by recursion, so their nesting has a limit. */
enum { SHAPE_MAX_NESTING = 64 };

/* False, with `out` cleared, if the text is not of the plainest kind. */
bool geojson_read_plain(span text, shape *out);

/* The JSON parser must be loaded. */
bool geojson_read_shape(span text, shape *out, problem *why);

bool wkt_read_shape(span text, shape *out, problem *why);
bool wkb_read_shape(span hex, shape *out, problem *why);

static inline bool shape_refuse_at(span text, size_t at, const char *fault, problem *why)
{
    return fail(why, NOWHERE, "the shape is broken at character %zu, %s: %s", at + 1,
                quoted((span){text.data + at, smaller(text.size - at, 40)}).text, fault);
}

/* 0 and -1 stand for a system that is not stated. */
static inline bool check_srid(int64_t srid, problem *why)
{
    return srid == 0 || srid == -1 || epsg_is_degrees(srid) ||
           fail(why, NOWHERE,
                "the shape has SRID %lld, which is not WGS 84 degrees; convert it, with "
                "ST_Transform(geometry, 4326) or ogr2ogr -t_srs EPSG:4326",
                (long long)srid);
}

#endif
