/* The readers of each form of a shape. They add its paths as they are written. */
#ifndef REGION_READ_FORMS_H
#define REGION_READ_FORMS_H

#include "region/read/shape_reader.h"

/* GEOS reads collections by recursion, so their nesting has a limit. */
enum { SHAPE_MAX_NESTING = 64 };

typedef struct {
    const char *name;
    const char *content; /* the member that it is made of */
    unsigned nesting;    /* how many arrays are around a number; 0 if it has no coordinates */
    path_kind kind;
} geojson_type;

/* NULL if there is none. */
const geojson_type *geojson_type_find(span name);

/* False, with `out` cleared, if the text is not of the plainest kind. */
bool geojson_read_plain(span text, shape *out);

/* The JSON parser must be loaded. */
shape_status geojson_read_shape(span text, shape *out, problem *why);

shape_status geos_read_shape(struct geos_reader **reader, span text, bool is_binary, shape *out,
                             problem *why);
void geos_reader_free(struct geos_reader *reader);

/* These refuse what GEOS would misread in silence, or refuse without saying where. Each gives the
 * bytes for GEOS to read. */
bool wkt_prepare(span text, buffer *prepared, problem *why);
bool wkb_prepare(span hex, buffer *prepared, problem *why);

/* 0 and -1 stand for a system that is not stated. */
static inline bool check_srid(int64_t srid, problem *why)
{
    return srid == 4326 || srid == 0 || srid == -1 ||
           fail(why, NOWHERE,
                "the shape has SRID %lld, and only 4326 (WGS 84 degrees) is read; convert it, with "
                "ST_Transform(geometry, 4326) or ogr2ogr -t_srs EPSG:4326",
                (long long)srid);
}

#endif
