#include "table/table.h"

#include "table/json_columns.h"

#include <unistd.h>

/* Opens the next input and binds its columns. Warnings go to `to`, which may be NULL. */
static bool open_and_bind(table_input *input, const observer *to, problem *why)
{
    const struct step *step = &input->step;
    table_source *from = &input->source;
    table_head *head = &input->head;
    *from = (table_source){.kernel = from->kernel};
    *head = (table_head){0};
    const char *name = source_name(input->inputs->items[input->opened].data);
    if (!csv_stream_open(&from->stream, table_path(input, input->opened++), name, why) ||
        !table_choose_reader(from, step, why))
        return false;
    table_schema found = {0};
    bool ok = table_head_open(from, step, &found, why);
    if (table_is_title_of_csv(input, &found, ok)) {
        problem_free(why);
        from->reader->close(from);
        from->reader = &csv_reader;
        table_schema_free(&found);
        ok = table_head_open(from, step, &found, why);
    }
    *head = (table_head){.delimiter = from->delimiter,
                         .lacks_header = found.lacks_header,
                         .is_comment_above_words = found.is_comment_above_words,
                         .column_count = from->column_count,
                         .has_no_rows = found.has_no_rows,
                         .where = {from->stream.source.name, found.line},
                         .title_lines = found.title_lines,
                         .first_row_line = found.taken_lines + 1};
    /* A cover would otherwise repeat its shape for every cell. */
    from->hidden_count = found.form == ROWS_WKT && step->op->reads == &box_input;
    ok = ok && (found.lacks_header    ? table_head_bind_rows(head, step, to, why)
                : table_is_json(from) ? table_bind_json(input, &found, why)
                                      : table_head_bind(head, step, &found, &found.names, why));
    table_schema_free(&found);
    return ok;
}

static void table_close(table_input *input)
{
    table_source_close(&input->source);
    csv_record_free(&input->head.names);
}

static bool make_plan(table_input *self, problem *why)
{
    const struct step *step = &self->step;
    const table_head *head = &self->head;
    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .extras = self->extras,
                                  .defaults = &step->values,
                                  .varying = head->binding.keys,
                                  .must_use = step->must_use,
                                  .given_op = step->op,
                                  .from = head->binding.from,
                                  .dot_groups = head->delimiter == ';',
                                  .separator =
                                      (char)(self->job ? self->job->result_separator : ',')};
    const bool has_header = step->table.header;
    problem wrong = {0};
    if (!plan_make(&self->plan, &request, &wrong))
        problem_set(why, head->where, "%s%s%s%s", buffer_string(&wrong.text),
                    has_header ? " (the header is " : "",
                    has_header ? header_listing(&head->names).text : "", has_header ? ")" : "");
    problem_free(&wrong);
    return !problem_is_set(why);
}

static bool check_same_columns(table_input *self, problem *why)
{
    const table_head *first = &self->first;
    table_head *head = &self->head;
    if (!self->step.table.header) {
        head->column_count = first->column_count;
        return true;
    }
    bool is_same = head->column_count == first->column_count;
    for (size_t i = 0; is_same && i < first->column_count; i++)
        is_same = names_match(csv_field(&head->names, i), csv_field(&first->names, i));
    return is_same || fail(why, head->where,
                           "the header (%s) is not that of %s (%s); give it a job of its own",
                           header_listing(&head->names).text, first->where.file,
                           header_listing(&first->names).text);
}

/* A total reads no place, so any line would be a good row. Only names can show a header. */
static bool check_header_is_no_row(const table_input *self, problem *why)
{
    const table_head *head = &self->head;
    const struct step *step = &self->step;
    if (step->from != &no_place_notation || self->source.reader != &csv_reader ||
        step->settings[SET_HEADER_LINE])
        return true;
    span name;
    for (size_t i = 0; step_named_column(step, i, &name); i++)
        if (!csv_is_numeric(name))
            return true;
    if (head->is_comment_above_words)
        return fail(why, head->where,
                    "this line may be the header, or a comment above it; give the header's line "
                    "number with header_line (--header-line N)");
    return step->settings[SET_HEADER] || !csv_has_number(&head->names) ||
           fail(why, head->where,
                "the line (%s) could be the header or a row; say which with header (--header or "
                "--no-header)",
                header_listing(&head->names).text);
}

