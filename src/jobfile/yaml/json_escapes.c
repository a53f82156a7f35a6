#include "jobfile/yaml/json_escapes.h"

#include "text/problem.h"

#include <stdlib.h>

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
