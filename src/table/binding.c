/* A header offers each notation whose keys all have a column. The one that fits best is read, and a
 * tie is refused. The others must agree with it in every row: see row_checks.c. */
#include "table/binding.h"

#include "text/memory.h"

/* From worst to best. */
typedef enum {
    FIT_NONE,
    FIT_NAME_ONLY, /* the first row has something else there, such as a polygon under `tile` */
    FIT_FALLBACK,
    FIT_LOOSE_NAMES,
    FIT_LACKS_DEPTH, /* as a point does beside the cell that an earlier run made of it */
    FIT_EXACT_NAMES,
    FIT_PREFERRED,
} fit;

typedef struct {
    const notation *best, *tied;
    fit best_fit;
    key_set keys; /* of all the notations that are offered, and that the first row may be in */
} offers;

bool looks_like_shape(span text)
{
    enum { HEX_POINT_SIZE = 42 };
    text = span_trim(text);
    if (text.size == 0)
        return false;
    static const char *const starts[] = {
        "{", "POINT", "LINESTRING", "POLYGON", "MULTI", "GEOMETRYCOLLECTION", "SRID="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_is((span){text.data, smaller(text.size, strlen(starts[i]))}, starts[i]))
            return i == 0 || span_has(text, '(');
    if (text.data[0] != '0' && text.data[0] != '\\')
        return false;
    /* A quadkey can be as long as hex WKB, but has no digit above 3. */
    size_t at = 0;
    while (at < text.size && text.data[at] <= '3')
        at++;
    return text.size >= HEX_POINT_SIZE && at < text.size && !span_has(text, '/');
}

/* With a pattern, the tile may be anywhere in a line of text. */
static found_column find_key(const struct step *step, const csv_record *names, key which,
                             const notation *from)
{
    const found_column found = header_find_key(names, which, from->binds_depth_header);
    const bool may_be_line = which == KEY_TILE && step->extras.pattern;
    return may_be_line && found.column == NO_COLUMN ? header_find_name(names, SPAN("line")) : found;
}

/* The keys of a place that decide its notation, whatever the header has. */
static key_set chosen_keys(const struct step *step)
{
    const key_set given = (step->values.given | step->columns.given) & PLACE_KEYS;
    return step->must_use & given
               ? step->must_use & given
               : given & operation_keys_with(step->op, step_takes_centroid(step));
}

static bool holds_something_else(const notation *from, const csv_record *names,
                                 const csv_record *row)
{
    key_set left = row ? notation_own_keys(from) & ~KEY_BIT(KEY_SHAPE) : 0;
    for (key each; take_key(&left, &each);) {
        const span text = csv_field(row, header_find_key(names, each, false).column);
        if (looks_like_shape(text) ||
            (each == KEY_TILE && !is_missing_value(text) && !span_has(text, '/')) ||
            (key_table[each].type == TYPE_INTEGER &&
             parse_integer(text, false, &(qb_offset){0}) == PARSE_FRACTION))
            return true;
    }
    return false;
}

