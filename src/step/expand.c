/* The answer is walked twice: once to count it, and once as it is written. */
#include "query/batch.h"

#include "core/cell.h"
#include "step/expand_walk.h"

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

typedef struct {
    area_fold area;
    unsigned shallowest, deepest;
    uint64_t max_cells;
    expand_walk walk;
    qb_children block; /* that is being cut */
} expansion;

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
    self->walk = (expand_walk){
        .area = &self->area, .radius = values[KEY_RADIUS].low, .wrap = values[KEY_WRAP].low};
    return self;
}

/* With a radius, a count takes longer the larger it is, so it stops once it is too large. */
static bool finish(void *state, problem *why)
{
    expansion *self = state;
    area_fold_finish(&self->area);
    const uint64_t enough = self->walk.radius == 0 ? UINT64_MAX : self->max_cells;
    uint64_t total = 0;
    for (unsigned depth = self->shallowest; depth <= self->deepest && total <= enough; depth++) {
        expand_walk_begin(&self->walk, depth);
        for (qb_cell block; total <= enough && expand_walk_next(&self->walk, &block);)
            total = add_saturating(total, area_saturating(last_index(depth - block.depth),
                                                          last_index(depth - block.depth)));
    }
    expand_walk_begin(&self->walk, self->shallowest);
    self->block.done = true;
    return total <= self->max_cells ||
           fail(why, NOWHERE,
                "expand would give %s%s rows, but max_cells is %s; lower to_depth%s, or raise "
                "max_cells",
                total > enough || total == UINT64_MAX ? "at least " : "", grouped(total).text,
                grouped(self->max_cells).text, self->walk.radius > 0 ? " or radius" : "");
}

static bool next_cell(expansion *self, qb_cell *cell)
{
    while (!qb_children_next(&self->block, cell)) {
        qb_cell block;
        if (expand_walk_next(&self->walk, &block))
            qb_children_begin(&self->block, block, self->walk.depth);
        else if (self->walk.depth < self->deepest)
            expand_walk_begin(&self->walk, self->walk.depth + 1);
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
    expand_walk_free(&((expansion *)state)->walk);
    area_fold_end(state);
}

static const fold expand_fold = {
    .begin = begin,
    .add = area_fold_add,
    .tidy = area_fold_tidy,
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
