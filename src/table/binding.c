#include "table/binding.h"

static uint32_t position_of(span text)
{
    qb_offset number;
    const bool is_position = parse_integer(text, false, &number) == PARSE_OK && !number.negative &&
                             number.magnitude >= 1 && number.magnitude <= MAX_COLUMNS;
    return is_position ? (uint32_t)number.magnitude - 1 : NO_COLUMN;
}

/* Keeps the first column with the best fit so far, and whether another fits as well. */
typedef struct {
    uint32_t column;
    unsigned fit;
    bool is_repeated;
} best_column;

static void consider(best_column *best, uint32_t column, unsigned fit)
{
    if (fit > best->fit)
        *best = (best_column){column, fit, false};
    else if (fit == best->fit && fit > 0)
        best->is_repeated = true;
}

uint32_t header_find(const csv_record *names, span name, bool *is_repeated)
{
    best_column best = {.column = position_of(name)};
    for (uint32_t i = 0; i < names->count; i++) {
        const span text = csv_field(names, i);
        consider(&best, i,
                 span_equals(text, name) ? 2
                                         : span_equals_any_case(span_trim(text), span_trim(name)));
    }
    *is_repeated = best.is_repeated;
    return best.column < names->count ? best.column : NO_COLUMN;
}

uint32_t header_position(const csv_record *names, span text)
{
    const uint32_t column = position_of(text);
    return column < names->count ? column : NO_COLUMN;
}

phrase header_listing(const csv_record *names)
{
    buffer list = {0};
    size_t listed = 0;
    for (; listed < names->count && list.size < 220; listed++)
        buffer_add_listed(&list, quoted(csv_field(names, listed)).text);
    const phrase result =
        phrase_of("%.300s%s", buffer_string(&list), listed < names->count ? ", ..." : "");
    buffer_free(&list);
    return result;
}

/* A key's own name beats its other spellings. In a table of earthquakes `depth` is kilometres, so
 * that name binds only for some notations. */
static best_column find_key(const csv_record *names, key which, const notation *from)
{
    best_column best = {.column = NO_COLUMN};
    for (uint32_t i = 0; i < names->count; i++) {
        const span name = span_trim(csv_field(names, i));
        if (span_is(name, key_table[which].name))
            consider(&best, i, which != KEY_DEPTH || from->binds_depth_header ? 2 : 0);
        else
            consider(&best, i, key_find(name) == which);
    }
    return best;
}

static key_set keys_in_header(const csv_record *names)
{
    key_set keys = 0;
    for (size_t i = 0; i < names->count; i++)
        keys |= KEY_BIT(key_find(span_trim(csv_field(names, i))));
    return keys & ~KEY_BIT(NO_KEY);
}

/* The notations that the job allows and that have all their keys. Those that the job gives a key
 * of rule out the others. */
static size_t list_offers(const struct job *job, key_set in_header,
                          const notation *offers[KEY_COUNT])
{
    const key_set given = (job->values.given | job->columns.given) & PLACE_KEYS;
    const key_set chosen =
        job->insisted & given ? job->insisted & given : given & operation_keys(job->op, NULL);
    size_t count = 0;
    for (const notation *const *each = operation_inputs(job->op); *each; each++) {
        const key_set own = notation_own_keys(*each);
        const bool is_allowed = job->from     ? *each == job->from
                                : chosen != 0 ? (own & chosen) != 0
                                              : !(*each)->is_fallback;
        if (is_allowed && own != 0 && (own & ~(given | in_header)) == 0)
            offers[count++] = *each;
    }
    return count;
}

bool binding_fits(const struct job *job, const csv_record *names, size_t *matches)
{
    const key_set in_header = keys_in_header(names);
    const notation *offers[KEY_COUNT];
    bool fits = list_offers(job, in_header, offers) > 0;
    *matches = (size_t)__builtin_popcountll(in_header);
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);) {
        bool is_repeated;
        const bool found = header_find(names, job->columns.text[each], &is_repeated) != NO_COLUMN;
        fits = fits && found;
        *matches += found;
    }
    return fits;
}

static bool refuse_no_notation(const struct job *job, const csv_record *names, location where,
                               problem *why)
{
    const key example =
        job->from ? first_key(notation_own_keys(job->from)) : job->op->reads->example;
    const char *axis = NULL;
    for (size_t i = 0; i < names->count && !axis; i++)
        axis = key_advice_for_axis(span_trim(csv_field(names, i)));
    return fail(why, where,
                "the header (%s) has no %s: it needs %s; name the columns with columns "
                "(--column %s=NAME), or use --no-header --from NOTATION%s%s",
                header_listing(names).text, job->op->reads->noun,
                job->from ? key_list(notation_own_keys(job->from)).text
                          : notation_key_lists(operation_inputs(job->op)).text,
                key_table[example].name, axis ? "; " : "", axis ? axis : "");
}

static bool choose_notation(binding *self, const struct job *job, const csv_record *names,
                            location where, problem *why)
{
    const notation *offers[KEY_COUNT];
    const size_t count = list_offers(job, keys_in_header(names), offers);
    if (count == 0)
        return refuse_no_notation(job, names, where, why);
    self->from = offers[0];
    return count == 1 ||
           fail(why, where, "the header (%s) offers both %s and %s; choose with from (--from %s)",
                header_listing(names).text, offers[0]->name, offers[1]->name, offers[1]->name);
}

static void bind(binding *self, key which, uint32_t column)
{
    self->keys |= KEY_BIT(which);
    self->columns[which] = column;
}

