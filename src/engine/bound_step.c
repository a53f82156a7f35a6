/* A step sees the columns that a pipe would give it. The difference is that it takes the cell of
 * the step before as it is, and not from a column. */
#include "engine/bound_step.h"

#include "region/region.h"
#include "table/measures.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

bound_step *steps_new(const struct job *job, const plan_extras *extras)
{
    bound_step *steps = allocate(job->step_count, sizeof *steps);
    for (size_t i = 0; i < job->step_count; i++) {
        steps[i].step = &job->steps[i];
        steps[i].extras = &extras[i];
    }
    return steps;
}

void steps_unbind(bound_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        schema_free(&steps[i].columns);
        steps[i] = (bound_step){.step = steps[i].step, .extras = steps[i].extras};
    }
}

void steps_free(bound_step *steps, size_t count)
{
    steps_unbind(steps, count);
    free(steps);
}

static bool has_name(const csv_record *names, span name)
{
    for (size_t i = 0; i < names->count; i++)
        if (span_equals_any_case(span_trim(csv_field(names, i)), name))
            return true;
    return false;
}

/* A name that is taken gets new_ before it. */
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

static void add_result_columns(schema *columns, const bound_step *of)
{
    const aggregate_set *set = of->extras->aggregates;
    for (size_t i = 0; i < set->group_count; i++)
        schema_add(columns, schema_name(&of->columns, set->groups[i].column),
                   schema_type(&of->columns, set->groups[i].column));
    schema added = {0};
    plan_name_columns(&of->plan, &added);
    for (size_t i = 0; i < schema_count(&added); i++)
        add_new_column(columns, of->step->prefix, schema_name(&added, i), schema_type(&added, i));
    schema_free(&added);
}

static void take_columns(bound_step *self, const bound_step *before)
{
    const size_t passed = step_passed_count(before);
    for (size_t i = 0; i < passed; i++)
        schema_add(&self->columns, schema_name(&before->columns, i),
                   schema_type(&before->columns, i));
    add_result_columns(&self->columns, before);
    self->table_count = smaller(before->table_count, passed);
    self->follows_filter =
        !before->plan.op->fold && (before->follows_filter || before->plan.op->selects_rows);
}

/* The notation in which an operation reads these keys, or NULL. */
static const notation *notation_with_keys(const operation *op, key_set keys)
{
    const notation *const *each = operation_inputs_with(op, true);
    while (*each && notation_own_keys(*each) != keys)
        each++;
    return *each;
}

/* Sets the binding's notation and the columns of its place, if the step before leaves a place that
 * this one can use. An operation that takes areas uses a cell's box. */
static void inherit_place(bound_step *self, const bound_step *before)
{
    const operation *op = self->step->op;
    const struct plan *earlier = &before->plan;
    if (earlier->gives_cells && (op->reads == &cell_input || op->reads == &box_input)) {
        self->binding.from =
            op->reads == &box_input ? &degrees_box_notation : earlier->cell_notation;
        self->binding.is_from_earlier_cell = true;
    } else if (earlier->op->keeps_place && (before->binding.keys & PLACE_KEYS) != 0) {
        self->binding = before->binding;
        self->binding.keys &= PLACE_KEYS;
        self->binding.from = notation_with_keys(op, self->binding.keys);
    }
}

/* The advice names the latest columns, such as the new_dx of an offset in between. */
static bool refuse_spent_columns(const operation *op, const csv_record *names, problem *why)
{
    const bool is_move = op == &move_operation;
    phrase flags = {""};
    key_set left = op->header_keys;
    for (key each; take_key(&left, &each);) {
        const phrase result = header_find_result_of(names, span_of(key_table[each].name));
        flags = phrase_of("%s --column %s=%s", flags.text, key_table[each].name,
                          result.text[0] ? result.text : key_table[each].name);
    }
    return fail(why, NOWHERE,
                "an earlier step has used the %s; set this step's own (%s), or name its columns, "
                "even if they are the same (%s)",
                is_move ? "columns dx and dy" : "column target",
                is_move ? "--dx 1 --dy 0" : "--target CELL", flags.text + 1);
}

