#include "jobfile/yaml/json_text.h"

#include "core/bits.h"
#include "text/utf8.h"

#include <stdlib.h>

static bool take_one_of(span *rest, const char *signs)
{
    const bool is_there = rest->size > 0 && span_has(span_of(signs), rest->data[0]);
    *rest = span_from(*rest, is_there);
    return is_there;
}

/* YAML's 0x1F and 0o17. */
static bool add_based_number(buffer *out, span text)
{
    const bool is_hex = span_starts_with(text, SPAN("0x"));
    if (!(is_hex || span_starts_with(text, SPAN("0o"))) || text.size < 3 || text.size > 18)
        return false;
    const phrase digits = phrase_of("%.*s", (int)text.size - 2, text.data + 2);
    if (strspn(digits.text, is_hex ? "0123456789abcdefABCDEF" : "01234567") != text.size - 2)
        return false;
    buffer_printf(out, "%llu", strtoull(digits.text, NULL, is_hex ? 16 : 8));
    return true;
}

/* YAML also has +1, 01, 1. and .5, which JSON lacks. The number keeps all its digits. */
static bool add_decimal_number(buffer *out, span text)
{
    span rest = text;
    take_one_of(&rest, "+-");
    span whole = span_take_digits(&rest);
    const span fraction = take_one_of(&rest, ".") ? span_take_digits(&rest) : SPAN("");
    const span exponent = rest;
    if (take_one_of(&rest, "eE")) {
        take_one_of(&rest, "+-");
        if (span_take_digits(&rest).size == 0)
            return false;
    }
    if (rest.size > 0 || whole.size + fraction.size == 0)
        return false;
    while (whole.size > 1 && whole.data[0] == '0')
        whole = span_from(whole, 1);
    buffer_add(out, (span){"-", text.data[0] == '-'});
    buffer_add(out, whole.size > 0 ? whole : SPAN("0"));
    buffer_add(out, (span){".", fraction.size > 0});
    buffer_add(out, fraction);
    buffer_add(out, exponent);
    return true;
}

static void add_scalar(buffer *out, const event *scalar)
{
    const span text = scalar->text;
    if (event_is_null(scalar))
        buffer_add(out, SPAN("null"));
    else if (!scalar->is_plain || !(add_decimal_number(out, text) || add_based_number(out, text)))
        json_add_string(out, text);
}

/* Its text is "NAME":VALUE, among that of all the object's members. */
typedef struct {
    size_t start, name_size, size;
    uint64_t mapping;
    bool is_overridden;
} member;

static bool read_member(events *from, buffer *text, member *added, problem *why)
{
    json_add_string(text, from->now.text);
    added->name_size = text->size - added->start;
    buffer_add_byte(text, ':');
    const bool ok = events_skip_node(from, why) && events_next(from, why) &&
                    json_text_add_node(from, text, why);
    added->size = text->size - added->start;
    return ok;
}

/* A name ends with its quote, so none is the start of another. */
static int compare_names(const member *a, const member *b, const char *text)
{
    return memcmp(text + a->start, text + b->start, smaller(a->name_size, b->name_size));
}

static int by_name_and_mapping(const void *first, const void *second, void *text)
{
    const member *a = first, *b = second;
    const int order = compare_names(a, b, text);
    return order != 0 ? order : (a->mapping > b->mapping) - (a->mapping < b->mapping);
}

static int by_start(const void *first, const void *second)
{
    const member *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* Of the mappings that have a name, the first to be opened wins, as in claim_name. */
static void mark_overridden(member *members, size_t count, char *text)
{
    qsort_r(members, count, sizeof *members, by_name_and_mapping, text);
    for (size_t i = 1, winner = 0; i < count; i++) {
        if (compare_names(&members[winner], &members[i], text) != 0)
            winner = i;
        members[i].is_overridden = members[i].mapping != members[winner].mapping;
    }
    qsort(members, count, sizeof *members, by_start);
}

static void add_members(events *from, buffer *out, problem *why)
{
    buffer text = {0}, list = {0};
    const size_t depth = from->depth;
    for (uint64_t mapping; events_next_pair(from, depth, &mapping, why);) {
        member *added = buffer_push(&list, sizeof *added);
        *added = (member){.start = text.size, .mapping = mapping};
        if (!read_member(from, &text, added, why))
            break;
    }
    member *members = (void *)list.data;
    const size_t count = list.size / sizeof *members, start = out->size;
    if (count > 1)
        mark_overridden(members, count, text.data);
    for (size_t i = 0; i < count; i++) {
        if (members[i].is_overridden)
            continue;
        buffer_add(out, (span){",", out->size > start});
        buffer_add(out, (span){text.data + members[i].start, members[i].size});
    }
    buffer_free(&text);
    buffer_free(&list);
}

/* The limit on YAML's nesting bounds the recursion. */
bool json_text_add_node(events *from, buffer *out, problem *why)
{
    if (from->now.type == EVENT_SCALAR) {
        add_scalar(out, &from->now);
        return true;
    }
    const bool is_mapping = from->now.type == EVENT_MAPPING;
    buffer_add_byte(out, is_mapping ? '{' : '[');
    if (is_mapping)
        add_members(from, out, why);
    for (size_t i = 0; !is_mapping && events_next(from, why) && from->now.type != EVENT_CLOSE;
         i++) {
        buffer_add(out, (span){",", i > 0});
        if (!json_text_add_node(from, out, why))
            return false;
    }
    buffer_add_byte(out, is_mapping ? '}' : ']');
    return !problem_is_set(why);
}
