#include "region/read/shape_reader.h"

#include "format/json_parser.h"
#include "region/read/forms.h"
#include "text/parse.h"

void shape_reader_free(shape_reader *self)
{
    geos_reader_free(self->geos);
    self->geos = NULL;
}

static span trim_lines(span text)
{
    text = span_from(text, json_skip_space(text, 0));
    while (text.size > 0 && json_is_space(text.data[text.size - 1]))
        text.size--;
    return span_trim(text);
}

static shape_status read_paths(shape_reader *self, span text, shape *out, problem *why)
{
    /* The second is how PostgreSQL's COPY writes a null. */
    if (is_missing_value(text) || span_equals(text, SPAN("\\N")))
        return SHAPE_READ;
    if (text.data[0] == '{') {
        /* Without the library no GeoJSON is read, and not just some. */
        if (!json_parser_load("reading GeoJSON", NOWHERE, why))
            return SHAPE_NO_LIBRARY;
        return geojson_read_plain(text, out) ? SHAPE_READ : geojson_read_shape(text, out, why);
    }
    /* Databases put one of these before hexadecimal bytes. */
    const span prefixes[] = {SPAN("0x"), SPAN("\\x"), SPAN("\\\\x")};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (span_starts_with(text, prefixes[i]))
            return geos_read_shape(&self->geos, span_from(text, prefixes[i].size), true, out, why);
    const bool is_binary = span_starts_with(text, SPAN("00")) || span_starts_with(text, SPAN("01"));
    return geos_read_shape(&self->geos, text, is_binary, out, why);
}

shape_status shape_read(shape_reader *self, span text, shape_options options, shape *out,
                        problem *why)
{
    shape_clear(out);
    shape_status status = read_paths(self, trim_lines(text), out, why);
    if (status == SHAPE_READ && !shape_settle(out, options, why))
        status = SHAPE_BAD;
    if (status != SHAPE_READ)
        shape_clear(out);
    return status;
}
