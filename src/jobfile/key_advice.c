#include "jobfile/key_advice.h"

#include "job/settings.h"
#include "step/operation.h"
#include "text/memory.h"

/* Words that people use for a key, and which no spelling distance would lead to it. */
static const struct {
    const char *key, *words;
} synonyms[] = {
    {"op", "operation type kind action command cmd method mode task function"},
    {"depth", "n d k level levels lod order resolution res zoom_level zoomlevel precision"},
    {"quadrant", "number digits quadrants"},
    {"row", "r"},
    {"col", "c column cols"},
    {"zorder", "index idx z_index zindex z_order morton_code"},
    {"lon", "long"},
    {"dx", "delta_x offset_x x_offset right"},
    {"dy", "delta_y offset_y y_offset up"},
    {"to", "as notation"},
    {"expect", "expected answer result want wanted"},
    {"description", "desc comment comments note notes doc summary"},
    {"queries", "query tests cases items requests moves lookups"},
    {"jobs", "job tasks"},
    {"then", "step steps pipeline"},
    {"input", "inputs in file files source src csv table input_file"},
    {"output", "out outfile dest destination report output_file"},
    {"vars", "var variables env params parameters set"},
};

bool is_ignored_name(span name)
{
    return span_is(name, "description") || span_is(name, "$schema") ||
           (name.size >= 2 && to_lower(name.data[0]) == 'x' && name.data[1] == '-');
}

bool has_curly_quote(span text)
{
    return span_starts_with(text, SPAN("\xe2\x80")) && text.size > 2 &&
           (uint8_t)text.data[2] >= 0x98 && (uint8_t)text.data[2] <= 0x9f;
}

static bool is_name_byte(char byte)
{
    return byte == '_' || (to_lower(byte) >= 'a' && to_lower(byte) <= 'z');
}

span find_cramped_key(span text)
{
    size_t start = 0;
    for (size_t at = 0; at + 1 < text.size; at++) {
        const span name = {text.data + start, at - start};
        const bool is_cramped =
            text.data[at] == '=' || (text.data[at] == ':' && text.data[at + 1] != ' ');
        if (is_cramped && setting_find(name) != NO_SETTING)
            return name;
        if (!is_name_byte(text.data[at]))
            start = at + 1;
    }
    return SPAN("");
}

phrase advise_space(span name)
{
    return phrase_of("put a colon and a %s after the key: '%.*s: ...'",
                     name.data[name.size + 1] == '\xc2' ? "plain space, not a no-break one,"
                                                        : "space",
                     (int)name.size, name.data);
}

const char *key_for_synonym(span name, bool in_query)
{
    if (span_is_among(name, "name title label"))
        return in_query ? "id" : "name";
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (span_is_among(name, synonyms[i].words))
            return synonyms[i].key;
    return NULL;
}

static bool belongs_to_a_job(span name)
{
    return (setting_find(name) != NO_SETTING && key_find(name) == NO_KEY &&
            !span_is(name, "bbox")) ||
           span_is_among(name, "queries jobs version");
}

bool is_like_a_query_key(span name)
{
    suggestion likely = {.typed = name};
    key_offer_all(&likely);
    /* A short word is near some key by chance, and a table's names may have capitals or spaces. */
    bool is_slip = likely.best && likely.distance == 1 && name.size > 3;
    for (size_t i = 0; i < name.size; i++)
        is_slip &= name.data[i] != ' ' && to_lower(name.data[i]) == name.data[i];
    return is_slip || find_cramped_key(name).size > 0;
}

static const char *find_near_spelling(span name, bool in_query)
{
    suggestion likely = {.typed = name};
    suggestion_offer(&likely, "description");
    suggestion_offer(&likely, "bbox");
    if (in_query)
        key_offer_all(&likely);
    if (in_query && likely.best)
        return likely.best;
    suggestion_offer(&likely, "queries");
    suggestion_offer(&likely, "jobs");
    suggestion_offer(&likely, "version");
    setting_offer_all(&likely);
    return likely.best;
}

phrase advice_for_key(span name, bool in_query)
{
    const span cramped = find_cramped_key(name);
    const char *axis = key_advice_for_axis(name);
    if (cramped.size > 0)
        return advise_space(cramped);
    if (has_curly_quote(name))
        return phrase_of("it has curly quotes; use straight ones, or none");
    if (span_contains(name, SPAN("\xc2\xa0")))
        return phrase_of("it has a no-break space; use plain spaces");
    if (axis)
        return phrase_of("%s", axis);
    if (span_is(name, "run"))
        return phrase_of("a job file can never start a command; to test a program, use --judge "
                         "and --run on the command line");
    if (span_is_among(name, "check strict explain junit judge threads"))
        return phrase_of("it is a flag only, so give --%.*s on the command line", (int)name.size,
                         name.data);
    if (span_is_among(name, "left down"))
        return phrase_of("write a negative %s", span_is(name, "left") ? "dx" : "dy");
    if (!in_query && span_is_among(name, "column cols"))
        return phrase_of("write 'col' for a cell's column, or 'columns' to say which of a table's "
                         "columns hold which keys");
    if (in_query && span_is_among(name, "queries input"))
        return phrase_of("it is a key of a job, and a list of jobs goes under 'jobs:'");
    const char *meant = key_for_synonym(name, in_query);
    if (!meant && in_query && belongs_to_a_job(name))
        return phrase_of("it is a key of a job, so set it beside 'queries:' or with a flag");
    if (!meant && operation_find(name))
        return phrase_of("it is an operation, so write 'op: %s', with its keys beside that",
                         operation_find(name)->name);
    if (!meant)
        meant = find_near_spelling(name, in_query);
    if (!meant)
        return phrase_of(
            "see the keys in quadbatch --help-all, or start it with x- to have it ignored");
    return phrase_of("did you mean '%s'%s?", meant,
                     in_query && belongs_to_a_job(span_of(meant))
                         ? ", which is a key of a job and not of a query"
                         : "");
}
