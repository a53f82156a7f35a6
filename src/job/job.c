#include "job/job.h"

#include "io/path.h"
#include "job/output_settings.h"
#include "job/paths.h"
#include "text/memory.h"

#include <stdlib.h>

/* Which settings count */

static void lay_over(struct step *self, const settings *layer, bool is_shared)
{
    for (size_t i = 0; layer && i < layer->count; i++) {
        const setting *entry = &layer->entries[i];
        self->settings[entry->id] = entry;
        self->is_shared[entry->id] = is_shared;
    }
}

static void choose_settings(struct step *self, const job_sources *from)
{
    lay_over(self, from->shared, true);
    lay_over(self, from->own, false);
    const setting *output = self->settings[SET_OUTPUT];
    lay_over(self, from->flags, false);
    if (from->is_one_of_several && !path_is_standard(setting_string(output, "-")))
        self->settings[SET_OUTPUT] = output;
}

/* The steps that flags give follow the job's own. Returns how many there are in all. */
static size_t list_later_steps(const job_sources *from, const settings *later[2 * MAX_LATER_STEPS])
{
    const setting *own = settings_get(from->own, SET_THEN);
    const setting *const lists[] = {own ? own : settings_get(from->shared, SET_THEN),
                                    settings_get(from->flags, SET_THEN)};
    size_t count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; lists[list] && i < lists[list]->count; i++)
            later[count++] = &lists[list]->steps[i];
    return count;
}

static bool read_later_step(struct step *self, const settings *given, bool follows_list,
                            problem *why)
{
    self->where = given->where;
    lay_over(self, given, false);
    if (!self->settings[KEY_OP])
        return fail(why, self->where, "it has no op; give it one, like {op: parent}");
    if (!step_read_values(self, false, true, why))
        return false;
    self->kind = self->op->fold ? JOB_FOLD : JOB_TABLE;
    return !follows_list || !self->op->needs_table ||
           fail(why, self->where,
                "it works on a whole table, but the steps of a list answer each query by itself; "
                "give the queries as a table with one op (input), or give it a job of its own");
}

/* Only the first step reads a notation's keys, unless a later one is told to. */
static bool could_use(const struct step *step, setting_id id)
{
    const operation *op = step->op;
    const setting_info info = setting_describe(id);
    if (id >= KEY_COUNT)
        return info.is_of_step && info.kinds & step->kind && (info.feature & ~op->uses) == 0;
    if (id == KEY_DEPTH)
        return op->depth_use != DEPTH_NOT_FOR_DEGREES;
    return has_key(step->number == 1 ? operation_keys_with(op, true) : op->keys, id);
}

/* The advice for a setting that its step has no use for. Empty if no other step has one either. */
static phrase advise_move(const struct job *self, const struct step *owner, setting_id id)
{
    phrase takers = {""};
    bool is_out_of_reach = false;
    for (const struct step *each = self->steps; each <= job_last_step(self); each++) {
        if (each == owner || !could_use(each, id))
            continue;
        takers = phrase_of("%s%s step %zu (%s)", takers.text, takers.text[0] ? " or" : "move it to",
                           each->number, each->op->name);
        is_out_of_reach |=
            each > self->steps && each->where.file && !owner->settings[id]->where.file;
    }
    return phrase_of("%s%s", takers.text,
                     is_out_of_reach ? " in the job file, as a flag does not reach its then" : "");
}

/* A plan finds some unused keys only when it sees the table, and it knows of no other step. */
static void prepare_moves(const struct job *self, struct step *step)
{
    phrase *moves = allocate(KEY_COUNT, sizeof *moves);
    for (key each = 0; each < KEY_COUNT; each++)
        if (step->settings[each])
            moves[each] = advise_move(self, step, each);
    step->extras.moves = moves;
}