/* The first table's head is kept, for the others to be held to. */
static bool check_first_table(table_input *self, problem *why)
{
    const struct step *step = &self->step;
    const table_head *head = &self->head;
    const observer *to = self->options->observer;
    if (!head->has_no_rows && !head->binding.is_sheet &&
        !binding_check_operation(&head->binding, step, &head->names, head->where, why))
        return false;
    if (!check_header_is_no_row(self, why))
        return false;
    binding_tell_overrides(&head->binding, step, &head->names, head->where, to);
    if (step->op->reads->same_for_all && (self->plan.varying & PLACE_KEYS) == 0 &&
        binding_column_count(&head->binding) < head->column_count)
        observer_tell(to, NOTICE_WARNING, head->where, "%s", step->op->reads->same_for_all);
    self->first = *head;
    self->first.names = (csv_record){0};
    csv_record_add_all(&self->first.names, &head->names);
    return true;
}

/* The job names no operation, so its table must be a sheet. This replaces any other complaint.
 */
static bool refuse_plain_table(const table_input *self, problem *why)
{
    const problem *fault = &self->job->as_table_fault;
    problem_free(why);
    if (problem_is_set(fault))
        return fail(why, problem_location(fault), "%.*s", (int)fault->text.size, fault->text.data);
    return fail(why, self->head.where,
                "the table has no column op, so it is no sheet of queries; add one, or name its "
                "operation first: quadbatch OP FILE (see --help)");
}

static bool open_table(table_input *self, bool is_first, problem *why)
{
    const table_head *head = &self->head;
    self->step.extras = *self->extras;
    self->source.kernel = self->options->kernel;
    const bool is_open = open_and_bind(self, is_first ? self->options->observer : NULL, why);
    if (self->job && self->job->kind == JOB_REPORT && head->where.file && !head->binding.is_sheet &&
        (is_open || head->names.count > 0))
        return refuse_plain_table(self, why);
    if (!is_open)
        return false;
    self->title_lines += head->title_lines;
    if (is_first)
        table_head_fix_settings(head, &self->step);
    /* A format that names its columns has them whatever `header` says. */
    if (is_first && !head->has_no_rows)
        self->step.table.header = !head->lacks_header;
    return head->binding.is_sheet || make_plan(self, why);
}

bool table_open_next(table_input *self, problem *why)
{
    const bool is_first = !self->first.where.file;
    table_source *from = &self->source;
    const table_head *head = &self->head;
    for (;;) {
        table_close(self);
        if (self->opened == self->inputs->count || !open_table(self, is_first, why))
            return false;
        if (!is_first || !head->has_no_rows || self->opened == self->inputs->count)
            break;
        self->blank_lines += span_count_line_ends(csv_stream_ahead(&from->stream));
    }
    if (!(is_first ? check_first_table(self, why) : check_same_columns(self, why)))
        return false;
    from->column_count = head->column_count;
    from->has_only_keys = binding_column_count(&head->binding) == head->column_count;
    return true;
}

void table_name_columns(const table_input *self, schema *names)
{
    const table_head *head = &self->head;
    const bool has_header = self->step.table.header;
    for (uint32_t column = 0; column < head->column_count; column++) {
        const key_set keys = binding_keys_at(&head->binding, column);
        schema_add(names,
                   has_header  ? csv_field(&head->names, column)
                   : keys != 0 ? span_of(key_table[bit_length(keys) - 1].name)
                               : span_of(phrase_of("column%u", column + 1).text),
                   COLUMN_TEXT);
    }
}

bool table_check_end(const table_input *self, const quadkey_summary *quadkeys, bool has_both_marks,
                     problem *why)
{
    const char *last = source_name(self->inputs->items[self->inputs->count - 1].data);
    if (!table_check_named_keys(self, why))
        return false;
    if (has_both_marks)
        return fail(
            why, ((location){last, 0}),
            "the table has decimal commas, so a number like 1.000 may be one or a thousand; "
            "set decimal to its decimal mark (--decimal . or --decimal ,)");
    return step_false_pad(&self->step) || !may_have_lost_zeros(quadkeys) ||
           fail(why, ((location){last, 0}),
                "the quadkeys differ in length and none starts with 0, so they may have lost "
                "leading zeros (--no-pad takes them as written); set pad to put them back "
                "(--depth N --pad, where N is the data set's own depth)");
}

uint64_t table_total_size(const table_input *self)
{
    uint64_t total = 0;
    for (size_t i = 0; i < self->inputs->count; i++) {
        const uint64_t size = path_file_size(table_path(self, i));
        if (size == 0)
            return 0;
        total += size;
    }
    return total;
}

void table_input_free(table_input *self)
{
    table_close(self);
    table_forget_json(self);
    csv_record_free(&self->first.names);
}
