#include "job/table_settings.h"

#include "job/setting_values.h"
#include "text/memory.h"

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

static bool choose_reader(struct job *self, problem *why)
{
    static const setting_id for_csv[] = {SET_DELIMITER, SET_HEADER_LINE, SET_WIDTH};
    const setting *named = self->settings[SET_INPUT_FORMAT];
    if (!named)
        return true;
    self->reader = reader_find(span_trim(setting_text(named)));
    if (!self->reader)
        return fail(why, named->where,
                    "input_format %s is not a format; use one of %s, or leave it out, as all but "
                    "lines are known by their content",
                    quoted(setting_text(named)).text, reader_names().text);
    for (size_t i = 0; self->reader != &csv_reader && i < COUNT_OF(for_csv); i++)
        if (self->settings[for_csv[i]] && !self->is_shared[for_csv[i]])
            return fail(why, self->settings[for_csv[i]]->where,
                        "%s is for CSV, but input_format is %s; remove one of them",
                        setting_describe(for_csv[i]).name, self->reader->name);
    return true;
}

static bool read_header_settings(struct job *self, problem *why)
{
    const setting *const *of = self->settings;
    uint64_t width;
    if (!setting_read_count(of[SET_HEADER_LINE], UINT32_MAX, &self->header_line, why) ||
        !setting_read_count(of[SET_WIDTH], MAX_COLUMNS, &width, why))
        return false;
    self->width = width;
    self->may_lack_header = !of[SET_HEADER] && !of[SET_HEADER_LINE];
    return self->header || !of[SET_HEADER_LINE] || self->is_shared[SET_HEADER_LINE] ||
           fail(why, of[SET_HEADER_LINE]->where,
                "header_line is set, but header is false; keep one of them");
}

static bool read_number_settings(struct job *self, problem *why)
{
    const setting *weight = self->settings[SET_WEIGHT], *mark = self->settings[SET_DECIMAL];
    self->is_unweighted = weight && span_is(span_trim(setting_text(weight)), "false");
    if (self->is_unweighted)
        self->settings[SET_WEIGHT] = NULL;
    if (!mark)
        return true;
    const span text = setting_text(mark);
    self->extras.decimal_mark = text.data[0];
    return span_is(text, ".") || span_is(text, ",") ||
           fail(why, mark->where, "decimal %s is not a decimal mark; write '.' or ','",
                quoted(text).text);
}

bool job_read_table_settings(struct job *self, const job_sources *from, problem *why)
{
    const bool has_own_columns = from->own && settings_get(from->own, SET_COLUMNS);
    if (!choose_reader(self, why) || !read_header_settings(self, why) ||
        !read_number_settings(self, why) ||
        !setting_read_delimiter(self->settings[SET_DELIMITER], 0, &self->delimiter, why) ||
        !read_column_layer(self, has_own_columns ? NULL : from->shared, false, why) ||
        !read_column_layer(self, from->own, true, why) ||
        !read_column_layer(self, from->flags, true, why))
        return false;
    self->columns.given &= self->insisted | operation_keys(self->op, NULL);
    self->values.given &= ~self->columns.given;

    const setting *named = self->settings[SET_FROM];
    const notation *const *inputs = operation_inputs(self->op);
    self->from = named ? notation_find(inputs, setting_text(named)) : NULL;
    if (named && (!self->from || !self->from->read))
        return fail(why, named->where, "from %s is not a notation that %s reads; %s",
                    quoted(setting_text(named)).text, self->op->name,
                    notation_advice(inputs, setting_text(named), true).text);
    const key_set unused = self->insisted & ~operation_keys(self->op, self->from);
    if (unused == 0)
        return true;
    const setting *extra = self->settings[first_key(unused)];
    return fail(why, extra ? extra->where : self->where, "%s",
                plan_complain_unused(self->op, self->from, first_key(unused)).text);
}
