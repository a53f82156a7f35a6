/* One record of a JSON table: an object, or a tile as [x, y, z]. */
#ifndef FORMAT_READERS_JSON_RECORDS_H
#define FORMAT_READERS_JSON_RECORDS_H

#include "format/json/rows.h"

enum { TILE_ARRAY_SIZE = 3 };

/* By yajl. It is a record_parser, and the twin of json_scan_flat_record. */
json_outcome json_parse_record(record_block *rows, span record);

/* Reads a record that has no escapes, nesting or faults into the row, and returns its end.
 * Otherwise it returns NULL. The text is padded and has a terminator. */
const char *json_scan_flat_record(record_block *rows, const char *text, bool may_span_lines);

#endif
