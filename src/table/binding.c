/* A header is matched in two rounds. The first takes only the names of keys. The second, for a
 * header in which that finds no notation, takes looser names and the notations that are fallbacks.
 * So a looser name never changes how a header with the proper ones is read. */
#include "table/binding.h"

#include "text/memory.h"

/* The notations that a header offers, and the round in which it does. */
typedef struct {
    const notation *first, *second;
    name_match round;
} offers;

/* With a pattern, the tile may be anywhere in a line of text. */
static found_column find_key(const struct job *job, const csv_record *names, key which,
                             name_match least, const notation *from)
{
    const found_column found = header_find_key(names, which, least, from->binds_depth_header);
    const bool may_be_line = which == KEY_TILE && job->extras.pattern;
    return may_be_line && found.column == NO_COLUMN ? header_find_name(names, SPAN("line")) : found;
}

/* The keys of a place that decide its notation, whatever the header has. */
static key_set chosen_keys(const struct job *job)
{
    const key_set given = (job->values.given | job->columns.given) & PLACE_KEYS;
    return job->insisted & given ? job->insisted & given : given & operation_keys(job->op, NULL);
}

static offers offers_in_round(const struct job *job, const csv_record *names, name_match round)
{
    const key_set chosen = chosen_keys(job);
    key_set present = job->values.given | job->columns.given | header_keys(names, round);
    if (round == MATCH_LOOSE && job->extras.pattern &&
        header_find_name(names, SPAN("line")).column != NO_COLUMN)
        present |= KEY_BIT(KEY_TILE);
    offers found = {.round = round};
    const notation *fallback = NULL;
    for (const notation *const *each = operation_inputs(job->op); *each; each++) {
        const key_set own = notation_own_keys(*each);
        const bool is_allowed = job->from ? *each == job->from : chosen == 0 || (own & chosen) != 0;
        if (!is_allowed || own == 0 || (own & ~present) != 0)
            continue;
        if ((*each)->is_fallback && !job->from && chosen == 0)
            fallback = fallback ? fallback : *each;
        else if (!found.first)
            found.first = *each;
        else if (!found.second)
            found.second = *each;
    }
    if (!found.first && round == MATCH_LOOSE)
        found.first = fallback;
    return found;
}

static offers find_offers(const struct job *job, const csv_record *names)
{
    const notation *preferred = job->op->reads->preferred;
    if (preferred && (notation_own_keys(preferred) & ~header_keys(names, MATCH_LOOSE)) == 0 &&
        chosen_keys(job) == 0)
        return (offers){.first = preferred, .round = MATCH_LOOSE};
    const offers exact = offers_in_round(job, names, MATCH_SPELLING);
    return exact.first ? exact : offers_in_round(job, names, MATCH_LOOSE);
}

/* The keys that take a column by its name. */
static key_set named_keys(const struct job *job, const notation *from)
{
    return (from->keys | job->op->header_keys | KEY_BIT(KEY_EXPECT)) &
           operation_keys(job->op, from);
}

/* A notation cannot do without its depth, so that is matched loosely in either round. */
static found_column find_named(const struct job *job, const csv_record *names, key which,
                               offers offered)
{
    return find_key(job, names, which, which == KEY_DEPTH ? MATCH_LOOSE : offered.round,
                    offered.first);
}

name_match binding_try_header(binding *self, const struct job *job, const csv_record *names)
{
    const offers offered = find_offers(job, names);
    *self = (binding){.from = offered.first};
    if (!offered.first)
        return MATCH_NONE;
    key_set left = (named_keys(job, self->from) & ~job->values.given) | job->columns.given;
    for (key each; take_key(&left, &each);) {
        const bool is_mapped = has_key(job->columns.given, each);
        const found_column found = is_mapped ? header_find_name(names, job->columns.text[each])
                                             : find_named(job, names, each, offered);
        if (found.column != NO_COLUMN)
            binding_add(self, each, found.column);
        else if (is_mapped)
            return MATCH_NONE;
    }
    return offered.round;
}

