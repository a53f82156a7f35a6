#include "jobfile/yaml/json_escapes.h"

#include "text/problem.h"
#include "text/utf8.h"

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

size_t json_escape_unprintable(span text, buffer *out)
{
    uint32_t code = 0;
    const size_t size = utf8_decode(text, &code);
    const bool is_control = code >= 0x7f && code < 0xa0;
    if (!is_control && code != 0x2028 && code != 0x2029 && code != 0xfffe && code != 0xffff)
        return 0;
    buffer_printf(out, "\\u%04X", code);
    return size;
}
