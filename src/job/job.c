#include "job/job.h"

#include "io/path.h"
#include "text/memory.h"

const char *const report_column_names[REPORT_COLUMNS] = {"id",     "op",     "input",
                                                         "result", "status", "message"};

/* The setting that counts for each key. */
typedef struct {
    const setting *of[SETTING_COUNT];
    uint64_t shared; /* a bit for each that stands beside `jobs` */
} chosen_settings;

static span text_of(const setting *entry)
{
    return buffer_span(&entry->items[0]);
}

static const char *string_or(const setting *entry, const char *fallback)
{
    return entry ? entry->items[0].data : fallback;
}

static void lay_over(chosen_settings *chosen, const settings *layer, bool is_shared)
{
    for (size_t i = 0; layer && i < layer->count; i++) {
        const setting *entry = &layer->entries[i];
        chosen->of[entry->id] = entry;
        chosen->shared &= ~KEY_BIT(entry->id);
        chosen->shared |= is_shared ? KEY_BIT(entry->id) : 0;
    }
}

static void choose_settings(chosen_settings *chosen, const job_sources *from)
{
    lay_over(chosen, from->shared, true);
    lay_over(chosen, from->own, false);
    const setting *output = chosen->of[SET_OUTPUT];
    lay_over(chosen, from->flags, false);
    if (from->is_one_of_several && !path_is_standard(string_or(output, "-")))
        chosen->of[SET_OUTPUT] = output;
}

/* A bare query's own values are row errors if they are wrong, so they are not the job's. */
static bool read_values(struct job *self, const chosen_settings *chosen, const job_sources *from,
                        problem *why)
{
    for (key each = 0; each < KEY_ID; each++) {
        const bool is_querys =
            from->is_bare && each < KEY_TO && key_table[each].type != TYPE_BOOLEAN;
        if (chosen->of[each] && !is_querys) {
            self->values.given |= KEY_BIT(each);
            self->values.text[each] = text_of(chosen->of[each]);
        }
    }
    problem wrong = {0};
    const key blamed = plan_check_defaults(&self->values, !from->has_queries, &wrong);
    if (blamed != NO_KEY)
        problem_set(why, chosen->of[blamed]->where, "%s", buffer_string(&wrong.text));
    problem_free(&wrong);
    self->op = plan_default_operation(&self->values);
    self->insisted = self->values.given & ~chosen->shared;
    return blamed == NO_KEY;
}

static const char *kind_name(const struct job *self)
{
    return self->kind == JOB_FOLD     ? self->op->name
           : self->kind == JOB_TABLE  ? "a job with input"
           : self->kind == JOB_REPORT ? "a job with queries"
                                      : "a single query";
}

static bool choose_kind(struct job *self, chosen_settings *chosen, const job_sources *from,
                        problem *why)
{
    if (!from->has_queries && !from->is_bare && !chosen->of[SET_INPUT])
        return fail(why, from->where,
                    "the job has nothing to do; give it a list of queries, or a table as input");
    self->kind = from->is_bare       ? JOB_BARE
                 : from->has_queries ? JOB_REPORT
                 : self->op->fold    ? JOB_FOLD
                                     : JOB_TABLE;
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const setting_info info = setting_describe(id);
        if (!chosen->of[id] || info.kinds & self->kind)
            continue;
        if (id < KEY_COUNT)
            return fail(why, chosen->of[id]->where,
                        "%s belongs to one query, not to a job; put it in a query%s", info.name,
                        id == KEY_EXPECT ? ", or in a column of the table" : "");
        if (!(chosen->shared & KEY_BIT(id)))
            return fail(why, chosen->of[id]->where, "%s has no use for %s; remove it",
                        kind_name(self), info.name);
        chosen->of[id] = NULL;
    }
    return true;
}

