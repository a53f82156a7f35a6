/* Many lines that cross one box, arranged so that a point is tested against about the square root
 * of their number.
 *
 * Dividing the box does little for long lines, as each half keeps most of them. So the lines are
 * divided instead, into bundles that enter and leave the box close together. A bundle fills a thin
 * band, and is passed over by whatever lies outside that. */
#ifndef REGION_LINE_TREE_H
#define REGION_LINE_TREE_H

#include "region/outline.h"

/* Once it is built, any thread may ask it. The outline must outlive it. */
typedef struct {
    const outline *outline;
    qb_bounds box;
    struct crossing_line *lines;
    struct line_bundle *bundles; /* each is followed by those that it is divided into */
    size_t bundle_count;
} line_tree;

/* Takes the numbers of edges that are of the kind EDGE_OF_LINE. */
line_tree line_tree_make(const outline *edges, const uint32_t *numbers, size_t count,
                         qb_bounds box);
void line_tree_free(line_tree *self);

/* The first feature with a line that meets a place within the box, if it comes before `first`, and
 * otherwise `first`. The place is a cell's reach or, if it has no width, a point. */
uint32_t line_tree_first_meeting(const line_tree *self, const qb_bounds *place, uint32_t first);

#endif