/* `spent` has the keys whose columns an earlier step has used. */
static bool bind_columns(bound_step *self, const bound_step *before, key_set spent, problem *why)
{
    const struct step *step = self->step;
    const csv_record *names = &self->columns.names;
    if (!step_names_place(step) && !step->extras.pattern) {
        inherit_place(self, before);
        if (!self->binding.from && step->op->without_cells && step->extras.points_need_no_depth)
            self->binding = (binding){.from = &no_place_notation};
        if (!self->binding.from && step->op->reads == &cell_input)
            return fail(why, NOWHERE,
                        "it needs a cell, but %s gives none; to read one from the columns (%s), "
                        "set from (--from) or columns (--column)%s",
                        before->plan.op->name, header_listing(names).text,
                        step->op->without_cells ? NO_CELL_ADVICE : "");
    }
    const key_set offsets = step->op->header_keys;
    if ((offsets & spent) != 0 && (offsets & (step->values.given | step->columns.given)) == 0)
        return refuse_spent_columns(step->op, names, why);
    if (!self->binding.from)
        self->binding = (binding){0};
    const bool has_checked_points =
        self->binding.from == &point_notation && !self->binding.is_from_earlier_cell;
    if (!binding_after_step(&self->binding, step, names, spent, why))
        return false;
    /* A count that gives such points no cells would only read them again. */
    if (has_checked_points && step->op->without_cells && step->extras.points_need_no_depth &&
        (self->binding.keys & ~PLACE_KEYS) == 0)
        self->binding = (binding){.from = &no_place_notation};
    return binding_check_operation(&self->binding, step, names, NOWHERE, why);
}

/* A result whose name was taken has new_ before it, so the plain name may be meant for either. The
 * columns from `first_result` on are results. */
static bool check_names_are_clear(const bound_step *self, size_t first_result, problem *why)
{
    const csv_record *names = &self->columns.names;
    for (setting_id id = 0; self->step->op->uses & USES_AGGREGATES && id < SETTING_COUNT; id++) {
        const setting *list = setting_describe(id).names_columns ? self->step->settings[id] : NULL;
        for (size_t i = 0; list && i < list->count; i++) {
            const span name = buffer_span(&list->items[i]);
            const phrase renamed = phrase_of("new_%.*s", (int)name.size, name.data);
            const uint32_t older = header_find_name(names, name).column;
            for (size_t at = first_result; older != NO_COLUMN && at < names->count; at++)
                if (span_equals_any_case(csv_field(names, at), span_of(renamed.text)) &&
                    (span_equals(csv_field(names, at), span_of(renamed.text)) ||
                     !span_equals(csv_field(names, older), name)))
                    return fail(why, NOWHERE,
                                "%s has %s, which may be the column %s or an earlier step's "
                                "result; for the result write %s, and for the column its "
                                "position, %u",
                                setting_describe(id).name, quoted(name).text,
                                quoted(csv_field(names, older)).text,
                                quoted(csv_field(names, at)).text, older + 1);
        }
    }
    return true;
}

static bool bind_later_step(bound_step *self, const bound_step *before, key_set spent, problem *why)
{
    take_columns(self, before);
    if (!bind_columns(self, before, spent, why))
        return false;
    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .extras = self->extras,
                                  .defaults = &self->step->values,
                                  .varying = self->binding.keys,
                                  .must_use = self->step->must_use,
                                  .given_op = self->step->op,
                                  .from = self->binding.from,
                                  .earlier = &before->plan,
                                  .takes_earlier_cell = self->binding.is_from_earlier_cell,
                                  .separator = before->plan.separator};
    return plan_make(&self->plan, &request, why);
}

/* The keys, such as dx, whose columns of the same name this step reads. */
static key_set keys_spent_by(const bound_step *self)
{
    key_set spent = 0, left = self->plan.op->header_keys;
    for (key each; take_key(&left, &each);)
        if (binding_reads_column(&self->binding,
                                 header_find_key(&self->columns.names, each, false).column))
            spent |= KEY_BIT(each);
    return spent;
}

static void describe_groups(const bound_step *self, const struct job *job)
{
    aggregate_set *set = self->extras->aggregates;
    /* A list has no groups, and its workers bind its steps side by side. */
    if (set->group_count == 0)
        return;
    for (size_t i = 0; i < set->group_count; i++)
        set->groups[i].is_tables_own = set->groups[i].column < self->table_count;
    set->needs_utf8 = set->is_for_json = job->writer->needs_utf8;
    for (const struct step *later = self->step + 1; later <= job_last_step(job); later++)
        set->needs_utf8 &= !later->op->fold || later->settings[SET_BY];
}

