/* A shape from text, whose content tells its form: WKT, EWKT, hex WKB or GeoJSON. */
#ifndef REGION_SHAPE_READER_H
#define REGION_SHAPE_READER_H

#include "region/shape.h"

typedef enum {
    SHAPE_READ, /* it is settled, and is empty if the text was a missing value or an empty shape */
    SHAPE_BAD,
    SHAPE_NO_LIBRARY, /* the text may be good, but this build or machine cannot read it */
} shape_status;

/* Replaces what `out` holds. A problem has no location, and says where in the text it is. */
shape_status shape_read(span text, shape_options options, shape *out, problem *why);

#endif
