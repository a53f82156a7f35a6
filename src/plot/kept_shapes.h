/* The queries' shapes, thinned to what a picture can show, in bounded memory. A zeroed set is empty
 * and ready. */
#ifndef PLOT_KEPT_SHAPES_H
#define PLOT_KEPT_SHAPES_H

#include "region/shape.h"

/* Once there are this many, no more shapes are kept. */
enum { MAX_PLOT_POINTS = 250000 };

typedef struct {
    shape paths; /* their longitudes are unrolled */
    uint64_t kept, offered;
} kept_shapes;

void kept_shapes_offer(kept_shapes *self, const shape *settled);

/* With unrolled longitudes, so that west is never above east. */
qb_bounds path_bounds(const shape *whole, const shape_path *path);

#endif
