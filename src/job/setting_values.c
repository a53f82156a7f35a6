#include "job/setting_values.h"

bool setting_read_boolean(const setting *entry, bool fallback, bool *value, problem *why)
{
    *value = fallback;
    return !entry || parse_boolean(setting_text(entry), value) ||
           fail(why, entry->where, "%s %s is not a boolean; write true or false",
                setting_describe(entry->id).name, quoted(setting_text(entry)).text);
}

bool setting_read_delimiter(const setting *entry, char fallback, char *delimiter, problem *why)
{
    *delimiter = fallback;
    if (!entry)
        return true;
    const span given = setting_text(entry);
    const span text = span_is(given, "tab") || span_is(given, "\\t") ? SPAN("\t")
                      : span_is(given, "space")                      ? SPAN(" ")
                                                                     : given;
    *delimiter = text.data[0];
    return (text.size == 1 && !span_has(SPAN("\"\r\n\0"), *delimiter) && !(*delimiter & 0x80)) ||
           fail(why, entry->where,
                "%s %s cannot be used; give one ASCII character that is not a quote, or tab or "
                "space",
                setting_describe(entry->id).name, quoted(text).text);
}

bool setting_read_count(const setting *entry, uint64_t most, uint64_t *count, problem *why)
{
    qb_offset number = {0};
    const bool ok =
        !entry || (parse_integer(setting_text(entry), false, &number) == PARSE_OK &&
                   !number.negative && number.magnitude >= 1 && number.magnitude <= most);
    *count = number.magnitude;
    return ok || fail(why, entry->where, "%s %s cannot be used; give a whole number from 1 to %s",
                      setting_describe(entry->id).name, quoted(setting_text(entry)).text,
                      grouped(most).text);
}
