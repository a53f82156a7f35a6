#include "job/step.h"

#include "notation/path.h"
#include "step/interleave.h"

#include <stdlib.h>

phrase step_label(const struct step *self)
{
    return self->number == 0 ? (phrase){""}
           : self->op        ? phrase_of("step %zu (%s): ", self->number, self->op->name)
                             : phrase_of("step %zu: ", self->number);
}

bool step_blame(const struct step *self, problem *why)
{
    buffer text = {0};
    buffer_printf(&text, "%s%s", step_label(self).text, buffer_string(&why->text));
    buffer_free(&why->text);
    why->text = text;
    return false;
}

static bool compile_texts(struct step *self, problem *why)
{
    const setting *template = self->settings[SET_TEMPLATE], *pattern = self->settings[SET_PATTERN];
    const setting *axes = self->settings[KEY_AXES];
    plan_extras *made = &self->extras;
    if (template && !(made->template = path_template_new(setting_text(template), why)))
        return problem_place(why, template->where);
    if (pattern && !(made->pattern = path_pattern_new(setting_text(pattern), why)))
        return problem_place(why, pattern->where);
    if (axes && !(made->axes = axis_names_new(setting_text(axes), why)))
        return problem_place(why, axes->where);
    return true;
}

static void ignore_keys(struct step *self, key_set keys)
{
    self->values.given &= ~keys;
    self->columns.given &= ~keys;
    self->must_use &= ~keys;
}

bool step_read_values(struct step *self, bool has_own_query, bool has_one_op, problem *why)
{
    for (key each = 0; each < KEY_ID; each++) {
        const bool is_querys = has_own_query && each < KEY_TO && each != KEY_AXES &&
                               key_table[each].type != TYPE_BOOLEAN;
        if (self->settings[each] && !is_querys) {
            self->values.given |= KEY_BIT(each);
            self->values.text[each] = setting_text(self->settings[each]);
            self->must_use |= self->is_shared[each] ? 0 : KEY_BIT(each);
        }
    }
    self->op = plan_default_operation(&self->values);
    if (self->op && self->op->without_cells && has_key(self->values.given, KEY_TO) &&
        span_trim(self->values.text[KEY_TO]).size == 0) {
        self->op = self->op->without_cells;
        ignore_keys(self, KEY_BIT(KEY_TO) | KEY_BIT(KEY_TO_DEPTH));
    }
    self->prefix = setting_string(self->settings[SET_PREFIX], "");
    if (!compile_texts(self, why))
        return false;
    const key blamed = plan_check_defaults(&self->values, &self->extras, has_one_op, why);
    return blamed == NO_KEY || problem_place(why, self->settings[blamed]->where);
}

void step_free(struct step *self)
{
    path_template_free((path_template *)self->extras.template);
    path_pattern_free((path_pattern *)self->extras.pattern);
    free((axis_names *)self->extras.axes);
    free((phrase *)self->extras.moves);
    settings_free(&self->resolved);
}

/* The region */

static key_set keys_given(const struct step *self, key_set among, bool counts_shared)
{
    key_set given = 0;
    for (key each; take_key(&among, &each);)
        given |=
            self->settings[each] && (counts_shared || !self->is_shared[each]) ? KEY_BIT(each) : 0;
    return given;
}

static key_set box_keys(void)
{
    return notation_own_keys(&degrees_box_notation) | notation_own_keys(&grid_box_notation);
}

key_set step_region_box_keys(const struct step *self)
{
    return self->op->uses & USES_BOX_AS_REGION && !self->settings[SET_REGION]
               ? keys_given(self, box_keys(), true)
               : 0;
}

const setting *step_false_pad(const struct step *self)
{
    const setting *pad = self->settings[KEY_PAD];
    key_value value = {0};
    if (pad)
        key_parse(KEY_PAD, setting_text(pad), (number_rules){0}, &value);
    return value.low ? NULL : pad;
}

bool step_takes_centroid(const struct step *self)
{
    bool is_true = has_key(self->columns.given, KEY_CENTROID);
    if (has_key(self->values.given, KEY_CENTROID))
        parse_boolean(self->values.text[KEY_CENTROID], &is_true);
    return is_true && self->op->reads == &cell_input;
}

/* What the step has in place of a region, or NULL. */
static const char *rival_of_region(const struct step *self)
{
    const bool is_of_table = self->op->needs_table;
    const key_set rivals = self->op->uses & USES_BOX_AS_REGION ? box_keys()
                           : is_of_table                       ? 0
                                                               : PLACE_KEYS;
    const key_set given = keys_given(self, rivals, false);
    return self->kind == JOB_REPORT                 ? NULL
           : given != 0                             ? key_table[first_key(given)].name
           : self->kind != JOB_BARE && !is_of_table ? "input"
                                                    : NULL;
}

