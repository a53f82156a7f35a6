/* JSON has no header, so its columns are, in this order: the keys of the first row; those that the
 * job names, since writers often leave a null out; and those of later rows, but only where they are
 * needed, as finding them takes a reading of the whole file. */
#include "table/json_columns.h"

#include "io/path.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

/* What a job's first JSON table with rows has decided for the later ones. */
struct first_json_table {
    json_columns columns;
    row_form form;
    table_head head;
};

/* Whether these names bind. If so, *absent has the keys that the job would read, were they there.
 */
static bool try_columns(const struct step *step, const table_schema *found, const csv_record *names,
                        key_set *absent)
{
    table_head trial = {0};
    problem ignored = {0};
    const bool ok = table_head_bind(&trial, step, found, names, &ignored);
    const notation *from = trial.binding.from;
    const bool needs_depth =
        from && has_key(from->keys, KEY_DEPTH) && operation_needs_depth(step->op, from);
    *absent = (step->op->header_keys | (needs_depth ? KEY_BIT(KEY_DEPTH) : 0)) &
              ~(trial.binding.keys | step->values.given);
    if (trial.binding.is_sheet)
        *absent = VALUE_KEYS;
    problem_free(&ignored);
    csv_record_free(&trial.names);
    return ok;
}

/* Adds the keys of all the rows of one of the job's inputs, if it is a file with rows of this form.
 * Whatever else is wrong with it is reported when its turn comes. */
static bool add_keys_of_file(const table_input *input, size_t nth, row_form form, name_index *all,
                             problem *why)
{
    const char *path = table_path(input, nth);
    /* Standard input has one position, which the table that is open may be using. */
    const source *open = &input->source.stream.source;
    const off_t position = path_is_standard(path) ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
    if (path_file_size(path) == 0 || position < 0)
        return true;
    if (path_is_standard(path) && open->descriptor == STDIN_FILENO)
        lseek(STDIN_FILENO, position - (off_t)open->bytes_read, SEEK_SET);
    table_source from = {0};
    table_schema found = {0};
    problem ignored = {0};
    bool ok = true;
    if (csv_stream_open(&from.stream, path, source_name(path), &ignored) &&
        table_choose_reader(&from, &input->step, &ignored) && table_is_json(&from) &&
        from.reader->open(&from, &found, &ignored) && found.form == form)
        ok = json_table_add_keys(&from, input->options->threads, all, why);
    table_source_close(&from);
    table_schema_free(&found);
    problem_free(&ignored);
    if (path_is_standard(path))
        lseek(STDIN_FILENO, position, SEEK_SET);
    return ok;
}

/* Adds those of a file's late keys that could be bound. The rest stay late, so that sparse rows are
 * not written with a null for each. */
static void add_keys_that_bind(const table_input *input, row_form form, json_columns *columns)
{
    name_index all = name_index_make(&columns->keys.names);
    problem too_many = {0};
    add_keys_of_file(input, input->opened - 1, form, &all, &too_many);
    for (size_t i = columns->keys.names.count; i < all.names.count; i++)
        if (name_keys(csv_field(&all.names, i)) != 0 || span_is(csv_field(&all.names, i), "bbox"))
            name_index_add(&columns->keys, csv_field(&all.names, i));
    problem_free(&too_many);
    name_index_free(&all);
}

static void await_key(json_columns *columns, span geometry, span name)
{
    const size_t position = column_at_position(name);
    const bool is_there = name_index_find(&columns->keys, name).column != NO_COLUMN ||
                          position < columns->first_awaited + (geometry.size > 0) ||
                          (geometry.size > 0 && span_equals_any_case(name, geometry));
    if (!is_there && columns->keys.names.count + 1 < MAX_COLUMNS)
        name_index_add(&columns->keys, name);
}

