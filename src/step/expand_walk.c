/* With no radius, the blocks are the area's own cells, or their ancestors at the depth.
 *
 * With one, each of those grows into a box, and the tree is walked with the boxes that meet each
 * node. A node that one box holds is a block, and one that none meets is passed over. So the time
 * follows the outline of the answer, and no memory is needed for the answer itself. */
#include "step/expand_walk.h"

static bool next_overlapping(expand_walk *self, qb_cell *block)
{
    const area_fold *area = self->area;
    if (self->next_cell == area->count)
        return false;
    const tally_entry *first = &area->cells[self->next_cell++];
    while (self->next_cell < area->count &&
           entries_meet_at(first, &area->cells[self->next_cell], self->depth))
        self->next_cell++;
    *block = entry_cell(first, (unsigned)smaller(entry_depth(first), self->depth));
    return true;
}

static qb_box box_of(qb_cell cell, unsigned depth)
{
    const unsigned levels = depth - cell.depth;
    const uint64_t row = shift_up(cell.row, levels), col = shift_up(cell.col, levels);
    return (qb_box){row, col, row | last_index(levels), col | last_index(levels), (uint8_t)depth};
}

static void add_box(expand_walk *self, qb_box rows, uint64_t col_min, uint64_t col_max)
{
    *(qb_box *)buffer_push(&self->boxes, sizeof rows) =
        (qb_box){rows.row_min, col_min, rows.row_max, col_max, rows.depth};
}

/* What passes the east or west edge is a box of its own, at the other edge. */
static void add_grown_boxes(expand_walk *self, qb_cell cell)
{
    const uint64_t last = last_index(self->depth), radius = smaller(self->radius, last);
    qb_box box = box_of(cell, self->depth);
    box.row_min -= smaller(radius, box.row_min);
    box.row_max += smaller(radius, last - box.row_max);
    const uint64_t west = smaller(radius, box.col_min), east = smaller(radius, last - box.col_max);
    add_box(self, box, box.col_min - west, box.col_max + east);
    if (self->wrap && west < radius)
        add_box(self, box, last - (radius - west - 1), last);
    if (self->wrap && east < radius)
        add_box(self, box, 0, radius - east - 1);
}

void expand_walk_begin(expand_walk *self, unsigned depth)
{
    self->depth = depth;
    self->next_cell = 0;
    self->boxes.size = 0;
    for (qb_cell cell; self->radius > 0 && next_overlapping(self, &cell);)
        add_grown_boxes(self, cell);
    self->path[0] = (expand_node){.box_count = self->boxes.size / sizeof(qb_box)};
    self->level = 0;
}

/* Moves those of the node's boxes that meet it to the front, and keeps only them. Returns true as
 * soon as one holds it. */
static bool sift_boxes(const expand_walk *self, expand_node *node)
{
    qb_box *boxes = (void *)self->boxes.data;
    const qb_box own = box_of(node->cell, self->depth);
    size_t kept = 0;
    for (size_t i = 0; i < node->box_count; i++) {
        const qb_box box = boxes[i];
        if (box.row_min > own.row_max || box.row_max < own.row_min || box.col_min > own.col_max ||
            box.col_max < own.col_min)
            continue;
        if (box.row_min <= own.row_min && box.row_max >= own.row_max &&
            box.col_min <= own.col_min && box.col_max >= own.col_max)
            return true;
        boxes[i] = boxes[kept];
        boxes[kept++] = box;
    }
    node->box_count = kept;
    return false;
}

static bool next_within_radius(expand_walk *self, qb_cell *block)
{
    for (;;) {
        expand_node *node = &self->path[self->level];
        if (node->next_child == 0 && sift_boxes(self, node)) {
            node->box_count = 0;
            *block = node->cell;
            return true;
        }
        if (node->box_count > 0 && node->next_child < 4) {
            const unsigned child = node->next_child++;
            self->path[++self->level] =
                (expand_node){{2 * node->cell.row + child / 2, 2 * node->cell.col + child % 2,
                               (uint8_t)(node->cell.depth + 1)},
                              node->box_count,
                              0};
        } else if (self->level > 0) {
            self->level--;
        } else {
            return false;
        }
    }
}

bool expand_walk_next(expand_walk *self, qb_cell *block)
{
    return self->radius == 0 ? next_overlapping(self, block) : next_within_radius(self, block);
}

void expand_walk_free(expand_walk *self)
{
    buffer_free(&self->boxes);
}
