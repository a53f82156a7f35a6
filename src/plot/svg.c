#include "plot/svg.h"

#include "text/xml.h"

void svg_text(buffer *out, const char *class_name, double x, double y, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", class_name, x, y);
    xml_add_text(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_panel(buffer *out, area place, const char *attributes)
{
    buffer_printf(out, "<path d=\"M%.2f %.2fh%.2fv%.2fh%.2fz\" %s/>\n", place.x, place.y,
                  place.width, place.height, -place.width, attributes);
}
