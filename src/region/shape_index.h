/* The tree that a walk goes down, kept, so that a point or a cell is tested against only the few
 * edges near it.
 *
 * Most points are near none. So a grid over the outline, at one depth, has the answer for each cell
 * that no edge meets, and for the others the node to go on from. */
#ifndef REGION_SHAPE_INDEX_H
#define REGION_SHAPE_INDEX_H

#include "kernel/kernel.h"
#include "region/outline.h"

#include <stdatomic.h>

/* What a descent reads is kept apart from the rest, so that more of it fits in the cache. */
typedef struct {
    lon_lat centre;
    uint32_t quarters; /* the first of four nodes, or 0 in a leaf */
    uint32_t list_size;
} index_branch;

typedef struct {
    lon_lat corner;
    uint32_t list_start;
    uint32_t whole;     /* the first feature that holds the whole cell; the list has earlier ones */
    uint32_t line_tree; /* from 1, for a leaf whose lines are there and not in its list; or 0 */
    /* The answer for this very cell under each rule, plus 2, or 0 until it is asked for. Any thread
     * may store it, as all would store the same. */
    _Atomic uint32_t answers[RULE_COUNT];
} index_node;

/* Once it is built, any thread may ask it. The outline must outlive it. */
typedef struct {
    const outline *outline;
    index_branch *branches;
    index_node *nodes;
    struct line_tree *line_trees;
    size_t count, line_tree_count;
    edge_lists lists;
    qb_box grid_box;
    uint32_t *grid; /* a row at a time, then a slot for outside the box, and one for the root */
} shape_index;

void shape_index_build(shape_index *self, const outline *edges);
void shape_index_free(shape_index *self);

/* The point is within the world, and the cell at depth 32 or less. */
uint32_t shape_index_first_at(const shape_index *self, lon_lat point);
/* The fast twin of that, for up to a batch of points, whose arrays have room for a whole one. */
void shape_index_first_at_each(const shape_index *self, const struct kernel *kernel,
                               const double *lon, const double *lat, size_t count,
                               uint32_t *features);

uint32_t shape_index_first_taking(const shape_index *self, qb_cell cell, cover_rule rule);
uint32_t shape_index_locate(const shape_index *self, qb_cell cell, cover_rule rule);

#endif
