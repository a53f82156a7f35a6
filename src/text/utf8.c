#include "text/utf8.h"

size_t utf8_decode(span text, uint32_t *code_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.size == 0)
        return 0;
    const uint8_t lead = (uint8_t)text.data[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || size > text.size)
        return 0;
    uint32_t value = lead & 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        const uint8_t next = (uint8_t)text.data[i];
        if ((next & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (next & 0x3fU);
    }
    if (value < least[size] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *code_point = value;
    return size;
}

bool utf8_is_valid(span text)
{
    /* Most text is ASCII, and this loop becomes vector code. */
    uint8_t all_bits = 0;
    for (size_t i = 0; i < text.size; i++)
        all_bits |= (uint8_t)text.data[i];
    for (size_t size = 1; all_bits >= 0x80 && text.size > 0; text = span_from(text, size))
        if ((size = utf8_decode(text, &(uint32_t){0})) == 0)
            return false;
    return true;
}

static bool is_printable(uint32_t c)
{
    const bool control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    const bool layout = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !control && !layout && c != 0xfeff && c != 0xfffe && c != 0xffff;
}

void utf8_add_printable(buffer *out, span text)
{
    while (text.size > 0) {
        uint32_t code_point = 0;
        size_t size = utf8_decode(text, &code_point);
        if (size > 0 && is_printable(code_point)) {
            buffer_add(out, (span){text.data, size});
        } else {
            buffer_printf(out, "\\x%02x", (uint8_t)text.data[0]);
            size = 1;
        }
        text = span_from(text, size);
    }
}

void xml_add_text(buffer *out, span text)
{
    buffer printable = {0};
    utf8_add_printable(&printable, text);
    for (size_t i = 0; i < printable.size; i++) {
        const char byte = printable.data[i];
        buffer_add(out, byte == '<'   ? SPAN("&lt;")
                        : byte == '>' ? SPAN("&gt;")
                        : byte == '&' ? SPAN("&amp;")
                        : byte == '"' ? SPAN("&quot;")
                                      : (span){&byte, 1});
    }
    buffer_free(&printable);
}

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
