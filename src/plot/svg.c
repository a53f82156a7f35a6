#include "plot/svg.h"

#include "text/utf8.h"

void svg_escape(buffer *out, span text)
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

void svg_text(buffer *out, const char *class_name, double x, double y, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", class_name, x, y);
    svg_escape(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_panel(buffer *out, area place, const char *attributes)
{
    buffer_printf(out, "<path d=\"M%.2f %.2fh%.2fv%.2fh%.2fz\" %s/>\n", place.x, place.y,
                  place.width, place.height, -place.width, attributes);
}
