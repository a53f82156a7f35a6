#include "batch/plan.h"
#include "notation/path.h"
#include "region/region.h"

#include <assert.h>

static_assert(MAX_OUTPUTS * MAX_NOTATION_COLUMNS <= MAX_PRINTED_COLUMNS,
              "raise MAX_PRINTED_COLUMNS");

const char pad_complaint[] = "pad needs the full length of a key; set depth (--depth)";

const char xyz_zorder_complaint[] =
    "x, y and z may be a point in three dimensions, or a map tile; for the point, use interleave, "
    "and for the tile";

static bool find_operation(span name, const operation **op, problem *why)
{
    *op = operation_find(span_trim(name));
    return *op || fail(why, NOWHERE, "op %s is not an operation; %s", quoted(name).text,
                       operation_advice(name).text);
}

const operation *plan_default_operation(const key_texts *defaults)
{
    return has_key(defaults->given, KEY_OP) ? operation_find(span_trim(defaults->text[KEY_OP]))
                                            : operations[0];
}

/* `op` is NULL for a list, whose queries each have their own. */
static bool refuse_unknown_output(const operation *op, span name, problem *why)
{
    const notation *offered[MAX_CELL_NOTATIONS + 1] = {0};
    size_t count = 0;
    for (const notation *const *each = cell_notations; *each; each++)
        if (!op || operation_can_write(op, *each))
            offered[count++] = *each;
    return fail(why, NOWHERE, "to %s is not a notation; %s%s", quoted(name).text,
                notation_advice(offered, name, false).text,
                op && op->without_cells ? " (for no cell, write --to '')" : "");
}

static bool add_named_outputs(struct plan *self, span names, problem *why)
{
    if (span_trim(names).size == 0)
        return fail(why, NOWHERE,
                    "to is an empty list, which only count takes; name a notation, or remove it");
    for (span name; span_split(&names, ',', &name);) {
        name = span_trim(name);
        const bool is_path = span_is(name, "path");
        if (is_path && !self->extras->template)
            return fail(why, NOWHERE,
                        "to 'path' needs a template; set one, like --template '{z}/{x}/{y}.png'");
        const notation *found =
            is_path ? &self->extras->template->notation : notation_find(cell_notations, name);
        if (found && notation_column_count(found) == 0)
            return fail(why, NOWHERE, "to '%s' can only be read; for a cell's outline, write wkt",
                        found->name);
        if (!found && name.size > 0 && is_digit(name.data[0]) &&
            (!self->op || has_key(self->op->keys, KEY_TARGET)))
            return fail(why, NOWHERE,
                        "to %s is not a notation; give offset's other cell as target (--target)",
                        quoted(name).text);
        if (!found)
            return refuse_unknown_output(self->op, name, why);
        for (size_t i = 0; i < self->output_count; i++)
            if (self->outputs[i] == found)
                return fail(why, NOWHERE, "to has %s twice; name it once", quoted(name).text);
        if (self->op && !operation_can_write(self->op, found))
            return fail(why, NOWHERE, "to '%s' is only for %s; choose a notation", found->name,
                        found->only_for);
        self->outputs[self->output_count++] = found;
    }
    return true;
}

/* If z, x or y is among the keys: advice on what else the first of them may have meant. */
static phrase advise_on_axis(key_set keys)
{
    keys &= xyz_notation.keys;
    return keys == 0 ? (phrase){""}
                     : phrase_of("; otherwise, %s",
                                 key_advice_for_axis(span_of(key_table[first_key(keys)].name)));
}

key plan_check_defaults(const key_texts *defaults, const plan_extras *extras, bool has_one_op,
                        problem *why)
{
    const operation *only = has_one_op ? plan_default_operation(defaults) : NULL;
    key_set left = defaults->given;
    for (key each; take_key(&left, &each);) {
        const span text = defaults->text[each];
        const operation *op;
        key_value value;
        const parse_status status = key_parse(each, text, (number_rules){0}, &value);
        if (status != PARSE_OK)
            problem_set(why, NOWHERE, "%s", key_complaint(each, text, status).text);
        if (status != PARSE_OK || (each == KEY_OP && !find_operation(text, &op, why)) ||
            (each == KEY_TO &&
             !add_named_outputs(&(struct plan){.op = only, .extras = extras}, text, why)))
            return each;
    }
    /* A stray x or y was meant as something else, and queries with cells of their own would ignore
     * it. */
    const key_set axes = defaults->given & xyz_notation.keys & ~KEY_BIT(KEY_Z);
    if (axes == 0 || (xyz_notation.keys & ~defaults->given) == 0)
        return NO_KEY;
    problem_set(why, NOWHERE, "a tile needs all of z, x and y%s", advise_on_axis(axes).text);
    return first_key(axes);
}

