/* JSON Lines: an object a line. */
#include "format/json/writer.h"

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    for (size_t row = rows->first; row < rows->end; row++) {
        json_add_row(self, rows, row, out);
        buffer_add_byte(out, '\n');
    }
}

const struct writer jsonl_writer = {
    .name = "jsonl",
    .suffixes = {".jsonl", ".ndjson"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .write_rows = write_rows,
};
