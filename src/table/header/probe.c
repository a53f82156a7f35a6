#include "table/header/probe.h"

#include "query/evaluate.h"

row_state probe_row(probe *self, const binding *bound, const csv_record *row)
{
    if (row->count < binding_width(bound))
        return ROW_ERROR;
    if ((bound->keys & VALUE_KEYS) == 0 || csv_is_blank(row))
        return ROW_MISSING;
    /* A job that lacks a depth is refused later, and its message needs the right header. */
    key_texts values = self->job->values;
    static const char deepest_for_degrees[BUFFER_SLACK] = "32";
    if (!has_key(values.given, KEY_DEPTH))
        values.text[KEY_DEPTH] = span_of(deepest_for_degrees);
    values.given |= KEY_BIT(KEY_DEPTH);

    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .extras = &self->job->extras,
                                  .defaults = &values,
                                  .varying = bound->keys,
                                  .from = bound->from};
    struct plan plan;
    problem unused = {0};
    const bool has_plan = plan_make(&plan, &request, &unused);
    problem_free(&unused);
    if (!has_plan)
        return ROW_ERROR;

    if (!self->rows)
        self->rows = batch_new(&kernel_portable);
    batch *rows = self->rows;
    batch_use_plan(rows, &plan);
    batch_clear(rows);
    rows->count = 1;
    key_set left = bound->keys;
    for (key each; take_key(&left, &each);)
        rows->columns[each].fields[0] = csv_field(row, bound->columns[each]);
    batch_read_cells(rows);
    rows->plan = NULL;
    self->cell = cell_at(&rows->cells, 0);
    return (row_state)rows->states[0];
}

void probe_free(probe *self)
{
    batch_free(self->rows);
}
