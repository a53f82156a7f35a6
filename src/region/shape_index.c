#include "region/shape_index.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

/* A list of this many words is quicker to go through than to divide. Borders that many features
 * share never thin out, so the lists together also have a budget, in words for each edge. */
enum { LEAF_WORDS = 12, WORDS_PER_EDGE = 40, SPARE_WORDS = 1 << 16, WORDS_PER_NODE = 4 };

void shape_index_free(shape_index *self)
{
    free(self->branches);
    free(self->nodes);
    free(self->lists.words);
    *self = (shape_index){0};
}

static edge_list list_of(const shape_index *self, size_t node)
{
    const uint32_t *start = self->lists.words + self->nodes[node].list_start;
    return (edge_list){start, start + self->branches[node].list_size, self->nodes[node].corner};
}

/* A node that is yet to be divided. */
typedef struct {
    size_t node;
    qb_cell cell;
    qb_bounds reach;
} crowded_node;

static void add_node(shape_index *self, edge_list above, uint32_t whole_above, qb_cell cell,
                     qb_bounds reach, buffer *crowded)
{
    const size_t start = self->lists.size, node = self->count++;
    const uint32_t whole =
        outline_clip(self->outline, above, &reach, KEEP_FOR_POINTS_TOO, &self->lists);
    self->branches = grow_by_one(self->branches, node, sizeof *self->branches);
    self->nodes = grow_by_one(self->nodes, node, sizeof *self->nodes);
    self->branches[node] = (index_branch){.list_size = (uint32_t)(self->lists.size - start)};
    self->nodes[node] = (index_node){.corner = {reach.west, reach.north},
                                     .list_start = (uint32_t)start,
                                     .whole = whole < whole_above ? whole : whole_above};
    if (self->lists.size - start > LEAF_WORDS && cell.depth < QB_MAX_DEGREES_DEPTH)
        *(crowded_node *)buffer_push(crowded, sizeof(crowded_node)) =
            (crowded_node){node, cell, reach};
}

static void divide(shape_index *self, const crowded_node *parent, buffer *crowded)
{
    lon_lat centre = {0, 0};
    qb_cell_to_point(parent->cell, &centre.x, &centre.y);
    self->branches[parent->node].centre_latitude = centre.y;
    self->branches[parent->node].quarters = (uint32_t)self->count;
    edge_lists_reserve(&self->lists, 4 * (size_t)self->branches[parent->node].list_size);
    for (unsigned quarter = 0; quarter < 4; quarter++)
        add_node(self, list_of(self, parent->node), self->nodes[parent->node].whole,
                 cell_quarter(parent->cell, quarter),
                 reach_of_quarter(&parent->reach, centre, quarter), crowded);
}

/* A depth at a time, so that the budget is shared out evenly. */
void shape_index_build(shape_index *self, const outline *edges)
{
    const size_t budget = smaller(WORDS_PER_EDGE * edges->all.size + SPARE_WORDS, INT32_MAX);
    buffer level = {0};
    *self = (shape_index){.outline = edges};
    edge_lists_reserve(&self->lists, edges->all.size);
    add_node(self, outline_list(edges), NO_FEATURE, (qb_cell){0}, cell_reach((qb_cell){0}), &level);
    while (level.size > 0) {
        buffer below = {0};
        const crowded_node *crowded = (const crowded_node *)level.data;
        for (size_t i = 0; i < level.size / sizeof *crowded; i++)
            if (self->lists.size + WORDS_PER_NODE * self->count < budget)
                divide(self, &crowded[i], &below);
        buffer_free(&level);
        level = below;
    }
    buffer_free(&level);
}

static uint32_t or_whole(const shape_index *self, size_t node, uint32_t feature)
{
    return feature != NO_FEATURE ? feature : self->nodes[node].whole;
}

static uint32_t first_at(const shape_index *self, lon_lat point, bool polygons_only)
{
    size_t node = 0;
    /* Edges of longitude are exact sums of halves of 180. */
    for (double centre = 0, step = 90; self->branches[node].quarters != 0; step /= 2) {
        const bool is_east = point.x >= centre;
        const bool is_south = point.y <= self->branches[node].centre_latitude;
        node = self->branches[node].quarters + 2U * is_south + is_east;
        centre += step * (2 * is_east - 1);
    }
    if (self->branches[node].list_size == 0)
        return self->nodes[node].whole;
    return or_whole(self, node,
                    outline_first_at(self->outline, list_of(self, node), point, polygons_only));
}

uint32_t shape_index_first_at(const shape_index *self, lon_lat point)
{
    return first_at(self, point, false);
}

static uint32_t test_cell(const shape_index *self, size_t node, qb_cell cell, cover_rule rule)
{
    lon_lat centre = {0, 0};
    if (rule == RULE_CENTER) {
        qb_cell_to_point(cell, &centre.x, &centre.y);
        return first_at(self, centre, true);
    }
    const qb_bounds reach = cell_reach(cell);
    return or_whole(self, node,
                    outline_first_taking(self->outline, list_of(self, node), &reach, centre, rule));
}

uint32_t shape_index_first_taking(const shape_index *self, qb_cell cell, cover_rule rule)
{
    size_t node = 0;
    unsigned levels = cell.depth;
    while (levels > 0 && self->branches[node].quarters != 0) {
        levels--;
        node =
            self->branches[node].quarters + 2 * (cell.row >> levels & 1) + (cell.col >> levels & 1);
    }
    if (self->branches[node].list_size == 0)
        return self->nodes[node].whole;
    if (levels > 0)
        return test_cell(self, node, cell, rule);
    /* A cell high in the tree has a long list, and a table may name it many times. */
    _Atomic uint32_t *kept = &self->nodes[node].answers[rule];
    uint32_t answer = atomic_load_explicit(kept, memory_order_relaxed);
    if (answer == 0) {
        answer = test_cell(self, node, cell, rule) + 2;
        atomic_store_explicit(kept, answer, memory_order_relaxed);
    }
    return answer - 2;
}