const char *plan_advise_move(const plan_extras *extras, key which)
{
    return extras->moves && extras->moves[which].text[0] ? extras->moves[which].text : NULL;
}

phrase plan_complain_unused(const operation *op, const notation *from, const plan_extras *extras,
                            key extra, bool lacks_op)
{
    const char *name = key_table[extra].name, *move = plan_advise_move(extras, extra);
    if (move)
        return phrase_of("%s has no use for %s; %s", op->name, name, move);
    if (from && has_key(operation_keys(op, NULL), extra))
        return phrase_of("%s has no use for %s with %s input; remove it%s", op->name, name,
                         from->name, advise_on_axis(KEY_BIT(extra)).text);
    if (op->reads == &cell_input && has_key(notation_own_keys(&box_centroid_notation), extra))
        return phrase_of("%s has no use for %s; to take the box's centre, set centroid "
                         "(--centroid), or set op to one that takes a box, such as cover",
                         op->name, name);
    const operation *const *user = operations;
    while (*user && !has_key(operation_keys(*user, NULL), extra))
        user++;
    if (lacks_op && *user)
        return phrase_of("the query has %s but no op; give it one, such as %s", name,
                         (*user)->name);
    return phrase_of("%s has no use for %s; remove it%s%s", op->name, name,
                     *user ? ", or set op to one that has, such as " : "",
                     *user ? (*user)->name : "");
}

phrase plan_complain_range(const operation *op, key which, span text)
{
    if (which == KEY_DEPTH && has_key(op->ranged_keys, KEY_TO_DEPTH))
        return phrase_of("depth %s is a range, which %s takes in to_depth (--to-depth); as depth, "
                         "give that of its input, which for points may be the range's deepest",
                         quoted(text).text, op->name);
    buffer users = {0};
    for (const operation *const *each = operations; *each; each++)
        if (has_key((*each)->ranged_keys, which))
            buffer_add_listed(&users, (*each)->name);
    const phrase complaint = phrase_of(
        "%s %s is a range, which %s does not take; give one depth (a range of %s is for %s)",
        key_table[which].name, quoted(text).text, op->name, key_table[which].name,
        buffer_string(&users));
    buffer_free(&users);
    return complaint;
}

static bool may_take_centroid(const plan_request *request)
{
    return has_key(request->varying | request->defaults->given, KEY_CENTROID);
}

static bool check_uses(const operation *op, const notation *from, const plan_request *request,
                       problem *why)
{
    const key_set unused =
        request->must_use &
        ~(from ? operation_keys(op, from) : operation_keys_with(op, may_take_centroid(request)));
    const bool lacks_op = request->origin != ORIGIN_TABLE && !request->given_op &&
                          !has_key(request->varying | request->defaults->given, KEY_OP);
    return unused == 0 ||
           fail(why, NOWHERE, "%s",
                plan_complain_unused(op, from, request->extras, first_key(unused), lacks_op).text);
}

/* The region has been read already, with the job's own wrap and snap. */
static bool choose_region(struct plan *self, const plan_request *request, problem *why)
{
    const key_set late = request->varying & (KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_SNAP));
    self->from =
        region_is_of_cells(self->extras->region) ? &cell_region_notation : &shape_region_notation;
    return late == 0 ||
           fail(why, NOWHERE, "a query cannot set %s for the region; set it in the job",
                key_table[first_key(late)].name);
}

/* A query's own keys choose before the job's do. */
static bool choose_notation(struct plan *self, const plan_request *request, problem *why)
{
    const notation *const *inputs = operation_inputs_with(self->op, may_take_centroid(request));
    const key_set own = request->varying & PLACE_KEYS;
    const key_set keys = own != 0 ? own : request->defaults->given;
    for (const notation *const *each = inputs; *each; each++) {
        const key_set shared = notation_own_keys(*each) & keys;
        if (shared != 0 && self->from)
            return fail(why, NOWHERE, "%s and %s are keys of two notations; give one of them%s",
                        key_table[first_key(notation_own_keys(self->from) & keys)].name,
                        key_table[first_key(shared)].name, advise_on_axis(keys).text);
        if (shared != 0)
            self->from = *each;
    }
    const bool takes_region = self->op->uses & USES_REGION && !self->op->needs_table;
    if (!self->from && takes_region && self->extras->region)
        return choose_region(self, request, why);
    return self->from || fail(why, NOWHERE, "%s needs a %s; give one of: %s%s", self->op->name,
                              self->op->reads->noun, notation_key_lists(inputs).text,
                              takes_region ? " | region" : "");
}