/* NULL if the header has no z, x or y. */
static const char *advise_on_axes(const csv_record *names)
{
    const key_set both = KEY_BIT(KEY_X) | KEY_BIT(KEY_Y);
    if ((header_keys(names, MATCH_OWN_NAME) & both) == both)
        return "if x and y are degrees, use --column lon=x --column lat=y; if they are a map "
               "tile's, give its zoom with --column z=NAME or --z N";
    const char *advice = NULL;
    for (size_t i = 0; i < names->count && !advice; i++)
        advice = key_advice_for_axis(span_trim(csv_field(names, i)));
    return advice;
}

static bool refuse_no_notation(const struct job *job, const csv_record *names, location where,
                               problem *why)
{
    if (job->extras.pattern && !job->from)
        return fail(why, where,
                    "the header (%s) has no column tile or line for the pattern; " PATTERN_ADVICE,
                    header_listing(names).text);
    const key example =
        job->from ? first_key(notation_own_keys(job->from)) : job->op->reads->example;
    const char *axis = advise_on_axes(names);
    return fail(why, where,
                "the header (%s) has no %s: it needs %s; name the columns with columns "
                "(--column %s=NAME), or use --no-header --from NOTATION%s%s",
                header_listing(names).text, job->op->reads->noun,
                job->from ? key_list(notation_own_keys(job->from)).text
                          : notation_key_lists(operation_inputs(job->op)).text,
                key_table[example].name, axis ? "; " : "", axis ? axis : "");
}

static bool check_one_offer(offers offered, const csv_record *names, location where, problem *why)
{
    return !offered.second ||
           fail(why, where, "the header (%s) offers both %s and %s; choose with from (--from %s)",
                header_listing(names).text, offered.first->name, offered.second->name,
                offered.second->name);
}

static bool bind_mapped(binding *self, const struct job *job, const csv_record *names,
                        location where, const observer *to, problem *why)
{
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);) {
        const span name = job->columns.text[each];
        const found_column found = header_find_name(names, name);
        const uint32_t position = header_position(names, name);
        if (found.column == NO_COLUMN || found.is_repeated)
            return fail(why, where,
                        "the header (%s) has %s column %s for %s; give one's name, or its position "
                        "from 1",
                        header_listing(names).text, found.is_repeated ? "more than one" : "no",
                        quoted(name).text, key_table[each].name);
        if (to && position != NO_COLUMN && position != found.column)
            observer_tell(to, NOTICE_WARNING, where,
                          "%s is read from the column named %s, not the one at that position",
                          key_table[each].name, quoted(name).text);
        binding_add(self, each, found.column);
    }
    return true;
}

static bool bind_named(binding *self, key which, found_column found, const csv_record *names,
                       location where, problem *why)
{
    if (found.column == NO_COLUMN)
        return true;
    const char *name = key_table[which].name;
    const span header = span_trim(csv_field(names, found.column));
    if (found.is_repeated)
        return fail(why, where,
                    "the header (%s) has more than one column for %s; choose with columns "
                    "(--column %s=POSITION)",
                    header_listing(names).text, name, name);
    /* An earlier run's result stands beside its input, in a table's output and in a report. */
    static const char *const result_prefixes[] = {"new_", "result."};
    for (size_t i = 0; i < COUNT_OF(result_prefixes); i++) {
        const phrase newer = phrase_of("%s%.*s", result_prefixes[i], (int)header.size, header.data);
        if (header_find_name(names, span_of(newer.text)).column != NO_COLUMN)
            return fail(
                why, where,
                "the header (%s) has both %.*s and %s; choose with columns (--column %s=%s)",
                header_listing(names).text, (int)header.size, header.data, newer.text, name,
                newer.text);
    }
    binding_add(self, which, found.column);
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
                "the table%s%s%s has %s but no %s; name its column (--column %s=%s), or set it "
                "(--%s 0)",
                names ? " (" : "", names ? header_listing(names).text : "", names ? ")" : "",
                key_list(self->keys & job->op->header_keys).text, name, name,
                names ? "NAME" : "POSITION", name);
}

