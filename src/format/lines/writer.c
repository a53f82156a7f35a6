/* Bare results: a line each, with spaces between their columns and no quotes. */
#include "format/writer.h"

static void add_fields(row_encoder *self, const row_block *rows, size_t row, buffer *out)
{
    const row_layout *layout = self->layout;
    const size_t count = schema_count(&layout->columns);
    /* Where an operation adds nothing, the row itself is its result. */
    const size_t first = layout->printed_count + layout->attached_count > 0 && !layout->has_groups
                             ? layout->kept_count
                             : 0;
    const field *values = row_encoder_fields(self, rows, row);
    if (layout->is_full_report) {
        for (size_t i = 0; i < count; i++)
            if (schema_type(&layout->columns, i) == COLUMN_RESULT)
                buffer_add(out, values[i].text);
        return;
    }
    const size_t start = out->size;
    for (size_t i = first; i < count; i++) {
        buffer_add(out, (span){" ", i > first});
        buffer_add(out, values[i].text);
    }
    /* A result with no text in any column is an empty line, not a row of spaces. */
    if (out->size - start == count - first - 1)
        out->size = start;
}

/* The fast twin of add_fields, for results that were printed as they are to be written. */
static bool add_printed(const row_layout *layout, const row_block *rows, size_t row, buffer *out)
{
    if (layout->attached_count > 0 || layout->has_status || layout->has_groups ||
        !row_has_result(rows, row) || rows->found->separator != ' ')
        return false;
    const span text = results_text(rows->found, row);
    if (layout->printed_count == 0 || text.size < layout->printed_count)
        return false;
    buffer_set_end(out, copy_padded(buffer_reserve(out, text.size), text));
    return true;
}

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    for (size_t row = rows->first; row < rows->end; row++) {
        if (!add_printed(self->layout, rows, row, out))
            add_fields(self, rows, row, out);
        buffer_add_byte(out, '\n');
    }
}

const struct writer lines_writer = {
    .name = "lines",
    .is_bare = true,
    .write_rows = write_rows,
};