static offers find_offers(const struct step *step, const csv_record *names, const csv_record *row)
{
    if (step->from == &no_place_notation)
        return (offers){.best = step->from};
    const key_set chosen = chosen_keys(step), given = step->values.given | step->columns.given;
    key_set exact = given;
    for (size_t i = 0; i < names->count; i++)
        if (name_keys(csv_field(names, i)) != 0)
            exact |= KEY_BIT(key_find(span_trim(csv_field(names, i))));
    key_set present = given | header_keys(names);
    if (step->extras.pattern && find_key(step, names, KEY_TILE, &tile_notation).column != NO_COLUMN)
        present |= KEY_BIT(KEY_TILE);
    const bool is_open = !step->from && chosen == 0;
    const bool has_depth =
        has_key(given, KEY_DEPTH) || header_find_key(names, KEY_DEPTH, false).column != NO_COLUMN;
    const bool centroid = step_takes_centroid(step);
    offers found = {0};
    for (const notation *const *each = operation_inputs_with(step->op, centroid); *each; each++) {
        const key_set own = notation_own_keys(*each);
        const bool is_allowed = is_open || (step->from ? *each == step->from : (own & chosen) != 0);
        if (!is_allowed || own == 0 || (own & ~present) != 0)
            continue;
        const fit its_fit =
            *each == step->op->reads->preferred ||
                    (centroid && has_key((*each)->options, KEY_CENTROID))
                ? FIT_PREFERRED
            : is_open && !step->extras.pattern && holds_something_else(*each, names, row)
                ? FIT_NAME_ONLY
            : is_open && (*each)->is_fallback ? FIT_FALLBACK
            : (own & ~exact) != 0             ? FIT_LOOSE_NAMES
            : !has_depth && (*each)->is_degrees && step->op->depth_use == DEPTH_NEEDED
                ? FIT_LACKS_DEPTH
                : FIT_EXACT_NAMES;
        if (its_fit > found.best_fit)
            found = (offers){*each, NULL, its_fit, found.keys};
        else if (its_fit == found.best_fit && its_fit > FIT_FALLBACK && its_fit < FIT_PREFERRED &&
                 !found.tied)
            found.tied = *each;
        found.keys |= is_open && its_fit != FIT_NAME_ONLY ? own : 0;
    }
    return found;
}

/* The keys that take a column by its name. */
static key_set named_keys(const struct step *step, const notation *from)
{
    return (from->keys | step->op->header_keys | KEY_BIT(KEY_EXPECT)) &
           operation_keys(step->op, from) & ~step->values.given;
}

bool step_named_column(const struct step *step, size_t nth, span *name)
{
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const setting *list = step->settings[id];
        if (!list || !setting_describe(id).names_columns)
            continue;
        if (nth < list->count) {
            *name = buffer_span(&list->items[nth]);
            return true;
        }
        nth -= list->count;
    }
    return false;
}

bool step_knows_name(const struct step *step, span name)
{
    key_set mapped = step->columns.given;
    for (key each; take_key(&mapped, &each);)
        if (names_match(name, step->columns.text[each]))
            return column_at_position(name) == NO_COLUMN;
    return name_keys(name) != 0;
}

/* A total reads no place, so only the columns that it names can tell its header from a title. */
static bool has_named_columns(const struct step *step, const csv_record *names)
{
    span name;
    for (size_t i = 0; step_named_column(step, i, &name); i++)
        if (!header_has(names, name))
            return false;
    return true;
}

static bool names_result_of_report(span name)
{
    return span_is(name, "result") || span_starts_with(name, SPAN("result."));
}

/* A job that reads a report's results is not asking its queries again. */
static bool bind_as_sheet(binding *self, const struct step *step, const csv_record *names)
{
    const uint32_t op =
        step->may_be_sheet ? header_find_key(names, KEY_OP, false).column : NO_COLUMN;
    *self = (binding){.is_sheet = op != NO_COLUMN};
    binding_add(self, KEY_OP, op);
    key_set left = step->columns.given & PLACE_KEYS;
    for (key each; self->is_sheet && take_key(&left, &each);)
        self->is_sheet = !names_result_of_report(
            csv_field(names, header_find_name(names, step->columns.text[each]).column));
    return self->is_sheet;
}

bool binding_try_header(binding *self, const struct step *step, const csv_record *names)
{
    if (bind_as_sheet(self, step, names))
        return true;
    const offers offered = find_offers(step, names, NULL);
    *self = (binding){.from = offered.best};
    if (!offered.best || (offered.best == &no_place_notation && !has_named_columns(step, names)))
        return false;
    key_set left = named_keys(step, self->from) | step->columns.given;
    for (key each; take_key(&left, &each);) {
        const bool is_mapped = has_key(step->columns.given, each);
        const found_column found = is_mapped ? header_find_name(names, step->columns.text[each])
                                             : find_key(step, names, each, self->from);
        if (found.column != NO_COLUMN)
            binding_add(self, each, found.column);
        else if (is_mapped)
            return false;
    }
    const key_set own = step->op->header_keys;
    return own == 0 || (self->keys & VALUE_KEYS) != 0 || (own & step->values.given) != 0;
}