static bool bind_mapped(binding *self, const struct job *job, const csv_record *names,
                        location where, const observer *to, problem *why)
{
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);) {
        const span name = job->columns.text[each];
        bool is_repeated;
        bind(self, each, header_find(names, name, &is_repeated));
        if (self->columns[each] == NO_COLUMN || is_repeated)
            return fail(why, where,
                        "the header (%s) has %s column %s for %s; give one's name, or its position "
                        "from 1",
                        header_listing(names).text, is_repeated ? "more than one" : "no",
                        quoted(name).text, key_table[each].name);
        if (to && position_of(name) < names->count && position_of(name) != self->columns[each])
            observer_tell(to, NOTICE_WARNING, where,
                          "%s is read from the column named %s, not the one at that position",
                          key_table[each].name, quoted(name).text);
    }
    return true;
}

static bool bind_named(binding *self, key which, const csv_record *names, location where,
                       problem *why)
{
    const best_column found = find_key(names, which, self->from);
    if (found.column == NO_COLUMN)
        return true;
    const char *name = key_table[which].name;
    const span header = span_trim(csv_field(names, found.column));
    const phrase newer = phrase_of("new_%.*s", (int)header.size, header.data);
    bool is_repeated;
    if (found.is_repeated)
        return fail(why, where,
                    "the header (%s) has more than one column for %s; choose with columns "
                    "(--column %s=POSITION)",
                    header_listing(names).text, name, name);
    if (header_find(names, span_of(newer.text), &is_repeated) != NO_COLUMN)
        return fail(
            why, where, "the header (%s) has both %s and %s; choose with columns (--column %s=%s)",
            header_listing(names).text, newer.text + strlen("new_"), newer.text, name, newer.text);
    bind(self, which, found.column);
    return true;
}

/* A move that silently went by 0 in one direction would look right. */
static bool check_header_keys(const binding *self, const struct job *job, const csv_record *names,
                              location where, problem *why)
{
    const key_set absent = job->op->header_keys & ~(self->keys | job->values.given);
    if (absent == 0 || (self->keys & job->op->header_keys) == 0)
        return true;
    const char *name = key_table[first_key(absent)].name;
    return fail(why, where,
                "the table%s%s%s has %s but no %s; name its column (--column %s=NAME), or set it "
                "(--%s 0)",
                names ? " (" : "", names ? header_listing(names).text : "", names ? ")" : "",
                key_list(self->keys & job->op->header_keys).text, name, name, name);
}

bool binding_by_header(binding *self, const struct job *job, const csv_record *names,
                       location where, const observer *to, problem *why)
{
    *self = (binding){0};
    if (!bind_mapped(self, job, names, where, to, why) ||
        !choose_notation(self, job, names, where, why))
        return false;
    const key_set used = operation_keys(job->op, self->from);
    self->keys &= used | job->insisted;
    key_set open =
        (self->from->keys | job->op->header_keys | KEY_BIT(KEY_EXPECT)) & used & ~self->keys;
    for (key each; take_key(&open, &each);) {
        if (!has_key(job->values.given, each)) {
            if (!bind_named(self, each, names, where, why))
                return false;
        } else if (to && has_key(job->op->header_keys & keys_in_header(names), each)) {
            observer_tell(to, NOTICE_WARNING, where,
                          "the job's %s, %s, is used and not the column of that name",
                          key_table[each].name, quoted(job->values.text[each]).text);
        }
    }
    if (has_key(self->from->keys & keys_in_header(names) & ~(self->keys | job->values.given),
                KEY_DEPTH))
        return fail(why, where,
                    "a depth is needed with %s, and the column 'depth' may be something else; set "
                    "depth (--depth), or if it is the cells' depth say so (--column depth=depth)",
                    key_list(notation_own_keys(self->from)).text);
    return check_header_keys(self, job, names, where, why);
}

static bool is_column_bound(const binding *self, key_set among, uint32_t column)
{
    for (key each; take_key(&among, &each);)
        if (self->columns[each] == column)
            return true;
    return false;
}

/* The notation's keys are the first columns, unless `columns` has placed one of them or taken one
 * of those columns. */
static bool bind_leading(binding *self, const struct job *job, problem *why)
{
    const bool is_partly_placed = self->keys & job->from->keys;
    key_set leading = job->from->keys & ~(job->values.given | self->keys);
    uint32_t column = 0;
    for (key each; take_key(&leading, &each); bind(self, each, column++))
        if (is_partly_placed || is_column_bound(self, self->keys, column))
            return fail(why, job->where,
                        "with no header, the column for %s is not clear; give its position too "
                        "(--column %s=POSITION)",
                        key_table[each].name, key_table[each].name);
    return true;
}

bool binding_by_position(binding *self, const struct job *job, problem *why)
{
    *self = (binding){.from = job->from};
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);) {
        bind(self, each, position_of(job->columns.text[each]));
        if (self->columns[each] == NO_COLUMN)
            return fail(why, job->where,
                        "with no header, the column %s for %s cannot be found; give its position "
                        "from 1",
                        quoted(job->columns.text[each]).text, key_table[each].name);
    }
    if (job->from && !bind_leading(self, job, why))
        return false;
    if (((self->keys | job->values.given) & PLACE_KEYS) == 0)
        return fail(why, job->where,
                    "with no header, nothing says what the columns are; set from (--from "
                    "quadkey), or columns (--column lon=2)");
    return check_header_keys(self, job, NULL, job->where, why);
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
        count += !is_column_bound(self, left, self->columns[each]);
    return count;
}
