/* The SVG elements and number formats that the layers of a plot share. */
#include "plot/canvas.h"

#include "text/parse.h"
#include "text/utf8.h"

#include <math.h>

void svg_text(buffer *out, const char *class_name, page_point at, double size, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\">", class_name,
                  at.x, at.y, size);
    xml_add_text(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_note(buffer *out, double x, double y, phrase text)
{
    svg_text(out, "note", (page_point){x, y}, NOTE_SIZE, span_of(text.text));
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

phrase svg_last_digits(phrase text, size_t longest, size_t kept)
{
    phrase cut = {""};
    for (const char *at = text.text; *at;) {
        const size_t run = larger(1, strspn(at, "0123456789")), shown = run > longest ? kept : run;
        at += run;
        cut = phrase_of("%s%s%.*s", cut.text, shown < run ? ELLIPSIS : "", (int)shown, at - shown);
    }
    return cut;
}

double svg_width(span text)
{
    double width = 0;
    for (size_t i = 0; i < text.size; i++)
        if ((text.data[i] & 0xc0) != 0x80)
            width += text.data[i] & 0x80 ? 1 : is_digit(text.data[i]) ? 0.64 : 0.56;
    return width;
}

bool take_room(const canvas *page, page_area wanted)
{
    const page_area *taken = (const void *)page->taken->data;
    for (size_t i = 0; i < page->taken->size / sizeof *taken; i++)
        if (wanted.x < taken[i].x + taken[i].width && taken[i].x < wanted.x + wanted.width &&
            wanted.y < taken[i].y + taken[i].height && taken[i].y < wanted.y + wanted.height)
            return false;
    *(page_area *)buffer_push(page->taken, sizeof wanted) = wanted;
    return true;
}

bool draw_label(const canvas *page, const char *kind, page_area place, double size, phrase text)
{
    /* With a space beside it, so that 34 and 341 are never read as 34341. */
    const double ems = svg_width(span_of(text.text)) + 0.4;
    const page_point at = area_middle(place);
    size = fmin(size, (place.width - 0.5) / ems);
    const page_area room = {at.x - size * ems / 2, at.y - size / 2, size * ems, size};
    if (size < 7.5 || !take_room(page, room))
        return false;
    svg_text(page->out, kind, (page_point){at.x, at.y + size * 0.35}, size, span_of(text.text));
    return true;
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
