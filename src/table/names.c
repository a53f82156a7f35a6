#include "table/names.h"

#include "kernel/kernel.h"
#include "text/memory.h"

/* Names that other tools give their columns. They are not keys of a job. */
static const key_spelling header_spellings[] = {
    {"tile_z", KEY_DEPTH}, {"zoom_level", KEY_DEPTH}, {"wkt", KEY_SHAPE}, {"geometry", KEY_SHAPE},
    {"geom", KEY_SHAPE},   {"the_geom", KEY_SHAPE},   {"long", KEY_LON},  {NULL, NO_KEY},
};

static bool is_separator(char byte)
{
    return byte == ' ' || byte == '_' || byte == '-';
}

static bool is_loosely(span name, const char *word)
{
    for (size_t i = 0; i < name.size; i++) {
        word += *word == '_';
        if (!is_separator(name.data[i]) && (*word == '\0' || to_lower(name.data[i]) != *word++))
            return false;
    }
    return *word == '\0';
}

static key_set loose_spellings(span name, const key_spelling *each)
{
    key_set keys = 0;
    for (; each->name; each++)
        keys |= each->name[0] == to_lower(name.data[0]) && is_loosely(name, each->name)
                    ? KEY_BIT(each->key)
                    : 0;
    return keys;
}

/* Each bad row is searched for names too, and most are told from any key's by their first letter.
 * NumPy and gnuplot start a header with #. */
key_set name_keys(span name)
{
    name = span_trim(name);
    size_t first = span_starts_with(name, SPAN("#"));
    while (first < name.size && is_separator(name.data[first]))
        first++;
    name = span_from(name, first);
    const char initial = (char)(name.size > 0 ? to_lower(name.data[0]) : '\0');
    if (initial < 'a' || initial > 'z')
        return 0;
    key_set keys = loose_spellings(name, key_spellings) | loose_spellings(name, header_spellings);
    for (key each = 0; each < KEY_COUNT; each++)
        if (key_table[each].name[0] == initial && is_loosely(name, key_table[each].name))
            keys |= KEY_BIT(each);
    return keys;
}

key_set header_keys(const csv_record *names)
{
    key_set keys = 0;
    for (size_t i = 0; i < names->count; i++)
        keys |= name_keys(csv_field(names, i));
    return keys;
}

/* A key's own name fits best, and then its other spellings. 0 is no fit. */
static unsigned name_fit(span name, key which)
{
    return !has_key(name_keys(name), which)       ? 0
           : span_is(name, key_table[which].name) ? 3
           : key_find(name) == which              ? 2
                                                  : 1;
}

static void consider(found_column *best, unsigned *best_fit, uint32_t column, unsigned fit)
{
    if (fit > *best_fit) {
        *best = (found_column){column, false};
        *best_fit = fit;
    } else if (fit == *best_fit && fit > 0) {
        best->is_repeated = true;
    }
}

found_column header_find_key(const csv_record *names, key which, bool takes_depth)
{
    found_column best = {.column = NO_COLUMN};
    unsigned best_fit = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        const span name = span_trim(csv_field(names, i));
        if (takes_depth || !is_loosely(name, "depth"))
            consider(&best, &best_fit, i, name_fit(name, which));
    }
    return best;
}

uint32_t column_at_position(span text)
{
    qb_offset number;
    const bool is_position = parse_integer(text, false, &number) == PARSE_OK && !number.negative &&
                             number.magnitude >= 1 && number.magnitude <= MAX_COLUMNS;
    return is_position ? (uint32_t)number.magnitude - 1 : NO_COLUMN;
}

uint32_t header_position(const csv_record *names, span text)
{
    const uint32_t column = column_at_position(text);
    return column < names->count ? column : NO_COLUMN;
}

found_column header_find_name(const csv_record *names, span name)
{
    found_column best = {.column = header_position(names, name)};
    unsigned best_fit = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        const span text = csv_field(names, i);
        consider(&best, &best_fit, i, span_equals(text, name) ? 2 : names_match(text, name));
    }
    return best;
}

found_column header_find_indexed(const name_index *index, span name)
{
    const found_column named = name_index_find(index, name);
    return named.column != NO_COLUMN
               ? named
               : (found_column){.column = header_position(&index->names, name)};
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

phrase header_advice(const csv_record *names, span typed, const char *fallback)
{
    phrase advice = phrase_of("%s", fallback);
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        const span name = span_trim(csv_field(names, i));
        const size_t distance = suggestion_distance(typed, name);
        if (distance < least)
            advice = phrase_of("did you mean %s?", quoted(name).text);
        least = smaller(least, distance);
    }
    return advice;
}

phrase header_find_result_of(const csv_record *names, span name)
{
    static const char *const prefixes[] = {"new_", "result."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        phrase result = {""}, later = phrase_of("%s%.*s", prefixes[i], (int)name.size, name.data);
        while (strlen(later.text) > strlen(result.text) && header_has(names, span_of(later.text))) {
            result = later;
            later = phrase_of("new_%s", result.text);
        }
        if (result.text[0])
            return result;
    }
    return (phrase){""};
}

phrase header_advise_on_absent_key(const csv_record *names, key_set needed, key_set absent)
{
    for (size_t i = 0; __builtin_popcountll(absent) == 1 && i < names->count; i++) {
        const span name = span_trim(csv_field(names, i));
        const span meant = span_of(key_table[first_key(absent)].name);
        const bool is_near =
            needed == absent
                ? name.size > 4 && suggestion_distance(name, meant) == 1
                : meant.size > 1 &&
                      (suggestion_distance(name, meant) == 1 ||
                       span_is((span){name.data, smaller(name.size, meant.size)}, meant.data));
        if (is_near && name_keys(name) == 0)
            return phrase_of("did you mean %s for %s? Say so (--column %s=%.*s)", meant.data,
                             quoted(name).text, meant.data, (int)smaller(name.size, 80), name.data);
    }
    return (phrase){""};
}
