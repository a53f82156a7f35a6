/* A JSON array, with an object on each line. */
#include "format/json/writer.h"

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    for (size_t row = rows->first; row < rows->end; row++) {
        buffer_add(out, out->size > 0 ? SPAN(",\n") : SPAN("\n"));
        json_add_row(self, rows, row, out);
    }
}

const struct writer json_writer = {
    .name = "json",
    .suffixes = {".json"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .write_rows = write_rows,
    .opening = "[",
    .between = ",",
    .closing = "\n]\n",
};