static bool check_paths(const chosen_settings *chosen, problem *why)
{
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++) {
        const setting_info info = setting_describe(id);
        const setting *entry = chosen->of[id];
        if (!entry || (info.type != SETTING_PATH && info.type != SETTING_PATHS))
            continue;
        bool is_valid = entry->count > 0;
        for (size_t i = 0; i < entry->count; i++)
            is_valid &= entry->items[i].size > 0 && !span_has(buffer_span(&entry->items[i]), '\0');
        if (!is_valid || (id == SET_BASELINE && path_is_standard(entry->items[0].data)))
            return fail(why, entry->where, "%s does not name a file; give it a path", info.name);
    }
    return true;
}

static bool read_boolean(const setting *entry, bool fallback, bool *value, problem *why)
{
    *value = fallback;
    return !entry || parse_boolean(text_of(entry), value) ||
           fail(why, entry->where, "%s %s is not a boolean; write true or false",
                setting_describe(entry->id).name, quoted(text_of(entry)).text);
}

static bool read_delimiter(const setting *entry, char fallback, char *delimiter, problem *why)
{
    *delimiter = fallback;
    if (!entry)
        return true;
    const span text = span_is(text_of(entry), "tab") || span_is(text_of(entry), "\\t")
                          ? SPAN("\t")
                          : text_of(entry);
    *delimiter = text.data[0];
    return (text.size == 1 && !span_has(SPAN("\"\r\n\0"), *delimiter) && !(*delimiter & 0x80)) ||
           fail(why, entry->where,
                "%s %s cannot be used; give one ASCII character that is not a quote, or tab",
                setting_describe(entry->id).name, quoted(text).text);
}

static bool read_policy(const setting *entry, error_policy *policy, problem *why)
{
    static const char *const names[] = {"continue", "skip", "stop"};
    for (*policy = 0; *policy < COUNT_OF(names); ++*policy)
        if (!entry || span_is(text_of(entry), names[*policy]))
            return true;
    return fail(why, entry->where, "on_error %s is not known; use continue, skip or stop",
                quoted(text_of(entry)).text);
}

static bool read_common(struct job *self, const setting *const *of, problem *why)
{
    self->name = string_or(of[SET_NAME], NULL);
    self->output = string_or(of[SET_OUTPUT], "-");
    self->rejects = string_or(of[SET_REJECTS], NULL);
    self->baseline = string_or(of[SET_BASELINE], NULL);
    self->plot = string_or(of[SET_PLOT], NULL);
    self->prefix = string_or(of[SET_PREFIX], "");
    self->inputs = of[SET_INPUT];
    self->keep = of[SET_KEEP];
    self->writer = self->kind == JOB_BARE ? &lines_writer : &csv_writer;
    return read_policy(of[SET_ON_ERROR], &self->on_error, why) &&
           read_boolean(of[SET_STATUS], false, &self->status, why) &&
           read_boolean(of[SET_HEADER], self->kind != JOB_BARE, &self->header, why) &&
           read_boolean(of[SET_OUTPUT_HEADER], self->header, &self->output_header, why) &&
           read_boolean(of[SET_ESCAPE_FORMULAS], self->kind == JOB_REPORT, &self->escape_formulas,
                        why) &&
           read_boolean(of[SET_ESCAPE_FORMULAS], true, &self->escape_rejects, why) &&
           read_delimiter(of[SET_DELIMITER], 0, &self->delimiter, why) &&
           read_delimiter(of[SET_OUTPUT_DELIMITER], ',', &self->output_delimiter, why);
}

static bool read_report_columns(struct job *self, problem *why)
{
    const setting *keep = self->keep;
    unsigned taken = 0;
    for (size_t i = 0; i < (keep ? keep->count : REPORT_COLUMNS); i++) {
        const span name =
            keep ? span_trim(buffer_span(&keep->items[i])) : span_of(report_column_names[i]);
        report_column column = 0;
        while (column < REPORT_COLUMNS && !span_is(name, report_column_names[column]))
            column++;
        if (keep && (column == REPORT_COLUMNS || taken >> column & 1))
            return fail(why, keep->where,
                        "keep has %s; name id, op, input, result, status or message, once each",
                        quoted(name).text);
        taken |= 1U << column;
        self->report_columns[self->report_column_count++] = column;
    }
    return !keep || taken != 0 ||
           fail(why, keep->where, "keep leaves the report no columns; name one, such as result");
}

