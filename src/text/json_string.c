#include "text/json_string.h"

#include "text/utf8.h"

/* Appends the character that starts the text, and returns its size. */
static size_t add_odd_character(buffer *out, span text)
{
    static const char escaped[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *short_form = memchr(escaped, text.data[0], sizeof escaped - 1);
    uint32_t code_point = 0;
    const size_t size = utf8_decode(text, &code_point);
    if (short_form)
        buffer_add(out, (span){(char[]){'\\', letters[short_form - escaped]}, 2});
    else if (size == 0)
        buffer_add(out, SPAN("\\ufffd"));
    else if (code_point < ' ')
        buffer_printf(out, "\\u%04x", code_point);
    else
        buffer_add(out, (span){text.data, size});
    return size > 0 ? size : 1;
}

void json_add_string(buffer *out, span text)
{
    buffer_add_byte(out, '"');
    while (text.size > 0) {
        size_t plain = 0;
        while (plain < text.size && (signed char)text.data[plain] >= ' ' &&
               text.data[plain] != '"' && text.data[plain] != '\\')
            plain++;
        buffer_add(out, (span){text.data, plain});
        text = span_from(text, plain);
        if (text.size > 0)
            text = span_from(text, add_odd_character(out, text));
    }
    buffer_add_byte(out, '"');
}