/* Where no depth is needed, a constant stands in for one. */
static void supply_depth(struct plan *self)
{
    const bool is_unused = self->op->depth_use == DEPTH_NOT_FOR_DEGREES;
    if (operation_needs_depth(self->op, self->from) || (plan_has(self, KEY_DEPTH) && !is_unused))
        return;
    self->varying &= ~KEY_BIT(KEY_DEPTH);
    self->fixed |= KEY_BIT(KEY_DEPTH);
    self->texts[KEY_DEPTH] = SPAN("");
    self->constants[KEY_DEPTH] = (key_value){.low = is_unused ? 0 : self->from->deepest};
}

static bool bind_keys(struct plan *self, const plan_request *request, problem *why)
{
    const key_set of_region = self->extras->depth_is_regions ? KEY_BIT(KEY_DEPTH) : 0;
    /* A cell that is handed on has a depth, but its box has none. */
    const key_set handed = !self->takes_earlier_cell ? 0
                           : self->from->find_area   ? notation_own_keys(self->from)
                                                     : self->from->keys;
    const key_set needed = self->from->keys & ~handed;
    const key_set used =
        ((operation_keys(self->op, self->from) & ~of_region & ~(handed & PLACE_KEYS)) | needed) &
        VALUE_KEYS;
    self->varying = request->varying & used;
    key_set left = used & ~self->varying;
    for (key each; take_key(&left, &each);) {
        if (has_key(request->defaults->given, each))
            self->texts[each] = request->defaults->text[each];
        else if (key_table[each].fallback)
            self->texts[each] = span_of(key_table[each].fallback);
        else
            continue;
        self->fixed |= KEY_BIT(each);
        key_parse(each, self->texts[each], (number_rules){0}, &self->constants[each]);
        if (self->constants[each].is_range && !has_key(self->op->ranged_keys, each))
            return fail(why, NOWHERE, "%s",
                        plan_complain_range(self->op, each, self->texts[each]).text);
    }
    supply_depth(self);
    const key_set absent = needed & ~(self->varying | self->fixed);
    if (absent == KEY_BIT(KEY_DEPTH))
        return fail(why, NOWHERE, "a depth is needed with %s; set depth (--depth), from 0 to %u",
                    notation_own_keys(self->from) == 0
                        ? self->from->name
                        : key_list(notation_own_keys(self->from)).text,
                    self->from->deepest);
    if (absent != 0)
        return fail(why, NOWHERE, "there is no %s; give all of %s%s", key_list(absent).text,
                    key_list(self->from->keys).text,
                    advise_on_axis(self->from->keys & ~absent).text);
    if (self->constants[KEY_PAD].low && !plan_has(self, KEY_DEPTH))
        return fail(why, NOWHERE, "%s", pad_complaint);
    return true;
}

static bool choose_outputs(struct plan *self, const plan_request *request, problem *why)
{
    const bool has_own = has_key(request->varying, KEY_TO);
    if (self->op->choose_outputs) {
        self->op->choose_outputs(self);
    } else if (!has_key(self->op->keys, KEY_TO)) {
        /* Its `appends` is all that it writes. */
    } else if (has_own || has_key(request->defaults->given, KEY_TO)) {
        if (!add_named_outputs(self, has_own ? request->to : request->defaults->text[KEY_TO], why))
            return false;
    } else if (self->extras->template) {
        self->outputs[self->output_count++] = &self->extras->template->notation;
    } else if (self->extras->pattern && has_key(self->from->keys, KEY_TILE)) {
        self->outputs[self->output_count++] = &tile_notation;
    } else if (notation_column_count(self->from) == 0 || self->from->is_degrees) {
        self->outputs[self->output_count++] = &quadkey_notation;
    } else {
        if (self->op->changes_depth && self->from->omits_depth)
            self->outputs[self->output_count++] = &depth_notation;
        self->outputs[self->output_count++] = self->from;
    }
    if (self->op->appends)
        self->outputs[self->output_count++] = self->op->appends;
    return true;
}

static bool can_carry_cell(const notation *each)
{
    return each->read && !each->is_degrees && notation_column_count(each) > 0;
}