static phrase table_phrase(const csv_record *names)
{
    return names && names->count > 0 ? phrase_of("the table (%.300s)", header_listing(names).text)
                                     : (phrase){"the table"};
}

/* NULL if the header has no z, x or y. */
static const char *advise_on_axes(const struct step *step, const csv_record *names)
{
    const key_set both = KEY_BIT(KEY_X) | KEY_BIT(KEY_Y);
    const char *advice = NULL;
    if ((header_keys(names) & both) == both)
        advice = step->op == &zorder_operation
                     ? "for the Z order of whole numbers x and y, use interleave --axes x,y, or "
                       "--column col=x --column row=y --depth 64; if they are degrees, use "
                       "--column lon=x --column lat=y"
                     : "if x and y are degrees, use --column lon=x --column lat=y; if they are a "
                       "map tile's, give its zoom with --column z=NAME or --z N";
    for (size_t i = 0; i < names->count && !advice; i++)
        advice = key_advice_for_axis(span_trim(csv_field(names, i)));
    return advice;
}

/* For a header that has all of a notation's keys but one, and a name that is much like that. */
static phrase advise_on_near_name(const struct step *step, const csv_record *names)
{
    const key_set present = header_keys(names) | step->values.given | step->columns.given;
    if (step->op->reads == &cell_input &&
        (notation_own_keys(&box_centroid_notation) & ~present) == 0)
        return (phrase){"to take each box's centre, set centroid (--centroid); or "};
    for (const notation *const *each = operation_inputs(step->op); *each; each++) {
        const key_set own = notation_own_keys(*each), absent = own & ~present;
        const phrase advice = header_advise_on_absent_key(names, own, absent);
        if (advice.text[0])
            return phrase_of("%s, or ", advice.text);
    }
    return (phrase){""};
}

static bool refuse_no_notation(const struct step *step, const csv_record *names, location where,
                               problem *why)
{
    if (step->extras.pattern && !step->from)
        return fail(why, where,
                    "the header (%s) has no column tile or line for the pattern; name it (--column "
                    "tile=NAME) or, for a log, search whole lines (--input-format lines)",
                    header_listing(names).text);
    const phrase needed = step->from ? key_list(notation_own_keys(step->from))
                                     : notation_key_lists(operation_inputs(step->op));
    const char *advice =
        step->op->reads->is_region ? "give its columns such names" : step->op->reads->column_advice;
    if (advice)
        return fail(why, where, "the header (%s) has no %s: it needs %s; %s",
                    header_listing(names).text, step->op->reads->noun, needed.text, advice);
    const key example =
        step->from ? first_key(notation_own_keys(step->from)) : step->op->reads->example;
    const char *axis = advise_on_axes(step, names);
    return fail(why, where,
                "the header (%s) has no %s: it needs %s; %sname the columns with columns "
                "(--column %s=NAME), or use --no-header --from NOTATION%s%s%s",
                header_listing(names).text, step->op->reads->noun, needed.text,
                advise_on_near_name(step, names).text, key_table[example].name, axis ? "; " : "",
                axis ? axis : "", step->op->without_cells ? NO_CELL_ADVICE : "");
}

/* A name wins over a position, but not while another number can only be a position. */
static bool check_numbers_are_alike(const binding *self, const struct step *step,
                                    const csv_record *names, location where, problem *why)
{
    key named = NO_KEY, placed = NO_KEY;
    key_set mapped = step->columns.given;
    for (key each; take_key(&mapped, &each);) {
        const span text = step->columns.text[each];
        const uint32_t position = header_position(names, text);
        if (position != NO_COLUMN && position != self->columns[each])
            named = each;
        else if (position != NO_COLUMN && !names_match(csv_field(names, position), text))
            placed = each;
    }
    return named == NO_KEY || placed == NO_KEY ||
           fail(why, where,
                "in the header (%s), %s for %s is a name or a position, and %s for %s is only a "
                "position; give each column by its name in the header",
                header_listing(names).text, quoted(step->columns.text[named]).text,
                key_table[named].name, quoted(step->columns.text[placed]).text,
                key_table[placed].name);
}

