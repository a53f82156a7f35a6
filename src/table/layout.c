#include "table/layout.h"

#include "format/name_index.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

void table_name_columns(const table_input *input, csv_record *names)
{
    const struct job *job = input->job;
    const table_head *head = &input->head;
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

static bool choose_kept(row_layout *self, const table_input *input, const csv_record *names,
                        problem *why)
{
    const struct job *job = input->job;
    const table_head *head = &input->head;
    const size_t count = job->keep ? job->keep->count : names->count - input->source.hidden_count;
    self->keeps_late_fields = !job->keep;
    self->kept = allocate(count, sizeof *self->kept);
    self->keeps_all = count == names->count;
    bool *is_kept = allocate(names->count, sizeof *is_kept);
    name_index index = name_index_make(names);
    for (; self->kept_count < count; self->kept_count++) {
        uint32_t column = (uint32_t)self->kept_count;
        if (job->keep) {
            const span name = buffer_span(&job->keep->items[column]);
            bool is_repeated;
            const size_t named = name_index_find(&index, name, &is_repeated);
            column = named != NO_NAME ? (uint32_t)named : header_position(names, name);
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
    name_index_free(&index);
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

static void add_new_column(schema *columns, const char *prefix, span name, column_type type)
{
    buffer full = {0};
    for (size_t taken = 0; taken == 0 || has_name(&columns->names, buffer_span(&full)); taken++) {
        full.size = 0;
        for (size_t i = 0; i < taken; i++)
            buffer_add(&full, SPAN("new_"));
        buffer_add(&full, span_of(prefix));
        buffer_add(&full, name);
    }
    schema_add(columns, buffer_span(&full), type);
    buffer_free(&full);
}

static void add_result_columns(row_layout *self, const struct job *job, const struct plan *plan)
{
    schema added = {0};
    plan_name_columns(plan, &added);
    for (size_t i = 0; i < schema_count(&added); i++)
        add_new_column(&self->columns, job->prefix, schema_name(&added, i), schema_type(&added, i));
    self->printed_count = plan->column_count;
    self->attached_count = schema_count(&added) - plan->column_count;
    schema_free(&added);
    if (self->has_status)
        add_new_column(&self->columns, "", SPAN("status"), COLUMN_TEXT);
}

static bool check_names_are_utf8(const row_layout *self, const table_input *input, problem *why)
{
    for (size_t i = 0; input->job->writer->needs_utf8 && i < schema_count(&self->columns); i++)
        if (!utf8_is_valid(schema_name(&self->columns, i)))
            return fail(why, input->head.where, "the column %s " NOT_UTF8_COMPLAINT,
                        quoted(schema_name(&self->columns, i)).text);
    return true;
}

bool table_layout_make(row_layout *self, const table_input *input, bool keeps_input, problem *why)
{
    const struct job *job = input->job;
    *self = (row_layout){.has_status = job->status,
                         .delimiter = job->output_delimiter,
                         .escaping = job->escaping,
                         .reader = input->source.reader};
    csv_record names = {0};
    table_name_columns(input, &names);
    const bool ok = !keeps_input || choose_kept(self, input, &names, why);
    for (size_t i = 0; i < self->kept_count; i++)
        schema_add(&self->columns, csv_field(&names, self->kept[i]), COLUMN_TEXT);
    if (ok)
        add_result_columns(self, job, &input->plan);
    csv_record_free(&names);
    return ok && check_names_are_utf8(self, input, why);
}