/* A region's numbers are written in its own way, and not the table's. */
static void find_measures_of_regions(const bound_step *first, const bound_step *self)
{
    const aggregate_set *set = self->extras->aggregates;
    for (size_t i = 0; i < set->measure_count; i++) {
        measure *each = &set->measures[i];
        const bound_step *adder = self;
        while (adder > first && each->column < step_passed_count(adder - 1))
            adder--;
        const region *within = adder > first ? adder[-1].extras->region : NULL;
        each->is_regions = within != NULL;
        each->is_among_semicolons = within && within->properties.is_among_semicolons;
    }
}

bool steps_bind(bound_step *steps, const struct job *job, location where, problem *why)
{
    key_set spent = 0;
    size_t first_result = SIZE_MAX;
    for (bound_step *each = steps; each < steps + job->step_count; each++) {
        if (each > steps && (!bind_later_step(each, each - 1, spent, why) ||
                             !check_names_are_clear(each, first_result, why)))
            problem_place(why, each->step->where);
        if (problem_is_set(why) ||
            !measures_bind(each->extras->aggregates, each->step, &each->columns, &each->binding,
                           each > steps ? each->step->where : where, why))
            return step_blame(each->step, why);
        describe_groups(each, job);
        find_measures_of_regions(steps, each);
        spent = each->plan.op->fold ? 0 : spent | keys_spent_by(each);
        first_result =
            each->plan.op->fold ? SIZE_MAX : smaller(first_result, step_passed_count(each));
    }
    return true;
}

static bool choose_kept(row_layout *self, const csv_record *names, const setting *keep,
                        bool has_rows, location where, problem *why)
{
    bool *is_kept = allocate(names->count, sizeof *is_kept);
    name_index index = name_index_make(names);
    for (; self->kept_count < keep->count; self->kept_count++) {
        const span name = buffer_span(&keep->items[self->kept_count]);
        const found_column found = header_find_indexed(&index, name);
        const uint32_t column = found.column;
        /* With no rows to count, any position will do. */
        if (column == NO_COLUMN && !has_rows)
            break;
        if (column == NO_COLUMN || found.is_repeated || is_kept[column]) {
            problem_set(
                why, where,
                "keep has %s, which is %s the table (%s); give each column once, by name or "
                "by position from 1",
                quoted(name).text, column == NO_COLUMN ? "not in" : "repeated in it or in",
                header_listing(names).text);
            break;
        }
        is_kept[column] = true;
        self->kept[self->kept_count] = column;
    }
    name_index_free(&index);
    free(is_kept);
    return !problem_is_set(why);
}

bool steps_make_layout(row_layout *self, const bound_step *last, const struct job *job,
                       bool has_rows, location where, problem *why)
{
    const schema *reaching = &last->columns;
    /* A filter has no results but its rows. */
    const bool keeps_none = job->writes_results_alone && !last->plan.op->selects_rows;
    const size_t groups = last->extras->aggregates->group_count;
    const size_t passed = keeps_none ? 0 : step_passed_count(last);
    *self = (row_layout){
        .kept = allocate(job->keep ? job->keep->count : passed + groups, sizeof *self->kept),
        .table_count = smaller(last->table_count, step_passed_count(last)),
        .has_status = job->status,
        .delimiter = job->output_delimiter,
        .escaping = job->escaping};
    self->keeps_late_fields = !job->keep && self->table_count > 0;
    if (job->keep && !choose_kept(self, &reaching->names, job->keep, has_rows, where, why))
        return false;
    for (; !job->keep && self->kept_count < passed; self->kept_count++)
        self->kept[self->kept_count] = (uint32_t)self->kept_count;
    self->keeps_all = self->kept_count == schema_count(reaching);
    for (size_t i = 0; i < self->kept_count; i++) {
        self->keeps_all &= self->kept[i] == i;
        schema_add(&self->columns, schema_name(reaching, self->kept[i]),
                   schema_type(reaching, self->kept[i]));
    }
    if (job->has_answers)
        schema_add(&self->columns, SPAN("result"), COLUMN_RESULT);
    else
        add_result_columns(&self->columns, last);
    self->has_groups = groups > 0;
    self->kept_count += groups;
    self->printed_count = last->plan.column_count;
    self->attached_count = schema_count(&self->columns) - self->kept_count - self->printed_count;
    if (self->has_status)
        add_new_column(&self->columns, "", SPAN("status"), COLUMN_TEXT);
    for (size_t i = 0; job->writer->needs_utf8 && i < schema_count(&self->columns); i++)
        if (!utf8_is_valid(schema_name(&self->columns, i)))
            return fail(why, where, "the column %s " NOT_UTF8_COMPLAINT,
                        quoted(schema_name(&self->columns, i)).text);
    return true;
}
