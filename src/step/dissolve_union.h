/* The outline of an area's cells, through GEOS. */
#ifndef STEP_DISSOLVE_UNION_H
#define STEP_DISSOLVE_UNION_H

#include "region/shape.h"
#include "tally/area_fold.h"

/* False if GEOS cannot be had. */
bool union_is_available(problem *why);

/* Adds valid polygons, in degrees, with their outer rings counter-clockwise and their holes
 * clockwise. No cell is deeper than QB_MAX_DEGREES_DEPTH. */
bool union_of_cells(const area_fold *area, shape *out, problem *why);

#endif