bool binding_add_mapped(binding *self, const struct step *step, const csv_record *names,
                        location where, problem *why)
{
    key_set mapped = step->columns.given;
    const key_set mapped_by_axes = mapped & MORE_COORDS_KEYS ? PLACE_KEYS : 0;
    for (key each; take_key(&mapped, &each);) {
        const span name = step->columns.text[each];
        const found_column found = header_find_name(names, name);
        if (found.column == NO_COLUMN || found.is_repeated)
            return fail(why, where,
                        "the header (%s) has %s column %s for %s; give one's name, or its position "
                        "from 1",
                        header_listing(names).text, found.is_repeated ? "more than one" : "no",
                        quoted(name).text,
                        key_table[has_key(mapped_by_axes, each) ? KEY_AXES : each].name);
        binding_add(self, each, found.column);
    }
    return check_numbers_are_alike(self, step, names, where, why);
}

/* The flags that read all these keys from the latest results. */
static phrase flags_for_results(const csv_record *names, key_set keys, bool takes_depth)
{
    phrase flags = {""};
    for (key each; take_key(&keys, &each);) {
        const uint32_t column = header_find_key(names, each, takes_depth).column;
        const phrase result =
            column == NO_COLUMN ? (phrase){""}
                                : header_find_result_of(names, span_trim(csv_field(names, column)));
        if (result.text[0])
            flags = phrase_of("%s%s--column %s=%s", flags.text, flags.text[0] ? " " : "",
                              key_table[each].name, result.text);
    }
    return flags;
}

/* `later` has the keys that are still to be bound. */
static bool bind_named(binding *self, key which, key_set later, found_column found,
                       const csv_record *names, location where, problem *why)
{
    if (found.column == NO_COLUMN)
        return true;
    const char *name = key_table[which].name;
    const span header = span_trim(csv_field(names, found.column));
    const phrase result = header_find_result_of(names, header);
    if (found.is_repeated)
        return fail(why, where,
                    "the header (%s) has more than one column for %s; choose with columns "
                    "(--column %s=POSITION)",
                    header_listing(names).text, name, name);
    if (result.text[0])
        return fail(
            why, where, "the header (%s) has both %.*s and %s; choose with columns (%s)",
            header_listing(names).text, (int)header.size, header.data, result.text,
            flags_for_results(names, KEY_BIT(which) | later, self->from->binds_depth_header).text);
    binding_add(self, which, found.column);
    return true;
}

/* A column `depth` is a quadrant's own, unless the table has another place that it may belong to.
 */
static void bind_depth_of_quadrant(binding *self, const struct step *step, const csv_record *names)
{
    if (self->from != &quadrant_notation || !has_key(self->keys, KEY_QUADRANT) ||
        has_key(self->keys | step->values.given, KEY_DEPTH))
        return;
    const key_set others = header_keys(names) & ~KEY_BIT(KEY_QUADRANT);
    for (const notation *const *each = cell_notations; *each; each++)
        if (notation_own_keys(*each) != 0 && (notation_own_keys(*each) & ~others) == 0)
            return;
    const found_column depth = header_find_name(names, SPAN("depth"));
    if (depth.column != NO_COLUMN && !depth.is_repeated &&
        !binding_reads_column(self, depth.column) &&
        !header_find_result_of(names, SPAN("quadrant")).text[0])
        binding_add(self, KEY_DEPTH, depth.column);
}

