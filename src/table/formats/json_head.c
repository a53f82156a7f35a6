#include "table/formats/json_head.h"

#include "format/json/columns.h"
#include "format/json/table.h"
#include "format/name_index.h"
#include "text/memory.h"

static void copy_names(csv_record *to, const csv_record *from, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        csv_record_add(to, csv_field(from, i));
}

static void note_if_absent(json_columns *absent, const name_index *present, span name)
{
    bool is_repeated;
    if (name_index_find(present, name, &is_repeated) == NO_NAME &&
        header_position(present->names, name) == NO_COLUMN &&
        present->names->count + absent->names.count < MAX_COLUMNS)
        json_columns_add(absent, name);
}

/* Writers of JSON often leave a null out, so a key that the job names need not be in the first
 * object. Each such key gets a column. */
static void add_absent_names(csv_record *names, const struct job *job, const csv_record *found)
{
    static const setting_id naming[] = {SET_KEEP, SET_SUM, SET_MEAN, SET_MIN, SET_MAX, SET_WEIGHT};
    name_index present = name_index_make(found);
    json_columns absent = {0};
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);)
        note_if_absent(&absent, &present, job->columns.text[each]);
    for (size_t i = 0; i < COUNT_OF(naming); i++) {
        const setting *entry = job->settings[naming[i]];
        for (size_t item = 0; entry && item < entry->count; item++)
            note_if_absent(&absent, &present, buffer_span(&entry->items[item]));
    }
    copy_names(names, &absent.names, 0, absent.names.count);
    json_columns_free(&absent);
    name_index_free(&present);
}

/* A table with no rows has no keys, yet its output needs columns. It gets hidden ones that bind. */
static void invent_names(json_head *found, struct job *told, table_source *from)
{
    /* Quadkeys are what a table of points would give, too. */
    const notation *const *inputs = operation_inputs(told->op);
    const notation *quadkey = notation_find(inputs, SPAN("quadkey"));
    if (!job_names_place(told))
        told->from = quadkey ? quadkey : inputs[0];
    key_set needed = (told->from ? told->from->keys : 0) | told->op->header_keys;
    needed &= ~(told->values.given | told->columns.given);
    for (key each; take_key(&needed, &each); from->hidden_count++) {
        told->columns.given |= KEY_BIT(each);
        told->columns.text[each] = span_of(key_table[each].name);
        csv_record_add(&found->names, told->columns.text[each]);
    }
}

static bool bind_names(table_head *head, const struct job *job, phrase advice, const observer *to,
                       problem *why)
{
    problem wrong = {0};
    const bool ok = binding_by_header(&head->binding, job, &head->names, head->where, to, &wrong);
    if (!ok && strcmp(advice.text, job_file_complaint) == 0)
        problem_set(why, head->where, "%s", job_file_complaint);
    else if (!ok)
        problem_set(why, head->where, "%s%s%s", buffer_string(&wrong.text),
                    advice.text[0] ? "; " : "", advice.text);
    problem_free(&wrong);
    return ok;
}

/* JSON Lines is also a way to write a job file, where each line has its own operation. */
static void warn_of_op_key(const table_head *head, const struct job *job, const observer *to)
{
    bool is_repeated;
    if (to && header_find(&head->names, SPAN("op"), &is_repeated) != NO_COLUMN)
        observer_tell(to, NOTICE_WARNING, head->where,
                      "the key 'op' is not read, and every row is answered by %s; if each line is "
                      "a query with its own op, run the file with no operation: quadbatch FILE",
                      job->op->name);
}

static bool read_own_columns(table_head *head, const struct job *job, table_source *from,
                             json_head *found, late_keys *late, const observer *to, problem *why)
{
    struct job told = *job;
    const bool has_geometry = from->hidden_count > 0;
    if (found->has_no_rows && !has_geometry)
        invent_names(found, &told, from);
    const size_t own_count = found->names.count - from->hidden_count;
    copy_names(&head->names, &found->names, 0, own_count);
    if (!found->has_tile_arrays)
        add_absent_names(&head->names, job, &found->names);
    if (!found->has_no_rows)
        late_keys_await(late, &head->names, own_count, head->where);
    copy_names(&head->names, &found->names, own_count, found->names.count);

    /* By position, since a property may be named `shape` too. */
    const phrase last = phrase_of("%zu", head->names.count);
    if (has_geometry && !job_names_place(job)) {
        told.columns.given |= KEY_BIT(KEY_SHAPE);
        told.columns.text[KEY_SHAPE] = span_of(last.text);
    } else if (found->has_tile_arrays && !job_names_place(job)) {
        told.from = &xyz_notation;
    }
    warn_of_op_key(head, job, to);
    return bind_names(head, &told, found->advice, to, why);
}

/* Whether a later table has its rows' place where the first had it. */
static bool has_same_place(const json_inputs *earlier, const table_source *from,
                           const json_head *found)
{
    if (earlier->names.count == 0 || found->has_no_rows)
        return earlier->names.count > 0;
    bool has_one = false, is_repeated;
    key_set left = earlier->binding.keys & PLACE_KEYS;
    for (key each; take_key(&left, &each);) {
        const span name = csv_field(&earlier->names, earlier->binding.columns[each]);
        has_one |= header_find(&found->names, name, &is_repeated) != NO_COLUMN;
    }
    return has_one && found->has_tile_arrays == earlier->has_tile_arrays &&
           (from->hidden_count > 0) == (earlier->hidden_count > 0);
}

bool json_head_read(table_head *head, const struct job *job, table_source *from,
                    json_inputs *earlier, const observer *to, problem *why)
{
    json_head found;
    bool ok = json_table_open(from, &found, why);
    head->where.line = found.line;
    head->has_no_rows = found.has_no_rows;
    /* The lines of an empty array are not blank rows. */
    if (found.has_no_rows)
        csv_stream_take(&from->stream, csv_stream_ahead(&from->stream).size);
    if (ok && has_same_place(earlier, from, &found)) {
        copy_names(&head->names, &earlier->names, 0, earlier->names.count);
        head->binding = earlier->binding;
        from->hidden_count = earlier->hidden_count;
    } else {
        ok = ok && read_own_columns(head, job, from, &found, &earlier->late_keys, to, why);
    }
    if (ok && earlier->names.count == 0 && !found.has_no_rows) {
        copy_names(&earlier->names, &head->names, 0, head->names.count);
        earlier->hidden_count = from->hidden_count;
        earlier->has_tile_arrays = found.has_tile_arrays;
        earlier->binding = head->binding;
    }
    if (ok)
        json_table_set_columns(from, &head->names, from->hidden_count);
    head->column_count = head->names.count;
    csv_record_free(&found.names);
    return ok;
}

void json_inputs_free(json_inputs *self)
{
    csv_record_free(&self->names);
    late_keys_free(&self->late_keys);
}
