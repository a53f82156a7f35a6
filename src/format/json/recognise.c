/* Tells JSON from CSV, and GeoJSON and job files from other JSON.
 *
 * CSV may start with a bracket too: in a title, a column's name, or a field that holds JSON. That
 * is settled without the parser, so that a build which lacks it still reads such tables. */
#include "format/json/table.h"

#include "core/bits.h"
#include "format/json/features.h"
#include "format/json/framed.h"

enum { LOOK_AHEAD = 64 << 10 };

static span skip_to_value(span text)
{
    while (text.size > 0 && (json_is_space(text.data[0]) || text.data[0] == RECORD_SEPARATOR))
        text = span_from(text, 1);
    return text;
}

static bool starts_with_bracket(span text)
{
    return text.size > 0 && (text.data[0] == '{' || text.data[0] == '[');
}

static span first_line(span text)
{
    return (span){text.data, strcspn(text.data, "\r\n")};
}

/* Whether the text has its first line and two tokens, or is plainly not JSON. */
static bool is_enough(span text)
{
    return text.size > 0 && (!starts_with_bracket(text) || (first_line(text).size < text.size &&
                                                            json_skip_space(text, 1) < text.size));
}

static bool opens_as_json(span text)
{
    if (!starts_with_bracket(text))
        return false;
    const span inside = span_from(text, json_skip_space(text, 1));
    if (inside.size == 0)
        return true;
    /* Python prints single quotes, and the parser has the better message for that. */
    if (text.data[0] == '{')
        return span_has(SPAN("\"'}"), inside.data[0]);
    const size_t number_size = strspn(inside.data, "-.0123456789");
    return span_has(SPAN("{[]\""), inside.data[0]) ||
           (number_size > 0 && inside.data[json_skip_space(inside, number_size)] == ',');
}

/* Whether more fields follow the first value, or a header and rows that are not JSON. */
static bool goes_on_as_csv(span text)
{
    const size_t size = json_bracketed_size(text);
    if (size == 0)
        return false;
    const span rest_of_line = span_trim(first_line(span_from(text, size)));
    if (rest_of_line.size > 0)
        return !starts_with_bracket(skip_to_value(rest_of_line)) &&
               !span_equals(rest_of_line, SPAN(",")) && span_has(SPAN(",;|\t "), text.data[size]);
    size_t other_lines = 0;
    for (span rest = span_from(text, size); (rest = skip_to_value(rest)).size > 0; other_lines++) {
        if (starts_with_bracket(rest))
            return false;
        rest = span_from(rest, larger(first_line(rest).size, 1));
    }
    return other_lines >= 2;
}

typedef enum { KEY_OTHER, KEY_IS_TYPE, KEY_IS_FEATURES, KEY_IS_JOB_LIST } telling_key;

/* What the first record's members show. */
typedef struct {
    unsigned member_depth; /* 2 within an array */
    telling_key key;
    bool has_feature_type, has_geometry_type, has_geometry, has_coordinates;
    bool is_geojson, is_job_file;
} first_record;

static void note_key(first_record *self, span name)
{
    const bool is_outermost = self->member_depth == 1;
    const bool is_job_list = span_equals(name, SPAN("queries")) || span_equals(name, SPAN("jobs"));
    self->key = span_equals(name, SPAN("type"))       ? KEY_IS_TYPE
                : span_equals(name, SPAN("features")) ? KEY_IS_FEATURES
                : is_outermost && is_job_list         ? KEY_IS_JOB_LIST
                                                      : KEY_OTHER;
    self->has_geometry |= span_equals(name, SPAN("geometry"));
    self->has_coordinates |=
        span_equals(name, SPAN("coordinates")) || span_equals(name, SPAN("geometries"));
}

/* Members come in any order, so a collection's features may have to speak for it. */
static bool note_event(void *context, const json_event *event)
{
    first_record *self = context;
    if (event->depth == 0 && event->type == JSON_ARRAY_START)
        self->member_depth = 2;
    if (event->depth == self->member_depth && event->type == JSON_KEY) {
        note_key(self, event->text);
    } else if (event->depth == self->member_depth && self->key == KEY_IS_TYPE) {
        self->is_geojson = span_is(event->text, "FeatureCollection");
        self->has_feature_type = span_is(event->text, "Feature");
        self->has_geometry_type = is_geometry_type(event->text);
    } else if (event->depth == self->member_depth + 2 && event->type == JSON_KEY) {
        self->is_geojson =
            self->key == KEY_IS_FEATURES && span_equals(event->text, SPAN("geometry"));
        self->is_job_file = self->key == KEY_IS_JOB_LIST;
    }
    self->is_geojson |= (self->has_feature_type && self->has_geometry) ||
                        (self->has_geometry_type && self->has_coordinates);
    const bool ends_record = event->depth + 1 == self->member_depth &&
                             (event->type == JSON_OBJECT_END || event->type == JSON_ARRAY_END);
    return !self->is_geojson && !self->is_job_file && !ends_record;
}

static bool look_at_first_record(csv_stream *stream, first_record *found, problem *why)
{
    for (;;) {
        *found = (first_record){.member_depth = 1};
        const span text = skip_to_value(buffer_span(&stream->pending));
        if (json_parse_first(text, note_event, found).status != JSON_CUT_SHORT ||
            stream->source.at_end)
            return true;
        if (stream->pending.size > MAX_RECORD_SIZE) {
            /* Only a feature may be this long, and its type may be yet to come. */
            found->is_geojson = found->has_geometry || found->has_coordinates;
            return true;
        }
        if (!json_read_more(&stream->source, &stream->pending, MAX_RECORD_SIZE, why))
            return false;
    }
}

bool json_table_recognise(table_source *from, problem *why)
{
    csv_stream *stream = &from->stream;
    const location file = {stream->source.name, 0};
    buffer_string(&stream->pending);
    while (!is_enough(skip_to_value(buffer_span(&stream->pending))) && !stream->source.at_end &&
           stream->pending.size < LOOK_AHEAD)
        if (!json_read_more(&stream->source, &stream->pending, MAX_RECORD_SIZE, why))
            return false;
    const span text = skip_to_value(buffer_span(&stream->pending));
    if (!opens_as_json(text) || goes_on_as_csv(text))
        return true;
    first_record found;
    if (!json_parser_load("reading JSON", file, why) || !look_at_first_record(stream, &found, why))
        return false;
    from->reader = found.is_geojson ? &geojson_reader : &json_reader;
    return !found.is_job_file ||
           fail(why, file, "%s; if it is a table, set input_format (--input-format json)",
                job_file_complaint);
}
