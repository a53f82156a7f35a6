#include "table/layout.h"

#include "check/baseline.h"
#include "text/memory.h"

#include <stdlib.h>

/* A table with no header is named after its keys, and otherwise by position. */
static void name_input_columns(const struct job *job, const table_head *head, csv_record *names)
{
    for (uint32_t column = 0; column < head->column_count; column++) {
        key_set left = job->header ? 0 : head->binding.keys;
        key named = NO_KEY;
        for (key each; take_key(&left, &each);)
            named = head->binding.columns[each] == column ? each : named;
        csv_record_add(names, job->header       ? csv_field(&head->names, column)
                              : named != NO_KEY ? span_of(key_table[named].name)
                                                : span_of(phrase_of("column%u", column + 1).text));
    }
}

static bool choose_kept(table_layout *self, const struct job *job, const table_head *head,
                        const csv_record *names, problem *why)
{
    const size_t count = job->kind == JOB_FOLD ? 0 : job->keep ? job->keep->count : names->count;
    self->kept = allocate(count, sizeof *self->kept);
    self->keeps_all = count == names->count;
    bool *is_kept = allocate(names->count, sizeof *is_kept);
    for (; self->kept_count < count; self->kept_count++) {
        uint32_t column = (uint32_t)self->kept_count;
        if (job->keep) {
            const span name = buffer_span(&job->keep->items[column]);
            bool is_repeated;
            column = header_find(names, name, &is_repeated);
            /* With no rows to count, any position will do. */
            if (column == NO_COLUMN && head->has_no_rows)
                break;
            if (column == NO_COLUMN || is_repeated || is_kept[column]) {
                problem_set(why, head->where,
                            "keep has %s, which is %s the table (%s); give each column once, by "
                            "name or by position from 1",
                            quoted(name).text,
                            column == NO_COLUMN ? "not in" : "repeated in it or in",
                            header_listing(names).text);
                break;
            }
        }
        is_kept[column] = true;
        self->keeps_all = self->keeps_all && column == self->kept_count;
        self->kept[self->kept_count] = column;
    }
    free(is_kept);
    return !problem_is_set(why);
}

static bool has_name(const csv_record *names, span name)
{
    for (size_t i = 0; i < names->count; i++)
        if (span_equals_any_case(span_trim(csv_field(names, i)), name))
            return true;
    return false;
}

static void add_new_column(csv_record *names, const char *prefix, const char *name)
{
    buffer full = {0};
    for (size_t taken = 0; taken == 0 || has_name(names, buffer_span(&full)); taken++) {
        full.size = 0;
        for (size_t i = 0; i < taken; i++)
            buffer_add(&full, SPAN("new_"));
        buffer_printf(&full, "%s%s", prefix, name);
    }
    csv_record_add(names, buffer_span(&full));
    buffer_free(&full);
}

static void name_output_columns(table_layout *self, const struct job *job, const struct plan *plan,
                                const csv_record *inputs)
{
    csv_record names = {0};
    for (size_t i = 0; i < self->kept_count; i++) {
        csv_record_add(&names, csv_field(inputs, self->kept[i]));
        buffer_add_byte(&self->comparisons, COMPARE_TEXT);
    }
    for (size_t i = 0; i < plan->output_count; i++) {
        const notation *written = plan->outputs[i];
        for (size_t part = 0; part < notation_column_count(written); part++) {
            add_new_column(&names, job->prefix, written->columns[part]);
            buffer_add_byte(&self->comparisons,
                            written->is_degrees ? COMPARE_DEGREES : COMPARE_TEXT);
        }
    }
    if (job->status)
        add_new_column(&names, "", "status");
    for (size_t i = 0; i < names.count; i++)
        csv_add_field(&self->header, csv_field(&names, i), job->output_delimiter,
                      job->escape_formulas);
    csv_end_record(&self->header);
    csv_record_free(&names);
}

bool table_layout_make(table_layout *self, const struct job *job, const table_head *head,
                       const struct plan *plan, problem *why)
{
    csv_record inputs = {0};
    name_input_columns(job, head, &inputs);
    const bool ok = choose_kept(self, job, head, &inputs, why);
    if (ok)
        name_output_columns(self, job, plan, &inputs);
    csv_record_free(&inputs);
    return ok;
}

void table_layout_free(table_layout *self)
{
    free(self->kept);
    buffer_free(&self->header);
    buffer_free(&self->comparisons);
}