static void list_named_columns(csv_record *names, const struct step *step, const setting *keep)
{
    key_set mapped = step->columns.given;
    for (key each; take_key(&mapped, &each);)
        csv_record_add(names, step->columns.text[each]);
    for (size_t i = 0; keep && i < keep->count; i++)
        csv_record_add(names, buffer_span(&keep->items[i]));
    span name;
    for (size_t i = 0; step_named_column(step, i, &name); i++)
        csv_record_add(names, name);
}

static void await_named_keys(json_columns *columns, const table_input *input,
                             const table_schema *found)
{
    const struct job *job = input->job;
    const span geometry =
        found->form == ROWS_FEATURES ? geometry_column_name(&found->names) : SPAN("");
    csv_record named = {0};
    list_named_columns(&named, &input->step, job && job->step_count == 1 ? job->keep : NULL);
    /* A filter adds no columns, so any that the next step names must be the table's. */
    for (size_t i = 1; job && i < job->step_count && job->steps[i - 1].op->selects_rows; i++)
        list_named_columns(&named, &job->steps[i], i + 1 == job->step_count ? job->keep : NULL);
    columns->first_awaited = columns->keys.names.count;
    for (size_t i = 0; i < named.count; i++)
        await_key(columns, geometry, csv_field(&named, i));
    csv_record_free(&named);
    columns->awaited_count =
        found->has_no_rows ? 0 : columns->keys.names.count - columns->first_awaited;
    columns->has_come = allocate(columns->awaited_count + 1, sizeof *columns->has_come);
}

/* A name in a later step may be that of a result, so it gets a column only if a file has the key.
 */
static void add_keys_of_later_steps(const table_input *input, row_form form, json_columns *columns)
{
    const struct job *job = input->job;
    csv_record named = {0};
    for (size_t i = 1; job && i < job->step_count && !job->steps[i - 1].op->fold; i++) {
        const struct step *step = &job->steps[i];
        list_named_columns(&named, step, step == job_last_step(job) ? job->keep : NULL);
        key_set by_name = step->op->header_keys & ~(step->values.given | step->columns.given);
        for (key each; take_key(&by_name, &each);)
            csv_record_add(&named, span_of(key_table[each].name));
    }
    bool has_all = true;
    for (size_t i = 0; i < named.count; i++)
        has_all &= header_has(&columns->keys.names, csv_field(&named, i));
    name_index all = name_index_make(&columns->keys.names);
    problem too_many = {0};
    for (size_t i = 0; !has_all && i < input->inputs->count; i++)
        add_keys_of_file(input, i, form, &all, &too_many);
    for (size_t i = columns->keys.names.count; i < all.names.count; i++)
        if (header_has(&named, csv_field(&all.names, i)))
            name_index_add(&columns->keys, csv_field(&all.names, i));
    problem_free(&too_many);
    name_index_free(&all);
    csv_record_free(&named);
}

/* Filter and locate give their rows back as they are. Any other result takes a geometry's place. */
static bool writes_whole_features(const struct job *job)
{
    bool is_whole = job && job->writer->writes_features;
    for (size_t i = 0; is_whole && i < job->step_count; i++)
        is_whole = job->steps[i].op->keeps_place;
    return is_whole;
}

static late_key_effect refuse_unread_key(key which, span name, phrase *fault)
{
    *fault = phrase_of("the key %s is not in the first object, so it would not be read; give it "
                       "to every object, or name it in columns (--column %s=%.*s)",
                       quoted(name).text, key_table[which].name, (int)name.size, name.data);
    return LATE_KEY_FAILS_ROW;
}

/* Whether the table's rows reach a count that has not been told if they have weights. */
static bool leaves_weight_open(const struct job *job)
{
    const struct step *step = job->steps;
    while (!step->op->fold && step < job_last_step(job))
        step++;
    return (step->op->uses & USES_AGGREGATES) && !step->is_unweighted &&
           !step->settings[SET_WEIGHT];
}

