/* An array of objects as a table's reader. It also reads objects that follow each other on several
 * lines each, as jq prints them. */
#include "format/json/framed.h"
#include "format/json/records.h"

static json_outcome parse_record(record_block *rows, span record)
{
    if (json_scan_flat_record(rows, record.data, true) == record.data + record.size)
        return (json_outcome){JSON_OK, record.size, NULL};
    json_rows_clear_row(rows);
    return json_parse_record(rows, record);
}

static void split(record_block *rows, span text)
{
    json_split_framed(rows, text, parse_record);
}

const struct reader json_reader = {
    .name = "json", .cut = json_cut_framed, .split = split, JSON_READER_MEMBERS};
