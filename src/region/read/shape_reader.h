/* A shape from text, whose content tells its form: WKT, EWKT, hex WKB or GeoJSON. */
#ifndef REGION_READ_SHAPE_READER_H
#define REGION_READ_SHAPE_READER_H

#include "region/shape.h"

/* A zeroed reader is ready. It belongs to one thread. */
typedef struct {
    struct geos_reader *geos; /* made when it is first needed */
} shape_reader;

typedef enum {
    SHAPE_READ, /* it is settled, and is empty if the text was a missing value or an empty shape */
    SHAPE_BAD,
    SHAPE_NO_LIBRARY, /* the text may be good, but this build or machine cannot read it */
} shape_status;

/* Replaces what `out` holds. A problem has no location, and says where in the text it is. */
shape_status shape_read(shape_reader *self, span text, shape_options options, shape *out,
                        problem *why);

void shape_reader_free(shape_reader *self);

#endif