static late_key_effect judge_late_key(const void *context, const late_field *late, phrase *fault)
{
    const table_input *input = context;
    const struct step *step = &input->step;
    key_set read_by_name =
        (step->op->header_keys | KEY_BIT(KEY_EXPECT)) & ~(step->values.given | step->columns.given);
    for (key each; take_key(&read_by_name, &each);)
        if (span_is(late->name, key_table[each].name))
            return refuse_unread_key(each, late->name, fault);
    if (!input->job)
        return LATE_KEY_PASSES;
    const operation *named =
        span_is(late->name, "op") ? operation_find(span_trim(late->value.text)) : NULL;
    if (named && strcmp(named->name, step->op->name) != 0) {
        *fault =
            phrase_of("the row's op is %s, but the job's is %s; give the row to a job with its "
                      "own op, or remove the key",
                      named->name, step->op->name);
        return LATE_KEY_FAILS_ROW;
    }
    if (!names_match(late->name, SPAN("count")) || !leaves_weight_open(input->job))
        return LATE_KEY_PASSES;
    *fault = phrase_of("this row has a key named count, which the first lacks; to add it up, give "
                       "it to every row and set weight (--weight count), or set that to false to "
                       "count each row as one (--no-weight)");
    return LATE_KEY_FAILS_TABLE;
}

static late_key_effect judge_late_key_of_sheet(const void *context, const late_field *late,
                                               phrase *fault)
{
    (void)context;
    const key_set keys = name_keys(late->name);
    return keys != 0 ? refuse_unread_key(first_key(keys), late->name, fault) : LATE_KEY_PASSES;
}

/* A baseline is CSV, whatever the output is. */
static bool writes_every_column(const table_input *input)
{
    const struct job *job = input->job;
    return job && job->writes_bad_rows && !job->keep &&
           ((job->baseline && input->options->mode != MODE_WRITE) ||
            !(job->writer->writes_late_fields || job->writer->is_bare));
}

static bool add_keys_of_all_files(const table_input *input, const table_schema *found,
                                  json_columns *columns, problem *why)
{
    const setting *inputs = input->inputs;
    bool have_bound = false;
    for (size_t i = 0; i < inputs->count; i++) {
        const size_t count = columns->keys.names.count;
        if (!add_keys_of_file(input, i, found->form, &columns->keys, why))
            return false;
        if (i > 0 && columns->keys.names.count == count)
            continue;
        const bool binds = try_columns(&input->step, found, &columns->keys.names, &(key_set){0});
        if (have_bound && !binds)
            return fail(why, ((location){source_name(inputs->items[i].data), 0}),
                        "with this file's keys, the rows (%s) have more than one place; give it a "
                        "job of its own, or choose with from (--from)",
                        header_listing(&columns->keys.names).text);
        have_bound = binds;
    }
    return true;
}

static bool find_columns(json_columns *columns, const table_input *input, const table_schema *found,
                         problem *why)
{
    const struct step *step = &input->step;
    columns->keys = name_index_make(&found->names);
    const struct job *job = input->job;
    columns->gives_wkt = !job || !job->writer->writes_late_fields ||
                         (job->step_count > 1 && !writes_whole_features(job));
    if (found->form == ROWS_TILES)
        return true;
    /* A sheet's keep may name its answers, which no row has. */
    const bool is_sheet = step->may_be_sheet && header_has(&found->names, SPAN("op"));
    if (!is_sheet)
        await_named_keys(columns, input, found);
    if (found->has_no_rows)
        return true;
    columns->refuses_late_keys = writes_every_column(input);
    if (columns->refuses_late_keys)
        return add_keys_of_all_files(input, found, columns, why);
    add_keys_of_later_steps(input, found->form, columns);
    key_set absent;
    if (!try_columns(step, found, &columns->keys.names, &absent) || absent != 0)
        add_keys_that_bind(input, found->form, columns);
    columns->judge_late_key = is_sheet ? judge_late_key_of_sheet : judge_late_key;
    columns->context = input;
    return true;
}