/* In a report, `op` is what made the results, so it says nothing of a job that reads those. */
static bool reads_result_of_report(const binding *self, const csv_record *names)
{
    key_set left = self->keys & PLACE_KEYS;
    for (key each; take_key(&left, &each);)
        if (names_result_of_report(csv_field(names, self->columns[each])))
            return true;
    return false;
}

static void bind_compared(binding *self, key_set offered, const csv_record *names)
{
    key_set left =
        (offered & ~self->keys) | (reads_result_of_report(self, names) ? 0 : KEY_BIT(KEY_OP));
    for (key each; take_key(&left, &each);) {
        const found_column found = header_find_key(names, each, false);
        if (found.column != NO_COLUMN && !found.is_repeated &&
            (binding_keys_at(self, found.column) & ~KEY_BIT(KEY_DEPTH)) == 0) {
            self->compared |= KEY_BIT(each);
            self->columns[each] = found.column;
        }
    }
}

/* A move that silently went by 0 in one direction would look right. */
static bool check_both_offsets(const binding *self, const struct step *step,
                               const csv_record *names, location where, problem *why)
{
    const key_set absent = step->op->header_keys & ~(self->keys | step->values.given);
    if (absent == 0 || (self->keys & step->op->header_keys) == 0)
        return true;
    const char *name = key_table[first_key(absent)].name;
    return fail(why, where,
                "%s has %s but no %s; name its column (--column %s=%s), or set it (--%s 0)",
                table_phrase(names).text, key_list(self->keys & step->op->header_keys).text, name,
                name, names ? "NAME" : "POSITION", name);
}

phrase advise_on_from(const operation *op, const notation *one, const notation *other)
{
    const char *flag = op->reads->is_region ? "--region-from" : "--from";
    return phrase_of("choose with %s (%s %s, or %s %s)",
                     op->reads->is_region ? "region_from" : "from", flag, one->name, flag,
                     other->name);
}

static bool bind_place(binding *self, const struct step *step, const csv_record *names,
                       offers offered, location where, problem *why)
{
    *self = (binding){.from = offered.best, .is_stated = step->from != NULL};
    if (!binding_add_mapped(self, step, names, where, why))
        return false;
    if (!offered.best)
        return refuse_no_notation(step, names, where, why);
    const bool is_region = step->op->reads->is_region;
    const bool has_op = where.file && !is_region && header_has(names, SPAN("op"));
    if (offered.tied)
        return fail(why, where, "the header (%s) offers both %s and %s; %s%s",
                    header_listing(names).text, offered.best->name, offered.tied->name,
                    has_op ? SHEET_ADVICE ", or else " : "",
                    advise_on_from(step->op, offered.best, offered.tied).text);
    if (offered.best == &mbtiles_notation && offered.best_fit == FIT_FALLBACK &&
        header_has(names, SPAN("id")))
        return fail(
            why, where,
            "the header (%s) may be a GeoPackage's, with rows from the top, or MBTiles', "
            "with rows from the bottom; for a GeoPackage %s, and for MBTiles use %s mbtiles",
            header_listing(names).text,
            is_region ? "rename zoom_level, tile_column and tile_row to z, x and y"
                      : "use --column z=zoom_level --column x=tile_column --column y=tile_row",
            is_region ? "--region-from" : "--from");
    return true;
}

static bool bind_other_keys(binding *self, const struct step *step, const csv_record *names,
                            key_set spent, location where, problem *why)
{
    self->keys &= operation_keys(step->op, self->from) | step->must_use;
    key_set open = named_keys(step, self->from) & ~(self->keys | spent);
    for (key each; take_key(&open, &each);)
        if (!bind_named(self, each, open, find_key(step, names, each, self->from), names, where,
                        why))
            return false;
    if (operation_needs_depth(step->op, self->from) &&
        !(self->from->is_degrees && step->extras.points_need_no_depth) &&
        has_key(named_keys(step, self->from) & ~(self->keys | spent), KEY_DEPTH) &&
        header_find_key(names, KEY_DEPTH, true).column != NO_COLUMN)
        return fail(why, where,
                    "a depth is needed with %s, and the column 'depth' may be something else; set "
                    "depth (--depth), or if it is the cells' depth say so (--column depth=depth)",
                    key_list(notation_own_keys(self->from)).text);
    bind_depth_of_quadrant(self, step, names);
    return check_both_offsets(self, step, names, where, why);
}

