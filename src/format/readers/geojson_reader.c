/* GeoJSON as a table's reader. A feature is a row and its properties are the columns. Its geometry
 * is handed on as JSON text, in the last column, which is hidden. */
#include "format/json/features.h"
#include "format/json/framed.h"

static json_outcome parse_feature(record_block *rows, span record)
{
    json_rows *self = rows->splitter;
    const json_outcome outcome = json_members_read(&self->members, record);
    if (outcome.status != JSON_OK)
        return outcome;
    feature_parts parts;
    problem why = {0};
    const span *repeated = NULL;
    const bool is_feature = feature_take_apart(record, &self->members, &parts, &why);
    field *hidden = json_rows_clear_row(rows) + json_table_of(rows)->columns.names.count;
    if (json_table_of(rows)->has_feature_id && parts.id)
        hidden[0] = json_rows_keep_value(rows, parts.id);
    hidden[rows->source->hidden_count - 1] =
        (field){is_feature ? parts.geometry : (span){0}, FIELD_JSON};
    if (parts.properties.size > 0 &&
        json_members_read(&self->properties, parts.properties).status == JSON_OK)
        repeated = json_rows_put_members(rows, &self->properties);
    if (!is_feature)
        FAULT_RECORD(rows, rows->count, "%s", buffer_string(&why.text));
    else if (repeated)
        json_rows_refuse_repeated_key(rows, *repeated);
    problem_free(&why);
    return outcome;
}

static void split(record_block *rows, span text)
{
    json_split_framed(rows, text, parse_feature);
}

const struct reader geojson_reader = {
    .name = "geojson", .cut = json_cut_framed, .split = split, JSON_READER_MEMBERS};
