#include "text/xml.h"

#include "text/utf8.h"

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
