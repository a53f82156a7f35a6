/* The plain scanner of GeoJSON geometries, against the parser. */
#ifndef TESTS_SHAPE_TWINS_H
#define TESTS_SHAPE_TWINS_H

#include "text/span.h"

/* What differs, or NULL. Sets whether the scanner took the text. */
const char *compare_geojson_readers(span text, bool *is_plain);

#endif