bool binding_by_header(binding *self, const struct step *step, const csv_record *names,
                       const csv_record *first_row, location where, problem *why)
{
    if (bind_as_sheet(self, step, names))
        return true;
    const offers offered = find_offers(step, names, first_row);
    if (!bind_place(self, step, names, offered, where, why) ||
        !bind_other_keys(self, step, names, 0, where, why))
        return false;
    bind_compared(self, offered.keys, names);
    return true;
}

/* Nothing is compared, since an earlier result need not be where the row's other places are. */
bool binding_after_step(binding *self, const struct step *step, const csv_record *names,
                        key_set spent, problem *why)
{
    if (!self->from)
        return bind_place(self, step, names, find_offers(step, names, NULL), NOWHERE, why) &&
               bind_other_keys(self, step, names, spent, NOWHERE, why);
    self->compared = 0;
    self->is_stated = true;
    spent |= self->from->is_degrees ? notation_own_keys(self->from) : self->from->keys;
    return binding_add_mapped(self, step, names, NOWHERE, why) &&
           bind_other_keys(self, step, names, spent, NOWHERE, why);
}

void binding_fill_batch(const binding *self, record_block *records, batch *rows)
{
    batch_clear(rows);
    rows->count = records->count;
    rows->explains = records->explains;
    size_t fault_count;
    const record_fault *faults = records_faults(records, &fault_count);
    for (const record_fault *each = faults; fault_count-- > 0; each++)
        REFUSE_ROW(rows, each->row, NO_KEY, "%.*s", (int)each->message.size,
                   records->fault_text.data + each->message.start);
    key_set left = self->keys & VALUE_KEYS;
    for (key each; take_key(&left, &each);) {
        const bool is_free_text = each == KEY_SHAPE || each == KEY_TARGET ||
                                  (each == KEY_TILE && rows->plan->extras->pattern);
        records->reader->read_column(records, self->columns[each], is_free_text,
                                     rows->columns[each].fields);
    }
}

/* The notation's keys are the first columns, unless `columns` has placed one of them or taken one
 * of those columns. */
static bool bind_leading(binding *self, const struct step *step, problem *why)
{
    const bool is_partly_placed = self->keys & step->from->keys;
    key_set leading = step->from->keys & ~(step->values.given | self->keys);
    uint32_t column = 0;
    for (key each; take_key(&leading, &each); binding_add(self, each, column++))
        if (is_partly_placed || binding_reads_column(self, column))
            return fail(why, step->where,
                        "with no header, the column for %s is not clear; give its position too "
                        "(--column %s=POSITION)",
                        key_table[each].name, key_table[each].name);
    return true;
}

bool binding_by_position(binding *self, const struct step *step, problem *why)
{
    *self = (binding){.from = step->from, .is_stated = step->from != NULL};
    key_set mapped = step->columns.given;
    for (key each; take_key(&mapped, &each);) {
        binding_add(self, each, column_at_position(step->columns.text[each]));
        if (self->columns[each] == NO_COLUMN)
            return fail(why, step->where,
                        "with no header, the column %s for %s cannot be found; give its position "
                        "from 1",
                        quoted(step->columns.text[each]).text, key_table[each].name);
    }
    if (step->from && !bind_leading(self, step, why))
        return false;
    if (((self->keys | step->values.given) & PLACE_KEYS) == 0 && step->from != &no_place_notation)
        return fail(why, step->where,
                    "with no header, nothing says what the columns are; set from (--from "
                    "quadkey), or columns (--column lon=2)");
    return check_both_offsets(self, step, NULL, step->where, why);
}

