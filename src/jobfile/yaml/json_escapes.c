#include "jobfile/yaml/json_escapes.h"

#include "text/problem.h"

#include <stdlib.h>

json_state json_pass_byte(json_state state, char byte)
{
    if (state == JSON_IN_ESCAPE)
        return JSON_IN_STRING;
    if (state == JSON_IN_STRING)
        return byte == '\\' ? JSON_IN_ESCAPE : byte == '"' ? JSON_AFTER_VALUE : state;
    if (state == JSON_IS_NOT || span_has(SPAN(" \t\r\n"), byte))
        return state;
    if (span_has(state == JSON_AT_START ? SPAN("{[") : SPAN("{[:,"), byte))
        return JSON_BEFORE_VALUE;
    if (byte == '"' && state == JSON_BEFORE_VALUE)
        return JSON_IN_STRING;
    const bool is_bare = is_digit(byte) || span_has(SPAN("]}+-.Eaeflnrstu"), byte);
    return is_bare && state != JSON_AT_START ? JSON_AFTER_VALUE : JSON_IS_NOT;
}

/* 0 unless it is \u and four hexadecimal digits. */
static unsigned long escaped_unit(const char *text)
{
    const char digits[] = {text[2], text[3], text[4], text[5], '\0'};
    return text[0] == '\\' && text[1] == 'u' ? strtoul(digits, NULL, 16) : 0;
}

bool json_join_pair(char *text)
{
    const unsigned long high = escaped_unit(text), low = escaped_unit(text + JSON_PAIR_SIZE / 2);
    if (high >> 10 != 0xd800 >> 10 || low >> 10 != 0xdc00 >> 10)
        return false;
    const phrase joined = phrase_of("\\U%08lX", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
    memcpy(text + JSON_PAIR_SAVING, joined.text, JSON_PAIR_SIZE - JSON_PAIR_SAVING);
    return true;
}
