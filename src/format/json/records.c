#include "format/json/records.h"

json_outcome json_parse_record(record_block *rows, span record)
{
    json_rows *self = rows->splitter;
    const json_members *members = &self->members;
    const json_outcome outcome = json_members_read(&self->members, record);
    const bool is_whole = outcome.status == JSON_OK;
    if (json_table_of(rows)->has_tile_arrays) {
        field *values = json_rows_clear_row(rows);
        if (members->type == JSON_ARRAY_START && members->count == TILE_ARRAY_SIZE)
            for (size_t i = 0; i < TILE_ARRAY_SIZE; i++)
                values[i] = json_rows_keep_value(rows, &members->items[i]);
        else if (is_whole)
            FAULT_RECORD(rows, rows->count, "%s is not [x, y, z], as the first row is; write it so",
                         quoted(record).text);
    } else if (members->type == JSON_OBJECT_START) {
        const span *repeated = json_rows_put_members(rows, members);
        if (repeated && is_whole)
            json_rows_refuse_repeated_key(rows, *repeated);
    } else if (is_whole) {
        FAULT_RECORD(rows, rows->count, "%s is not an object; write a row as {\"key\": value, ...}",
                     quoted(record).text);
    }
    return outcome;
}