void binding_add_trailing(binding *self, const struct step *step, size_t width)
{
    key_set trailing = step->op->header_keys;
    uint32_t column = (uint32_t)binding_column_count(self);
    if (!step->from || step->columns.given != 0 || (trailing & step->values.given) != 0 ||
        column + (size_t)__builtin_popcountll(trailing) > width)
        return;
    for (key each; take_key(&trailing, &each);)
        binding_add(self, each, column++);
}

bool binding_check_operation(const binding *self, const struct step *step, const csv_record *names,
                             location where, problem *why)
{
    const key_set offsets = move_operation.header_keys;
    const char *column = names->count > 0 ? "NAME" : "POSITION";
    const bool is_xyz = self->from ? self->from == &xyz_notation : has_key(self->keys, KEY_X);
    if (has_key(step->op->header_keys & ~(self->keys | step->values.given), KEY_TARGET))
        return fail(why, where,
                    "%s has no target; name its column (--column target=%s), or set it (--target)",
                    table_phrase(names).text, column);
    if ((step->op->header_keys & offsets) != 0 &&
        (step->op->header_keys & (self->keys | step->values.given)) == 0)
        return fail(why, where,
                    "%s has no dx and no dy; name their columns (--column dx=%s --column dy=%s), "
                    "or set them (--dx 1 --dy 0)",
                    table_phrase(names).text, column, column);
    if (step->op == &convert_operation && !has_key(step->values.given | self->compared, KEY_OP) &&
        (offsets & ~header_keys(names)) == 0)
        return fail(why, where,
                    "the table has dx and dy, but the job has no op; set op to move, or to convert "
                    "if the cells are not to move");
    if (step->op == &zorder_operation && is_xyz && !self->is_stated)
        return fail(why, where, "%s, set from (--from xyz)", xyz_zorder_complaint);
    return true;
}

void binding_tell_overrides(const binding *self, const struct step *step, const csv_record *names,
                            location where, const observer *to)
{
    /* Beside degrees, a column depth is often metres. */
    const bool has_own_depth = self->from && !self->from->is_degrees && !self->from->find_area;
    const key_set of_cell = has_own_depth ? self->from->keys & KEY_BIT(KEY_DEPTH) : 0;
    key_set left = (step->op->header_keys | of_cell) & step->values.given & header_keys(names);
    for (key each; take_key(&left, &each);)
        observer_tell(to, NOTICE_WARNING, where,
                      "the job's %s, %s, is used and not the column of that name",
                      key_table[each].name, quoted(step->values.text[each]).text);
    left = step->columns.given & self->keys;
    for (key each; take_key(&left, &each);) {
        const uint32_t position = header_position(names, step->columns.text[each]);
        if (position != NO_COLUMN && position != self->columns[each])
            observer_tell(to, NOTICE_WARNING, where,
                          "%s is read from the column named %s, not the one at that position",
                          key_table[each].name, quoted(step->columns.text[each]).text);
    }
}

key_set binding_keys_at(const binding *self, uint32_t column)
{
    key_set found = 0, left = self->keys;
    for (key each; take_key(&left, &each);)
        found |= self->columns[each] == column ? KEY_BIT(each) : 0;
    return found;
}

bool binding_equals(const binding *a, const binding *b)
{
    bool is_same = a->from == b->from && a->keys == b->keys;
    key_set left = a->keys;
    for (key each; is_same && take_key(&left, &each);)
        is_same = a->columns[each] == b->columns[each];
    return is_same;
}

size_t binding_width(const binding *self)
{
    size_t width = 1;
    key_set left = self->keys;
    for (key each; take_key(&left, &each);)
        width = larger(width, self->columns[each] + 1);
    return width;
}

size_t binding_column_count(const binding *self)
{
    size_t count = 0;
    key_set left = self->keys;
    for (key each; take_key(&left, &each);)
        count += (binding_keys_at(self, self->columns[each]) & left) == 0;
    return count;
}
