#include "jobfile/key_advice.h"

#include "job/settings.h"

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
    if (in_query && (setting_find(name) != NO_SETTING || span_is(name, "queries")))
        return phrase_of("it is a key of a job, so move it out of the query; a list of jobs goes "
                         "under 'jobs:'");
    suggestion likely = {.typed = name};
    if (in_query) {
        key_offer_all(&likely);
    } else {
        suggestion_offer(&likely, "queries");
        suggestion_offer(&likely, "jobs");
        suggestion_offer(&likely, "version");
        setting_offer_all(&likely);
    }
    if (!in_query && span_is(name, "query"))
        likely.best = "queries";
    return suggestion_advice(&likely, "remove it, or see the keys in quadbatch --help");
}