static void tell_doubts(const binding *self, const struct job *job, const csv_record *names,
                        location where, const observer *to)
{
    if (self->from == &xyz_notation && !job->from && chosen_keys(job) == 0)
        observer_tell(to, NOTICE_WARNING, where,
                      "z, x and y are read as a map tile, with y from the top; to confirm that, "
                      "set from (--from xyz), and otherwise name the columns (--column lon=x)");
    if (self->from == &degrees_box_notation && !job->from && chosen_keys(job) == 0 &&
        has_key(header_keys(names, MATCH_LOOSE), KEY_SHAPE))
        observer_tell(to, NOTICE_WARNING, where,
                      "each row's box is read, and not its shape; choose with from (--from shape, "
                      "or --from %s)",
                      self->from->name);
    const key from_top = has_key(self->keys, KEY_ROW) ? KEY_ROW : KEY_Y;
    if (has_key(self->keys, from_top) &&
        has_key(name_keys(csv_field(names, self->columns[from_top]), MATCH_LOOSE), KEY_TILE_ROW))
        observer_tell(to, NOTICE_WARNING, where,
                      "%s counts from the top, but in MBTiles %s counts from the bottom; if this "
                      "is MBTiles, use --from mbtiles in place of the columns",
                      key_table[from_top].name,
                      quoted(csv_field(names, self->columns[from_top])).text);
}

bool binding_by_header(binding *self, const struct job *job, const csv_record *names,
                       location where, const observer *to, problem *why)
{
    const offers offered = find_offers(job, names);
    *self = (binding){.from = offered.first};
    if (!bind_mapped(self, job, names, where, to, why) ||
        !check_one_offer(offered, names, where, why))
        return false;
    if (!offered.first)
        return refuse_no_notation(job, names, where, why);
    const key_set in_header = header_keys(names, offered.round);
    self->keys &= operation_keys(job->op, self->from) | job->insisted;
    key_set open = named_keys(job, self->from) & ~self->keys;
    for (key each; take_key(&open, &each);) {
        if (!has_key(job->values.given, each)) {
            if (!bind_named(self, each, find_named(job, names, each, offered), names, where, why))
                return false;
        } else if (to && has_key(job->op->header_keys & in_header, each)) {
            observer_tell(to, NOTICE_WARNING, where,
                          "the job's %s, %s, is used and not the column of that name",
                          key_table[each].name, quoted(job->values.text[each]).text);
        }
    }
    if (operation_needs_depth(job->op, self->from) &&
        has_key(self->from->keys & in_header & ~(self->keys | job->values.given), KEY_DEPTH))
        return fail(why, where,
                    "a depth is needed with %s, and the column 'depth' may be something else; set "
                    "depth (--depth), or if it is the cells' depth say so (--column depth=depth)",
                    key_list(notation_own_keys(self->from)).text);
    if (to)
        tell_doubts(self, job, names, where, to);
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
    for (key each; take_key(&leading, &each); binding_add(self, each, column++))
        if (is_partly_placed || binding_reads_column(self, column))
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
        binding_add(self, each, column_at_position(job->columns.text[each]));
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

void binding_add_trailing(binding *self, const struct job *job, size_t width)
{
    key_set trailing = job->op->header_keys;
    uint32_t column = (uint32_t)binding_column_count(self);
    if (!job->from || job->columns.given != 0 || (trailing & job->values.given) != 0 ||
        column + (size_t)__builtin_popcountll(trailing) > width)
        return;
    for (key each; take_key(&trailing, &each);)
        binding_add(self, each, column++);
}

bool binding_reads_column(const binding *self, uint32_t column)
{
    return is_column_bound(self, self->keys, column);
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
        count += !is_column_bound(self, left, self->columns[each]);
    return count;
}