static bool read_steps(struct job *self, const job_sources *from, const settings *const *later,
                       problem *why)
{
    struct step *first = self->steps;
    first->where = from->where;
    choose_settings(first, from);
    first->may_be_sheet = !from->has_queries && !from->is_bare && first->settings[SET_INPUT] &&
                          !first->settings[KEY_OP] && !first->settings[SET_FROM];
    const bool is_report = from->has_queries || (from->is_sheet && first->may_be_sheet);
    for (size_t i = 0; i < self->step_count; i++) {
        struct step *each = &self->steps[i];
        each->number = self->step_count > 1 ? i + 1 : 0;
        if (!(i == 0 ? step_read_values(each, from->is_bare, !is_report, why)
                     : read_later_step(each, later[i - 1], is_report, why)))
            return step_blame(each, why);
    }
    const bool has_no_rows = !from->has_queries && !from->is_bare && !first->settings[SET_INPUT];
    if (has_no_rows && !(first->settings[SET_REGION] && operation_can_ask_of_region(first->op)))
        return fail(why, from->where,
                    "the job has nothing to do; give it a list of queries, or a table as input");
    first->kind = from->is_bare || has_no_rows ? JOB_BARE
                  : is_report                  ? JOB_REPORT
                  : first->op->fold            ? JOB_FOLD
                                               : JOB_TABLE;
    self->kind = first->kind & (JOB_BARE | JOB_REPORT) ? first->kind : job_last_step(self)->kind;
    for (size_t i = 0; self->step_count > 1 && i < self->step_count; i++)
        prepare_moves(self, &self->steps[i]);
    return true;
}

static const char *kind_name(job_kind kind, const operation *op)
{
    return kind == JOB_FOLD     ? op->name
           : kind == JOB_TABLE  ? "a job with input"
           : kind == JOB_REPORT ? "a job with queries"
                                : "a single query";
}

/* Those of a table's settings that a sheet has a use for, beside a report's. */
static bool is_for_sheets(setting_id id)
{
    return id == SET_INPUT || id == SET_INPUT_FORMAT || id == SET_COLUMNS || id == SET_STATUS ||
           id == SET_HEADER_LINE || id == SET_WIDTH || id == SET_DELIMITER || id == SET_DECIMAL;
}

static bool has_count_with_no_minimum(const struct job *self)
{
    for (const struct step *each = self->steps; each <= job_last_step(self); each++)
        if (could_use(each, SET_MIN_COUNT) && !each->settings[SET_MIN_COUNT])
            return true;
    return false;
}

/* Drops a shared setting that has no use, and refuses any other. A shared min_count is not dropped
 * if that would let a later step write small counts. */
static bool check_use(const struct job *self, struct step *owner, setting_id id, problem *why)
{
    const setting_info info = setting_describe(id);
    const job_kind kind = info.is_of_step ? owner->kind : self->kind;
    const operation *op = info.is_of_step ? owner->op : job_last_step(self)->op;
    const location where = owner->settings[id]->where;
    /* A report's queries each have their own operation. */
    const bool suits_op = kind == JOB_REPORT || (info.feature & ~op->uses) == 0;
    const bool is_sheet = kind == JOB_REPORT && owner->may_be_sheet;
    if ((info.kinds & kind && suits_op) || (is_sheet && is_for_sheets(id)))
        return true;
    if (id < KEY_COUNT)
        return fail(why, where, "%s belongs to one query, not to a job; put it in a query%s",
                    info.name, id == KEY_EXPECT ? ", or in a column of the table" : "");
    if (owner->is_shared[id] && !(id == SET_MIN_COUNT && has_count_with_no_minimum(self))) {
        owner->settings[id] = NULL;
        return true;
    }
    const phrase move = advise_move(self, owner, id);
    const bool may_be_records = id == SET_INPUT_FORMAT && kind == JOB_REPORT && !where.file;
    return fail(why, where, "%s has no use for %s; %s%s",
                is_sheet   ? "a sheet"
                : suits_op ? kind_name(kind, op)
                           : op->name,
                info.name, move.text[0] ? move.text : "remove it",
                may_be_records ? ", or to read JSON records as a sheet, write --input FILE" : "");
}

static bool check_uses(const struct job *self, struct step *step, problem *why)
{
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (!step->settings[id])
            continue;
        const setting_info info = setting_describe(id);
        if (!info.is_of_step && step != self->steps) {
            problem_set(why, step->settings[id]->where,
                        "%s belongs to the job, not to a step; move it out of then", info.name);
            return step_blame(step, why);
        }
        if (!check_use(self, step, id, why))
            return info.is_of_step && step_blame(step, why);
    }
    return step_read_region(step, why) || step_blame(step, why);
}

/* The job's own settings */

static bool read_policy(const setting *entry, error_policy *policy, problem *why)
{
    static const char *const names[] = {"continue", "skip", "stop"};
    for (*policy = 0; *policy < COUNT_OF(names); ++*policy)
        if (!entry || span_is(setting_text(entry), names[*policy]))
            return true;
    return fail(why, entry->where, "on_error %s is not known; use continue, skip or stop",
                quoted(setting_text(entry)).text);
}