static bool refuse_column_key(const setting *entry, span name, problem *why)
{
    suggestion likely = {.typed = name};
    key_offer_all(&likely);
    const char *axis = key_advice_for_axis(name);
    return fail(why, entry->where, "columns has the unknown key %s; %s", quoted(name).text,
                axis ? axis : suggestion_advice(&likely, "write it as KEY: COLUMN").text);
}

/* A column given by a flag replaces the job's column or value for that key, and no other. */
static bool read_columns(struct job *self, const setting *entry, bool insists, problem *why)
{
    key_set seen = 0;
    for (size_t i = 0; entry && i + 1 < entry->count; i += 2) {
        const span name = buffer_span(&entry->items[i]);
        const key which = key_find(name);
        if (which == NO_KEY)
            return refuse_column_key(entry, name, why);
        if (has_key(seen, which))
            return fail(why, entry->where, "columns has %s twice; keep one", quoted(name).text);
        if (!has_key(VALUE_KEYS | KEY_BIT(KEY_EXPECT), which))
            return fail(why, entry->where, "%s cannot come from a column; %s",
                        key_table[which].name,
                        which == KEY_ID ? "a table keeps its own columns" : "set it in the job");
        seen |= KEY_BIT(which);
        self->columns.text[which] = buffer_span(&entry->items[i + 1]);
    }
    self->columns.given |= seen;
    self->insisted |= insists ? seen : 0;
    return true;
}

/* Of a value and a column for one key, the one from the stronger source stands. */
static bool read_column_layer(struct job *self, const settings *layer, bool insists, problem *why)
{
    if (!layer)
        return true;
    const setting *entry = settings_get(layer, SET_COLUMNS);
    key_set valued = 0;
    for (size_t i = 0; i < layer->count; i++)
        valued |= layer->entries[i].id < KEY_COUNT ? KEY_BIT(layer->entries[i].id) : 0;
    self->columns.given &= ~valued;
    if (!read_columns(self, entry, insists, why))
        return false;
    const key_set both = valued & self->columns.given;
    return !entry || both == 0 ||
           fail(why, entry->where, "%s has both a value and a column; keep one",
                key_table[first_key(both)].name);
}

static bool read_table_settings(struct job *self, const chosen_settings *chosen,
                                const job_sources *from, problem *why)
{
    const bool has_own_columns = from->own && settings_get(from->own, SET_COLUMNS);
    if (!read_column_layer(self, has_own_columns ? NULL : from->shared, false, why) ||
        !read_column_layer(self, from->own, true, why) ||
        !read_column_layer(self, from->flags, true, why))
        return false;
    self->columns.given &= self->insisted | operation_keys(self->op, NULL);
    self->values.given &= ~self->columns.given;

    const setting *named = chosen->of[SET_FROM];
    const notation *const *inputs = operation_inputs(self->op);
    self->from = named ? notation_find(inputs, text_of(named)) : NULL;
    if (named && (!self->from || !self->from->read))
        return fail(why, named->where, "from %s is not a notation that %s reads; %s",
                    quoted(text_of(named)).text, self->op->name,
                    notation_advice(inputs, text_of(named), true).text);
    const key_set unused = self->insisted & ~operation_keys(self->op, self->from);
    if (unused == 0)
        return true;
    const setting *extra = chosen->of[first_key(unused)];
    return fail(why, extra ? extra->where : self->where, "%s",
                plan_complain_unused(self->op, self->from, first_key(unused)).text);
}

bool job_prepare(struct job *self, const job_sources *from, problem *why)
{
    chosen_settings chosen = {0};
    *self = (struct job){.where = from->where};
    choose_settings(&chosen, from);
    if (!read_values(self, &chosen, from, why) || !choose_kind(self, &chosen, from, why) ||
        !check_paths(&chosen, why) || !read_common(self, chosen.of, why))
        return false;
    return job_reads_tables(self) ? read_table_settings(self, &chosen, from, why)
                                  : read_report_columns(self, why);
}