static void describe_outputs(struct plan *self, const struct plan *earlier)
{
    self->is_on_map = self->from->is_degrees || (earlier && earlier->is_on_map);
    self->gives_cells =
        !self->op->gives_no_cells && !(self->op->keeps_place && self->from->is_degrees);
    for (size_t i = 0; i < self->output_count; i++) {
        const notation *each = self->outputs[i];
        if (!self->shallowest || each->deepest < self->shallowest->deepest)
            self->shallowest = each;
        if (!self->cell_notation && can_carry_cell(each))
            self->cell_notation = each;
        for (size_t part = 0; part < notation_column_count(each); part++) {
            const column_type type = each->columns[part].type;
            self->columns[self->column_count++] = &each->columns[part];
            self->has_free_text |= type == COLUMN_WKT || type == COLUMN_TEXT;
        }
        self->width += notation_width(each);
        self->is_on_map |= each->is_degrees;
        self->hides_root |= notation_hides_root(each);
    }
    if (!self->cell_notation)
        self->cell_notation = self->extras->pattern        ? &tile_notation
                              : can_carry_cell(self->from) ? self->from
                                                           : &quadkey_notation;
}

/* A table's binding makes these checks for itself, as it has other advice to give. */
static bool check_query_is_clear(const struct plan *self, const plan_request *request, problem *why)
{
    if (self->op == &zorder_operation && self->from == &xyz_notation)
        return fail(why, NOWHERE, "%s, write %sZ/X/Y", xyz_zorder_complaint,
                    self->origin == ORIGIN_FLAGS ? "--tile " : "tile: ");
    const key_set offsets = self->op->header_keys & move_operation.header_keys;
    return self->origin != ORIGIN_FLAGS || offsets == 0 ||
           (offsets & (request->varying | request->defaults->given)) != 0 ||
           fail(why, NOWHERE, "%s has no dx and no dy; set one or both (--dx 1 --dy 0)",
                self->op->name);
}

bool plan_make(struct plan *self, const plan_request *request, problem *why)
{
    const bool is_table = request->origin == ORIGIN_TABLE;
    *self = (struct plan){.op = request->given_op ? request->given_op
                                                  : plan_default_operation(request->defaults),
                          .from = request->from,
                          .extras = request->extras,
                          .origin = request->origin,
                          .takes_earlier_cell = request->takes_earlier_cell,
                          .separator = request->separator,
                          .rules = {.decimal_comma = is_table,
                                    .dot_groups = request->dot_groups,
                                    .decimal_mark = request->extras->decimal_mark}};
    if (request->earlier)
        self->rules = request->earlier->rules;
    if (has_key(request->varying, KEY_OP) && !find_operation(request->op, &self->op, why))
        return false;
    if (self->op->needs_table && !is_table)
        return fail(why, NOWHERE, "%s works on a whole table; give it one as input",
                    self->op->name);
    if (!check_uses(self->op, NULL, request, why) ||
        (!self->from && !choose_notation(self, request, why)) ||
        !check_uses(self->op, self->from, request, why))
        return false;
    if (self->extras->points_need_no_depth && self->op->without_cells &&
        (self->from->is_degrees || self->from == &no_place_notation) &&
        !has_key(request->varying, KEY_DEPTH))
        self->op = self->op->without_cells;
    if (self->from == &tile_notation && self->extras->pattern)
        self->from = path_pattern_notation(self->extras->pattern);
    if (!bind_keys(self, request, why) ||
        (!is_table && !check_query_is_clear(self, request, why)) ||
        !choose_outputs(self, request, why))
        return false;
    describe_outputs(self, request->earlier);
    return !self->op->check_plan ||
           self->op->check_plan(self, request->varying | request->defaults->given,
                                request->must_use, why);
}

void plan_split_empty_root(const struct plan *self, results *out, size_t first)
{
    if (out->count != first + 1 || out->cells.depth[first] != 0 || !self->hides_root)
        return;
    out->count = first;
    for (unsigned quarter = 0; quarter < 4; quarter++)
        cell_put(&out->cells, out->count++, (qb_cell){quarter / 2, quarter % 2, 1});
}

void plan_print(const struct plan *self, const struct kernel *kernel, results *out)
{
    out->template = self->extras->template;
    notations_print(self->outputs, self->output_count, self->width, self->separator, kernel, out);
}

void plan_name_columns(const struct plan *self, schema *names)
{
    for (size_t i = 0; i < self->column_count; i++)
        schema_add(names, span_of(self->columns[i]->name), self->columns[i]->type);
    if (self->op->name_attached)
        self->op->name_attached(self, names);
}
