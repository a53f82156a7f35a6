/* The SVG elements and number formats that the layers of a plot share. */
#include "plot/canvas.h"

#include "text/print.h"
#include "text/utf8.h"

#include <math.h>

void svg_text(buffer *out, const char *class_name, double x, double y, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", class_name, x, y);
    xml_add_text(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_sized_text(buffer *out, const char *class_name, page_point at, double size, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\">", class_name,
                  at.x, at.y, size);
    xml_add_text(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_rule(buffer *out, page_area across, bool is_column, double at, const char *class_name)
{
    buffer_printf(out, "<path class=\"%s\" d=\"M%.2f %.2f%c%.2f\"/>\n", class_name,
                  is_column ? at : across.x, is_column ? across.y : at, is_column ? 'v' : 'h',
                  is_column ? across.height : across.width);
}

const char *rule_class(uint64_t index, unsigned levels)
{
    const unsigned zeros = index == 0 ? levels : lowest_bit(index);
    return zeros + 1 >= levels                ? "level1"
           : zeros > 0 && zeros + 2 == levels ? "level2"
           : zeros > 0 && zeros + 3 == levels ? "level3"
                                              : "grid";
}

phrase svg_number(double value, int digits)
{
    const double size = fabs(value);
    if (!(size < 1e15) || (size != floor(size) && size < pow(10, digits) - 0.5))
        return phrase_of("%.*g", digits, value);
    return phrase_of("%s%s", value < 0 ? "-" : "", grouped((uint64_t)llround(size)).text);
}

phrase svg_last_digits(uint128 number, size_t longest, size_t kept)
{
    const phrase digits = index_phrase(number);
    const size_t length = strlen(digits.text);
    return length <= longest ? digits : phrase_of(ELLIPSIS "%s", digits.text + length - kept);
}

double svg_letters(span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += (text.data[i] & 0xc0) != 0x80;
    return (double)count;
}

void svg_panel(buffer *out, page_area place, const char *attributes)
{
    buffer_printf(out, "<path d=\"M%.2f %.2fh%.2fv%.2fh%.2fz\" %s/>\n", place.x, place.y,
                  place.width, place.height, -place.width, attributes);
}

double round_step(double least)
{
    const double unit = pow(10, floor(log10(least))), units = least / unit;
    return unit * (units <= 1 ? 1 : units <= 2 ? 2 : units <= 5 ? 5 : 10);
}
