#include "region/shape_reader.h"

#include "format/json/parser.h"
#include "text/parse.h"

static span trim_lines(span text)
{
    text = span_from(text, json_skip_space(text, 0));
    while (text.size > 0 && json_is_space(text.data[text.size - 1]))
        text.size--;
    return span_trim(text);
}

static bool read_paths(span text, shape *out, problem *why)
{
    if (is_missing_value(text))
        return true;
    if (text.data[0] == '{')
        return geojson_read_plain(text, out) || geojson_read_shape(text, out, why);
    /* Databases put one of these before hexadecimal bytes. */
    const span prefixes[] = {SPAN("0x"), SPAN("\\x"), SPAN("\\\\x")};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (span_starts_with(text, prefixes[i]))
            return wkb_read_shape(span_from(text, prefixes[i].size), out, why);
    const bool is_binary = span_starts_with(text, SPAN("00")) || span_starts_with(text, SPAN("01"));
    return (is_binary ? wkb_read_shape : wkt_read_shape)(text, out, why);
}

shape_status shape_read(span text, shape_options options, shape *out, problem *why)
{
    shape_clear(out);
    text = trim_lines(text);
    /* The plain scanner needs no library, but a build without one must refuse all GeoJSON alike. */
    if (span_starts_with(text, SPAN("{")) && !json_parser_load("reading GeoJSON", NOWHERE, why))
        return SHAPE_NO_LIBRARY;
    if (read_paths(text, out, why) && shape_normalize(out, options, why))
        return SHAPE_READ;
    shape_clear(out);
    return SHAPE_BAD;
}