static bool has_place_of(const table_head *first, const csv_record *names)
{
    key_set left = first->binding.keys & PLACE_KEYS;
    for (key each; take_key(&left, &each);)
        if (header_has(names, csv_field(&first->names, first->binding.columns[each])))
            return true;
    return (first->binding.keys & PLACE_KEYS) == 0;
}

/* A later table must give its places as the first does, or all its rows would pass for missing. */
static bool check_same_place(const table_input *input, const table_schema *found, problem *why)
{
    const struct first_json_table *first = input->first_json_table;
    name_index own = name_index_make(&found->names);
    if (found->form == ROWS_FEATURES)
        name_index_add(&own, csv_field(&first->head.names, first->head.column_count - 1));
    if (!has_place_of(&first->head, &own.names))
        add_keys_of_file(input, input->opened - 1, found->form, &own, why);
    const bool is_same = found->form == first->form && has_place_of(&first->head, &own.names);
    name_index_free(&own);
    return is_same || fail(why, input->head.where,
                           "the rows (%s) are not placed as those of %s are (%s); give this file a "
                           "job of its own",
                           header_listing(&found->names).text, first->head.where.file,
                           header_listing(&first->head.names).text);
}

bool table_bind_json(table_input *input, const table_schema *found, problem *why)
{
    const struct step *step = &input->step;
    table_source *from = &input->source;
    table_head *head = &input->head;
    if (!input->first_json_table || input->first_json_table->head.has_no_rows) {
        table_forget_json(input);
        struct first_json_table *own = input->first_json_table = allocate(1, sizeof *own);
        *own = (struct first_json_table){.form = found->form, .head = *head};
        if (!find_columns(&own->columns, input, found, why) ||
            !table_head_bind(&own->head, step, found, &own->columns.keys.names, why))
            return false;
    } else if (!found->has_no_rows && !check_same_place(input, found, why)) {
        return false;
    }
    const struct first_json_table *shared = input->first_json_table;
    json_table_set_columns(from, &shared->columns);
    csv_record_add_all(&head->names, &shared->head.names);
    head->column_count = shared->head.column_count;
    head->binding = shared->head.binding;
    from->keeps_features = shared->form == ROWS_FEATURES && writes_whole_features(input->job);
    /* A later step reads the geometry again. */
    if (!step->op->keeps_place || (from->keeps_features && input->job->step_count == 1))
        from->hidden_count = head->column_count - shared->columns.keys.names.count;
    return true;
}

bool table_is_title_of_csv(table_input *input, const table_schema *found, bool is_open)
{
    return !input->step.table.reader && table_is_json(&input->source) && !found->has_no_rows &&
           !(is_open && try_columns(&input->step, found, &found->names, &(key_set){0})) &&
           json_table_is_title(&input->source);
}

/* The keys that the job has named are no suggestions. */
static phrase advise_on_key(const json_columns *columns, span typed)
{
    csv_record seen = {0};
    for (size_t i = 0; i < columns->keys.names.count; i++)
        if (i - columns->first_awaited >= columns->awaited_count)
            csv_record_add(&seen, csv_field(&columns->keys.names, i));
    const phrase advice = header_advice(&seen, typed, "check its spelling, or leave it out");
    csv_record_free(&seen);
    return advice;
}

bool table_check_named_keys(const table_input *input, problem *why)
{
    const struct first_json_table *shared = input->first_json_table;
    for (size_t i = 0; shared && i < shared->columns.awaited_count; i++) {
        const span name = csv_field(&shared->columns.keys.names, shared->columns.first_awaited + i);
        if (!shared->columns.has_come[i])
            return fail(why, shared->head.where, "no row has the key %s, which the job names; %s",
                        quoted(name).text, advise_on_key(&shared->columns, name).text);
    }
    return true;
}

void table_forget_json(table_input *input)
{
    if (input->first_json_table) {
        name_index_free(&input->first_json_table->columns.keys);
        free(input->first_json_table->columns.has_come);
        csv_record_free(&input->first_json_table->head.names);
    }
    free(input->first_json_table);
    input->first_json_table = NULL;
}