static bool read_common(struct job *self, const job_sources *from, problem *why)
{
    const setting *const *of = self->settings;
    struct step *first = self->steps;
    self->name = setting_string(of[SET_NAME], NULL);
    self->output = setting_string(of[SET_OUTPUT], "-");
    self->rejects = setting_string(of[SET_REJECTS], NULL);
    self->baseline = setting_string(of[SET_BASELINE], NULL);
    self->plot = setting_string(of[SET_PLOT], NULL);
    self->inputs = of[SET_INPUT];
    self->has_answers = from->case_keys != 0;
    self->writes_results_alone = self->kind == JOB_BARE;
    self->writes_bad_rows = !self->writes_results_alone;
    for (size_t i = 0; i < self->step_count; i++)
        self->writes_bad_rows &= self->steps[i].kind != JOB_FOLD;
    self->query_keys = from->case_keys;
    for (key each = 0; self->kind == JOB_BARE && each < KEY_COUNT; each++)
        if (of[each] && (has_key(first->must_use, each) || !has_key(first->values.given, each)))
            self->query_keys |= KEY_BIT(each);
    return read_policy(of[SET_ON_ERROR], &self->on_error, why) &&
           setting_read_boolean(of[SET_HEADER], true, &first->table.header, why);
}

static bool choose_reader(struct step *self, problem *why)
{
    static const setting_id for_csv[] = {SET_DELIMITER, SET_HEADER_LINE, SET_WIDTH};
    const setting *named = self->settings[SET_INPUT_FORMAT];
    if (!named)
        return true;
    self->table.reader = reader_find(span_trim(setting_text(named)));
    if (!self->table.reader)
        return fail(why, named->where,
                    "input_format %s is not a format; use one of %s, or leave it out, as all but "
                    "lines are known by their content",
                    quoted(setting_text(named)).text, reader_names().text);
    for (size_t i = 0; self->table.reader != &csv_reader && i < COUNT_OF(for_csv); i++)
        if (self->settings[for_csv[i]] && !self->is_shared[for_csv[i]])
            return fail(why, self->settings[for_csv[i]]->where,
                        "%s is for CSV, but input_format is %s; remove one of them",
                        setting_describe(for_csv[i]).name, self->table.reader->name);
    return true;
}

static bool read_header_settings(struct step *self, problem *why)
{
    const setting *const *of = self->settings;
    uint64_t width;
    if (!setting_read_count(of[SET_HEADER_LINE], UINT32_MAX, &self->table.header_line, why) ||
        !setting_read_count(of[SET_WIDTH], MAX_COLUMNS, &width, why))
        return false;
    self->table.width = width;
    self->table.may_lack_header = !of[SET_HEADER] && !of[SET_HEADER_LINE];
    return self->table.header || !of[SET_HEADER_LINE] || self->is_shared[SET_HEADER_LINE] ||
           fail(why, of[SET_HEADER_LINE]->where,
                "header_line is set, but header is false; keep one of them");
}

static bool read_decimal_mark(struct step *self, problem *why)
{
    const setting *mark = self->settings[SET_DECIMAL];
    if (!mark)
        return true;
    const span text = setting_text(mark);
    self->extras.decimal_mark = text.data[0];
    return span_is(text, ".") || span_is(text, ",") ||
           fail(why, mark->where, "decimal %s is not a decimal mark; write '.' or ','",
                quoted(text).text);
}

static bool read_table_settings(struct step *first, const job_sources *from, problem *why)
{
    const bool has_own_columns = settings_get(from->own, SET_COLUMNS);
    return choose_reader(first, why) && read_header_settings(first, why) &&
           read_decimal_mark(first, why) &&
           setting_read_delimiter(first->settings[SET_DELIMITER], 0, &first->table.delimiter,
                                  why) &&
           step_read_columns(first, has_own_columns ? NULL : from->shared, false, why) &&
           step_read_columns(first, from->own, true, why) &&
           step_read_columns(first, from->flags, true, why);
}

