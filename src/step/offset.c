/* The targets are read as a batch of their own, by the notation that read the cells. */
#include "batch/batch.h"

typedef struct {
    batch *rows;
    struct plan plan;
} target_reader;

/* A table's binding makes this check for itself, once it knows which columns there are. */
static bool check_plan(const struct plan *plan, key_set given, key_set must_use, problem *why)
{
    (void)given, (void)must_use;
    return plan_has(plan, KEY_TARGET) || plan->origin == ORIGIN_TABLE ||
           fail(why, NOWHERE, "offset needs the cell to reach; set target (--target)");
}

/* A JSON table's list arrives with its brackets. */
static bool is_gap(char byte)
{
    return span_has(SPAN(" \t,[]"), byte);
}

static span take_word(span *text)
{
    while (text->size > 0 && is_gap(text->data[0]))
        *text = span_from(*text, 1);
    span word = {text->data, 0};
    while (word.size < text->size && !is_gap(word.data[word.size]))
        word.size++;
    *text = span_from(*text, word.size);
    return word;
}

/* Gives each of the notation's keys its part of a target. */
static void split_target(batch *rows, size_t row, batch *targets)
{
    const key_set keys = targets->plan->varying;
    const span whole = rows->columns[KEY_TARGET].fields[row];
    if (__builtin_popcountll(keys) == 1) {
        targets->columns[first_key(keys)].fields[row] = whole;
        return;
    }
    span rest = whole;
    bool has_all = true;
    key_set left = keys;
    for (key each; take_key(&left, &each);) {
        targets->columns[each].fields[row] = take_word(&rest);
        has_all &= targets->columns[each].fields[row].size > 0;
    }
    if ((!has_all || take_word(&rest).size > 0) && !batch_mark_if_missing(rows, row, KEY_TARGET))
        REFUSE_ROW(rows, row, KEY_TARGET,
                   "target %s is not in the cell's notation; give its %s, in that order",
                   quoted(whole).text, key_list(keys).text);
}

/* An index or a point has no depth of its own, so it gets the cell's. */
static batch *read_targets(batch *rows)
{
    target_reader *self = rows->cursor;
    const struct plan *own = rows->plan;
    const bool is_path = own->extras->pattern && has_key(own->from->keys, KEY_TILE);
    const notation *from = is_path ? &tile_notation : own->from;
    const key_set words =
        from->omits_depth || from->is_degrees ? notation_own_keys(from) : from->keys;
    const key_set options = from->options & (own->varying | own->fixed);
    self->plan = *own;
    self->plan.from = from;
    self->plan.varying = words;
    self->plan.fixed = (KEY_BIT(KEY_DEPTH) | options) & ~words;
    if (!self->rows)
        self->rows = batch_new(rows->kernel);
    batch *targets = self->rows;
    targets->plan = &self->plan;
    batch_clear(targets);
    targets->count = rows->count;
    targets->explains = rows->explains;
    for (size_t row = 0; row < rows->count; row++) {
        split_target(rows, row, targets);
        targets->columns[KEY_DEPTH].low[row] = rows->cells.depth[row];
        targets->states[row] = row_is_good(rows, row) ? ROW_OK : ROW_ERROR;
    }
    key_set left = options;
    for (key each; take_key(&left, &each);)
        memcpy(targets->columns[each].low, rows->columns[each].low, rows->count * sizeof(uint64_t));
    left = words;
    for (key each; take_key(&left, &each);)
        batch_read_column(targets, each);
    from->read(targets);
    problem_pass_on(&targets->failure, &rows->failure);
    return targets;
}

static void refuse_target(batch *rows, size_t row, const batch *targets)
{
    if (targets->states[row] == ROW_MISSING)
        rows->states[row] = ROW_MISSING;
    else if (!row_is_good(targets, row))
        REFUSE_ROW(rows, row, KEY_TARGET, "in target, %.*s", (int)batch_message(targets, row).size,
                   batch_message(targets, row).data);
    else
        REFUSE_ROW(rows, row, KEY_TARGET,
                   "target %s is at depth %u, but the cell is at depth %u; give two cells of one "
                   "depth",
                   batch_quote(rows, row, KEY_TARGET).text, targets->cells.depth[row],
                   rows->cells.depth[row]);
}

/* The step is also stored as the row's dx or dy, where a plot looks for it. */
static void put_step(batch *rows, size_t row, key which, qb_offset step)
{
    number_put_offset(&rows->results.numbers[which == KEY_DY], row, step);
    rows->columns[which].low[row] = step.magnitude;
    rows->columns[which].forms[row] = step.negative ? FORM_NEGATIVE : FORM_PLAIN;
}

static void map_offsets(batch *rows)
{
    const batch *targets = read_targets(rows);
    rows->results.cells = targets->cells;
    for (size_t row = 0; row < rows->count; row++) {
        qb_offset dx = {0}, dy = {0};
        const qb_status status =
            (rows->columns[KEY_WRAP].low[row] ? qb_cell_offset_wrapped : qb_cell_offset)(
                cell_at(&rows->cells, row), cell_at(&targets->cells, row), &dx, &dy);
        if (row_is_good(rows, row) && (status != QB_OK || !row_is_good(targets, row)))
            refuse_target(rows, row, targets);
        put_step(rows, row, KEY_DX, dx);
        put_step(rows, row, KEY_DY, dy);
    }
}

static void free_targets(void *reader)
{
    batch_free(((target_reader *)reader)->rows);
}

const operation offset_operation = {
    .name = "offset",
    .summary = "find the move, dx and dy, that takes a cell to a target",
    .example = "--quadrant 341 --target 424",
    .keys = KEY_BIT(KEY_TARGET) | KEY_BIT(KEY_WRAP),
    .header_keys = KEY_BIT(KEY_TARGET),
    .reads = &cell_input,
    .gives_no_cells = true,
    .appends = &offset_notation,
    .plot = PLOT_MOVES,
    .check_plan = check_plan,
    .map = map_offsets,
    .cursor_size = sizeof(target_reader),
    .end = free_targets,
};
