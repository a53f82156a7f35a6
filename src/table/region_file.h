/* Reads a region from a file: GeoJSON, WKT, or a table of shapes, boxes, points or cells. */
#ifndef TABLE_REGION_FILE_H
#define TABLE_REGION_FILE_H

#include "output/delivery.h"
#include "region/region.h"

/* Only `file` is needed. */
typedef struct {
    const setting *file, *from, *where;
    bool with_properties;
    const setting *properties; /* NULL for all but the columns that place a feature */
    const setting *wrap, *pad;
} region_request;

/* Adds the features to a region, and leaves it unfinished. Any bad row is a failure. Messages go
 * where those of the job that asks do. */
bool region_read_file(region *into, const region_request *request, const delivery *asker);

#endif
