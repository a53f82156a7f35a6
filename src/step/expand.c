/* Lists the cells of one depth that overlap an area, or are within a radius of such a cell.
 *
 * The answer is walked twice: once to count it, and once as it is written. */
#include "batch/batch.h"
#include "core/cell.h"
#include "tally/area_fold.h"

/* A node of the tree that the boxes cover in part. */
typedef struct {
    qb_cell cell;
    size_t box_count; /* the first so many meet it */
    unsigned next_child;
} expand_node;

typedef struct {
    area_fold area;
    unsigned shallowest, deepest;
    uint64_t radius, max_cells;
    bool wrap;

    /* The walk at one depth */
    unsigned depth;
    size_t next_cell; /* of the area */
    buffer boxes;
    expand_node path[QB_MAX_DEPTH + 1];
    size_t level;      /* of the node that is being visited */
    qb_children block; /* that is being cut into pieces */
} expansion;

/* A walk gives the answer in Z order as blocks, each of which stands for all its descendants at the
 * walk's depth. With no radius, the blocks are the area's own cells, or their ancestors at the
 * depth.
 *
 * With one, each of those grows into a box, and the tree is walked with the boxes that meet each
 * node. A node that one box holds is a block, and one that none meets is passed over. So the time
 * follows the outline of the answer, and no memory is needed for the answer itself. */

static bool next_overlapping(expansion *self, qb_cell *block)
{
    const area_fold *area = &self->area;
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

static void add_box(expansion *self, qb_box rows, uint64_t col_min, uint64_t col_max)
{
    *(qb_box *)buffer_push(&self->boxes, sizeof rows) =
        (qb_box){rows.row_min, col_min, rows.row_max, col_max, rows.depth};
}

/* What passes the east or west edge is a box of its own, at the other edge. */
static void add_grown_boxes(expansion *self, qb_cell cell)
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

static void begin_depth(expansion *self, unsigned depth)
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
static bool sift_boxes(const expansion *self, expand_node *node)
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

static bool next_within_radius(expansion *self, qb_cell *block)
{
    for (;;) {
        expand_node *node = &self->path[self->level];
        if (node->next_child == 0 && sift_boxes(self, node)) {
            node->box_count = 0;
            *block = node->cell;
            return true;
        }
        if (node->box_count > 0 && node->next_child < 4) {
            const qb_cell child = cell_quarter(node->cell, node->next_child++);
            self->path[++self->level] = (expand_node){child, node->box_count, 0};
        } else if (self->level > 0) {
            self->level--;
        } else {
            return false;
        }
    }
}

static bool next_block(expansion *self, qb_cell *block)
{
    return self->radius == 0 ? next_overlapping(self, block) : next_within_radius(self, block);
}

/* Nothing below the deepest depth matters, so it need not be held. */
static void map_to_deepest(batch *rows)
{
    const uint64_t deepest = rows->plan->constants[KEY_TO_DEPTH].low;
    for (size_t row = 0; row < rows->count; row++) {
        const qb_cell cell = cell_at(&rows->cells, row);
        cell_put(&rows->results.cells, row,
                 cell_ancestor(cell, (unsigned)smaller(cell.depth, deepest)));
    }
}

static bool check_plan(const struct plan *plan, problem *why)
{
    const key_set varying = plan->varying & (KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_RADIUS) |
                                             KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_MAX_CELLS));
    if (varying != 0)
        return fail(why, NOWHERE, "expand needs one %s for the whole table; set it, not a column",
                    key_table[first_key(varying)].name);
    if (!plan_has(plan, KEY_TO_DEPTH))
        return fail(why, NOWHERE,
                    "expand needs the depth of its results; set to_depth (--to-depth), like 14 or "
                    "0-14");
    const unsigned deepest = (unsigned)plan->constants[KEY_TO_DEPTH].low;
    return deepest <= plan->shallowest->deepest ||
           fail(why, NOWHERE,
                "to_depth reaches %u, but %s holds depths 0 to %u; lower it, or set to (--to) to "
                "another notation",
                deepest, plan->shallowest->name, plan->shallowest->deepest);
}

static void *begin(const struct plan *plan, unsigned workers, problem *why)
{
    if (!check_plan(plan, why))
        return NULL;
    const key_value *values = plan->constants, *depths = &values[KEY_TO_DEPTH];
    expansion *self = area_fold_new(sizeof *self, workers);
    self->deepest = (unsigned)depths->low;
    self->shallowest = depths->is_range ? (unsigned)depths->high : self->deepest;
    self->max_cells = values[KEY_MAX_CELLS].low;
    self->radius = values[KEY_RADIUS].low;
    self->wrap = values[KEY_WRAP].low;
    return self;
}

/* With a radius, a count takes longer the larger it is, so it stops once it is too large. */
static bool finish(void *state, problem *why)
{
    expansion *self = state;
    area_fold_finish(&self->area);
    const uint64_t enough = self->radius == 0 ? UINT64_MAX : self->max_cells;
    uint64_t total = 0;
    for (unsigned depth = self->shallowest; depth <= self->deepest && total <= enough; depth++) {
        begin_depth(self, depth);
        for (qb_cell block; total <= enough && next_block(self, &block);)
            total = add_saturating(total, area_saturating(last_index(depth - block.depth),
                                                          last_index(depth - block.depth)));
    }
    begin_depth(self, self->shallowest);
    self->block.done = true;
    return total <= self->max_cells ||
           fail(why, NOWHERE,
                "expand would give %s%s rows, but max_cells is %s; lower to_depth%s, or raise "
                "max_cells",
                total > enough || total == UINT64_MAX ? "at least " : "", grouped(total).text,
                grouped(self->max_cells).text, self->radius > 0 ? " or radius" : "");
}

static bool next_cell(expansion *self, qb_cell *cell)
{
    while (!qb_children_next(&self->block, cell)) {
        qb_cell block;
        if (next_block(self, &block))
            qb_children_begin(&self->block, block, self->depth);
        else if (self->depth < self->deepest)
            begin_depth(self, self->depth + 1);
        else
            return false;
    }
    return true;
}

typedef struct {
    size_t count, next;
    qb_cell cells[PIECE_CELLS];
} cell_list;

static bool cut(void *state, void *piece)
{
    cell_list *list = piece;
    list->count = list->next = 0;
    while (list->count < PIECE_CELLS && next_cell(state, &list->cells[list->count]))
        list->count++;
    return list->count > 0;
}

static void next(void *piece, results *out)
{
    cell_list *list = piece;
    while (out->count < BATCH_ROWS && list->next < list->count)
        cell_put(&out->cells, out->count++, list->cells[list->next++]);
}

static void end(void *state)
{
    buffer_free(&((expansion *)state)->boxes);
    area_fold_end(state);
}

static const fold expand_fold = {
    .begin = begin,
    .add = area_fold_add,
    .flush = area_fold_flush,
    .finish = finish,
    .piece_size = sizeof(cell_list),
    .cut = cut,
    .next = next,
    .end = end,
};

const operation expand_operation = {
    .name = "expand",
    .summary = "list each cell at a depth that a table's cells touch, once",
    .example = "--to-depth 0-2 --to tile keys.csv",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_RADIUS) | KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_TO),
    .ranged_keys = KEY_BIT(KEY_TO_DEPTH),
    .reads = &cell_input,
    .changes_depth = true,
    .map = map_to_deepest,
    .needs_table = true,
    .fold = &expand_fold,
};
