#include "job/job.h"

#include "io/path.h"
#include "job/output_settings.h"
#include "job/path_settings.h"
#include "job/region_settings.h"
#include "job/resolve.h"
#include "job/setting_values.h"
#include "job/table_settings.h"
#include "text/memory.h"

static void lay_over(struct job *self, const settings *layer, bool is_shared)
{
    for (size_t i = 0; layer && i < layer->count; i++) {
        const setting *entry = &layer->entries[i];
        self->settings[entry->id] = entry;
        self->is_shared[entry->id] = is_shared;
    }
}

static void choose_settings(struct job *self, const job_sources *from)
{
    lay_over(self, from->shared, true);
    lay_over(self, from->own, false);
    const setting *output = self->settings[SET_OUTPUT];
    lay_over(self, from->flags, false);
    if (from->is_one_of_several && !path_is_standard(setting_string(output, "-")))
        self->settings[SET_OUTPUT] = output;
}

/* A bare query's own values are row errors if they are wrong, so they are not the job's. */
static bool read_values(struct job *self, const job_sources *from, problem *why)
{
    for (key each = 0; each < KEY_ID; each++) {
        const bool is_querys =
            from->is_bare && each < KEY_TO && key_table[each].type != TYPE_BOOLEAN;
        if (self->settings[each] && !is_querys) {
            self->values.given |= KEY_BIT(each);
            self->values.text[each] = setting_text(self->settings[each]);
            self->insisted |= self->is_shared[each] ? 0 : KEY_BIT(each);
        }
    }
    plan_extras extras = {0};
    if (!job_compile_paths(self, &extras, why))
        return false;
    problem wrong = {0};
    const key blamed = plan_check_defaults(&self->values, &extras, !from->has_queries, &wrong);
    if (blamed != NO_KEY)
        problem_set(why, self->settings[blamed]->where, "%s", buffer_string(&wrong.text));
    problem_free(&wrong);
    job_free_paths(&extras);
    self->op = plan_default_operation(&self->values);

    return blamed == NO_KEY;
}

static const char *kind_name(const struct job *self)
{
    return self->kind == JOB_FOLD     ? self->op->name
           : self->kind == JOB_TABLE  ? "a job with input"
           : self->kind == JOB_REPORT ? "a job with queries"
                                      : "a single query";
}

static bool choose_kind(struct job *self, const job_sources *from, problem *why)
{
    const bool has_no_rows = !from->has_queries && !from->is_bare && !self->settings[SET_INPUT];
    if (has_no_rows && !(self->settings[SET_REGION] && job_can_ask_of_region(self->op)))
        return fail(why, from->where,
                    "the job has nothing to do; give it a list of queries, or a table as input");
    self->has_one_query = has_no_rows || (from->is_bare && !from->own);
    self->query_keys = has_no_rows ? self->insisted : 0;
    self->kind = from->is_bare || has_no_rows ? JOB_BARE
                 : from->has_queries          ? JOB_REPORT
                 : self->op->fold             ? JOB_FOLD
                                              : JOB_TABLE;
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const setting_info info = setting_describe(id);
        /* A report's queries each have their own operation. */
        const bool suits_op = self->kind == JOB_REPORT || (info.feature & ~self->op->uses) == 0;
        if (!self->settings[id] || (info.kinds & self->kind && suits_op))
            continue;
        if (id < KEY_COUNT)
            return fail(why, self->settings[id]->where,
                        "%s belongs to one query, not to a job; put it in a query%s", info.name,
                        id == KEY_EXPECT ? ", or in a column of the table" : "");
        if (!self->is_shared[id])
            return fail(why, self->settings[id]->where, "%s has no use for %s; remove it",
                        suits_op ? kind_name(self) : self->op->name, info.name);
        self->settings[id] = NULL;
    }
    return true;
}

static const setting *vars_of(const settings *layer)
{
    return layer ? settings_get(layer, SET_VARS) : NULL;
}

static bool resolve(struct job *self, const job_sources *from, problem *why)
{
    const resolve_context context = {
        {{vars_of(from->flags), vars_of(from->own), vars_of(from->shared)}, from->used_variables},
        from->folders};
    return !from->resolved || resolve_settings(self->settings, &context, from->resolved, why);
}

static bool check_paths(const struct job *self, problem *why)
{
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++) {
        const setting_info info = setting_describe(id);
        const setting *entry = self->settings[id];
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

static bool read_policy(const setting *entry, error_policy *policy, problem *why)
{
    static const char *const names[] = {"continue", "skip", "stop"};
    for (*policy = 0; *policy < COUNT_OF(names); ++*policy)
        if (!entry || span_is(setting_text(entry), names[*policy]))
            return true;
    return fail(why, entry->where, "on_error %s is not known; use continue, skip or stop",
                quoted(setting_text(entry)).text);
}

static bool read_common(struct job *self, problem *why)
{
    const setting *const *of = self->settings;
    self->name = setting_string(of[SET_NAME], NULL);
    self->output = setting_string(of[SET_OUTPUT], "-");
    self->rejects = setting_string(of[SET_REJECTS], NULL);
    self->baseline = setting_string(of[SET_BASELINE], NULL);
    self->plot = setting_string(of[SET_PLOT], NULL);
    self->inputs = of[SET_INPUT];
    return read_policy(of[SET_ON_ERROR], &self->on_error, why) &&
           setting_read_boolean(of[SET_HEADER], true, &self->header, why);
}

bool job_prepare(struct job *self, const job_sources *from, problem *why)
{
    *self = (struct job){.where = from->where};
    choose_settings(self, from);
    return read_values(self, from, why) && choose_kind(self, from, why) &&
           job_read_region_settings(self, why) && resolve(self, from, why) &&
           check_paths(self, why) && read_common(self, why) &&
           job_read_output_settings(self, why) &&
           (!job_reads_tables(self) || job_read_table_settings(self, from, why));
}