bool step_read_region(struct step *self, problem *why)
{
    const setting **region = &self->settings[SET_REGION], *where = self->settings[SET_WHERE];
    const char *rival = *region ? rival_of_region(self) : NULL;
    if (rival && (!self->is_shared[SET_REGION] || (self->kind == JOB_BARE && self->where.file)))
        return fail(why, (*region)->where, "%s takes either region or %s; remove one%s",
                    self->op->name, rival,
                    strcmp(rival, "input") == 0
                        ? ", or use filter to keep the table's rows that are in the region"
                        : "");
    if (rival)
        *region = NULL;
    if (where && !*region && !self->is_shared[SET_WHERE])
        return fail(why, where->where, "where picks from a region; set one (--region FILE)");
    const setting *from = self->settings[SET_REGION_FROM];
    if (from && !*region && !self->is_shared[SET_REGION_FROM])
        return fail(why, from->where,
                    "region_from is a region's notation; set one (--region FILE)");
    /* These have a use in reading the file, though the job's own rows may have none for them. */
    const key_set for_file =
        KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_SNAP) | (step_false_pad(self) ? KEY_BIT(KEY_PAD) : 0);
    if (*region || self->settings[SET_OUTLINE])
        self->must_use &= ~for_file;
    if (self->kind == JOB_REPORT || !self->op->needs_table || !(self->op->uses & USES_REGION))
        return true;
    if (!*region && step_region_box_keys(self) == 0)
        return fail(
            why, self->where, "%s needs a region; set one (--region FILE)%s", self->op->name,
            self->op->uses & USES_BOX_AS_REGION ? ", or give a box with west, south, east and north"
                                                : "");
    if (self->op->uses & USES_BOX_AS_REGION) {
        self->values.given &= ~box_keys();
        self->must_use &= ~box_keys();
    }
    return true;
}

/* The columns */

static bool refuse_column_key(const setting *entry, span name, problem *why)
{
    suggestion likely = {.typed = name};
    key_offer_all(&likely);
    const char *axis = key_advice_for_axis(name);
    return fail(why, entry->where, "columns has the unknown key %s; %s", quoted(name).text,
                axis ? axis : suggestion_advice(&likely, "write it as KEY: COLUMN").text);
}

/* A column given by a flag replaces the job's column or value for that key, and no other. */
static bool read_columns(struct step *self, const setting *entry, bool insists, problem *why)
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
            return fail(
                why, entry->where, "%s cannot come from a column; %s", key_table[which].name,
                which == KEY_ID ? "a table keeps its own columns"
                                : "set it in the job, or in a sheet give its column that name");
        seen |= KEY_BIT(which);
        self->columns.text[which] = buffer_span(&entry->items[i + 1]);
    }
    self->columns.given |= seen;
    self->must_use |= insists ? seen : 0;
    return true;
}

/* Of a value and a column for one key, the one from the stronger source stands. */
bool step_read_columns(struct step *self, const settings *layer, bool insists, problem *why)
{
    if (!layer)
        return true;
    const setting *entry = settings_get(layer, SET_COLUMNS);
    const key_set valued = settings_keys(layer);
    self->columns.given &= ~valued;
    if (!read_columns(self, entry, insists, why))
        return false;
    const key_set both = valued & self->columns.given;
    return !entry || both == 0 ||
           fail(why, entry->where, "%s has both a value and a column; keep one",
                key_table[first_key(both)].name);
}

static bool read_min_count(struct step *self, problem *why)
{
    const setting *least = self->settings[SET_MIN_COUNT];
    parsed_decimal number = {0};
    if (least &&
        (parse_decimal(setting_text(least), false, &number) != PARSE_OK || number.negative))
        return fail(why, least->where,
                    "min_count %s cannot be used; give a number from 0 up, like 10",
                    quoted(setting_text(least)).text);
    self->min_count =
        number.digits > 0 ? decimal_signed(number.digits, false, number.exponent) : NO_DECIMAL;
    return true;
}

/* A count with an empty `to` reads a place only if it names one. One with groups may leave out the
 * cells of points, unless it says something of those. */
static void find_need_of_cells(struct step *self)
{
    const key_set of_cells = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO);
    const setting *by = self->settings[SET_BY];
    if (self->op == count_operation.without_cells && !step_names_place(self) &&
        !self->extras.pattern) {
        self->from = &no_place_notation;
        ignore_keys(self, of_cells | KEY_BIT(KEY_CENTROID));
    }
    self->extras.points_need_no_depth =
        by && by->count > 0 && !self->extras.template &&
        ((self->values.given | self->columns.given) & of_cells) == 0;
}

bool step_check_columns(struct step *self, problem *why)
{
    if (!read_min_count(self, why))
        return false;
    const setting *weight = self->settings[SET_WEIGHT], *named = self->settings[SET_FROM];
    self->is_unweighted = weight && span_is(span_trim(setting_text(weight)), "false");
    if (self->is_unweighted)
        self->settings[SET_WEIGHT] = NULL;
    self->columns.given &=
        self->must_use | operation_keys_with(self->op, step_takes_centroid(self));
    self->values.given &= ~self->columns.given;

    if (self->op->name_columns_to_read &&
        !self->op->name_columns_to_read(self->extras.axes, self->values.given | self->columns.given,
                                        self->table.header || self->number > 1, &self->columns,
                                        why))
        return problem_place(why, self->where);

    const notation *const *inputs = operation_inputs_with(self->op, step_takes_centroid(self));
    self->from = named ? notation_find(inputs, setting_text(named)) : NULL;
    if (named && (!self->from || !self->from->read))
        return fail(why, named->where, "from %s is not a notation that %s reads; %s",
                    quoted(setting_text(named)).text, self->op->name,
                    notation_advice(inputs, setting_text(named), true).text);
    find_need_of_cells(self);
    key_set unused =
        self->must_use & ~(self->from ? operation_keys(self->op, self->from)
                                      : operation_keys_with(self->op, step_takes_centroid(self)));
    /* A cell that is handed on has been read already, so it is too late to pad it. */
    if (self->number > 1 && !step_names_place(self) && !self->extras.pattern)
        unused |= self->must_use & KEY_BIT(KEY_PAD);
    if (unused == 0)
        return true;
    const setting *extra = self->settings[first_key(unused)];
    return fail(
        why, extra ? extra->where : self->where, "%s",
        plan_complain_unused(self->op, self->from, &self->extras, first_key(unused), false).text);
}