/* An expect and a plot's colour are about the last step's results, wherever they were written. */
static bool hand_to_last_step(struct job *self, problem *why)
{
    const key_set expect = KEY_BIT(KEY_EXPECT);
    struct step *first = self->steps, *last = &first[self->step_count - 1];
    for (struct step *each = first; each <= last; each++) {
        if (each > first && first->settings[KEY_EXPECT] &&
            (each->op->fold || (each == last && each->op->needs_table))) {
            problem_set(why, each->where,
                        "it answers no query by itself, so expect cannot be "
                        "tested; use a baseline (--baseline FILE)");
            return step_blame(each, why);
        }
        if (each < last && each->columns.given & expect && each->kind != JOB_REPORT) {
            last->columns.text[KEY_EXPECT] = each->columns.text[KEY_EXPECT];
            last->columns.given |= expect;
            last->must_use |= each->must_use & expect;
            each->columns.given &= ~expect;
            each->must_use &= ~expect;
        }
    }
    const setting *color = first->settings[SET_COLOR];
    first->settings[SET_COLOR] = NULL;
    last->settings[SET_COLOR] = color;
    return true;
}

/* The last fold's results are what a plot draws, or what later steps start from. */
static bool check_plot_has_cells(const struct job *self, problem *why)
{
    const struct step *last = job_last_step(self);
    while (last > self->steps && !last->op->fold)
        last--;
    const setting *by = last->settings[SET_BY];
    if (self->plot && by && by->count > 0)
        return fail(
            why, self->settings[SET_PLOT]->where,
            "a map of counts by group would put cells on top of each other; remove by or plot");
    return !self->plot || job_last_step(self)->op != count_operation.without_cells ||
           fail(why, self->settings[SET_PLOT]->where,
                "to is empty, so there are no cells to draw; remove to or plot");
}

static bool prepare(struct job *self, const job_sources *from, problem *why)
{
    const settings *later[2 * MAX_LATER_STEPS];
    const size_t count = 1 + list_later_steps(from, later);
    struct step *steps = allocate(count, sizeof *steps);
    *self = (struct job){
        .steps = steps, .step_count = count, .settings = steps->settings, .where = from->where};
    if (count - 1 > MAX_LATER_STEPS)
        return fail(why, from->where, TOO_MANY_STEPS, MAX_LATER_STEPS);
    bool ok = read_steps(self, from, later, why);
    for (size_t i = 0; ok && i < count; i++)
        ok = check_uses(self, &steps[i], why) && step_resolve_paths(&steps[i], from, why);
    ok = ok && read_common(self, from, why) && job_read_output_settings(self, why) &&
         (!self->inputs || read_table_settings(steps, from, why));
    for (size_t i = 1; ok && i < count; i++)
        ok = step_read_columns(&steps[i], later[i - 1], true, why) || step_blame(&steps[i], why);
    ok = ok && hand_to_last_step(self, why);
    /* A sheet's columns are its queries' own keys, so the job need have no use for them. */
    if (self->kind == JOB_REPORT) {
        steps->values.given &= ~steps->columns.given;
        steps->must_use &= ~steps->columns.given;
    }
    for (size_t i = self->inputs && self->kind != JOB_REPORT ? 0 : 1; ok && i < count; i++)
        ok = step_check_columns(&steps[i], why) || step_blame(&steps[i], why);
    for (size_t i = 0; i < count; i++)
        self->hides_values |= steps[i].min_count != NO_DECIMAL;
    return ok && check_plot_has_cells(self, why);
}

bool job_prepare(struct job *self, const job_sources *from, problem *why)
{
    const bool is_table = prepare(self, from, why);
    if (from->is_sheet || !self->steps->may_be_sheet)
        return is_table;
    job_sources of_sheet = *from;
    of_sheet.is_sheet = true;
    self->as_sheet = allocate(1, sizeof *self->as_sheet);
    if (!prepare(self->as_sheet, &of_sheet, &self->as_sheet_fault) || is_table)
        return is_table;
    const struct job only_sheet = *self->as_sheet;
    *self->as_sheet = (struct job){0};
    job_free(self);
    *self = only_sheet;
    problem_pass_on(why, &self->as_table_fault);
    return true;
}

static void free_steps(struct job *self)
{
    for (size_t i = 0; self && i < self->step_count; i++)
        step_free(&self->steps[i]);
    free(self ? self->steps : NULL);
}

void job_free(struct job *self)
{
    free_steps(self);
    free_steps(self->as_sheet);
    free(self->as_sheet);
    problem_free(&self->as_sheet_fault);
    problem_free(&self->as_table_fault);
    *self = (struct job){0};
}
