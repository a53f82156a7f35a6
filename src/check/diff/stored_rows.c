#include "check/diff/stored_rows.h"

bool stored_rows_open(stored_rows *self, const char *path, const char *name, char delimiter,
                      problem *why)
{
    *self = (stored_rows){.delimiter = delimiter, .line = 1};
    return csv_stream_open(&self->stream, path, name, why);
}

bool stored_rows_allow_commas(stored_rows *self, size_t column_count, problem *why)
{
    if (self->delimiter != '\t' || column_count < 2)
        return true;
    csv_status status;
    if (!csv_stream_peek(&self->stream, 0, ',', &self->fields, &status, why))
        return false;
    if (status == CSV_OK && self->fields.count > 1 &&
        !span_has(buffer_span(&self->fields.text), '\t'))
        self->delimiter = ',';
    return true;
}

stored_status stored_rows_look(stored_rows *self, size_t *ahead, problem *why)
{
    for (;;) {
        csv_status status;
        if (!csv_stream_peek(&self->stream, *ahead, self->delimiter, &self->fields, &status, why))
            return STORED_BROKEN;
        const span text = span_from(csv_stream_ahead(&self->stream), *ahead);
        if (text.size == 0 && self->stream.source.at_end)
            return STORED_END;
        if (status != CSV_OK) {
            if (*ahead == 0)
                csv_complain(text, status, &self->fields,
                             (location){self->stream.source.name, self->line}, why);
            return STORED_BROKEN;
        }
        const bool ends_crlf = *ahead > 0 && text.data[0] == '\n' && text.data[-1] == '\r';
        if (self->fields.size > 0 || !(self->skips_empty_lines || ends_crlf)) {
            *ahead += self->fields.size + 1;
            return STORED_ROW;
        }
        if (*ahead == 0)
            stored_rows_take(self, 1, 0);
        else
            ++*ahead;
    }
}

void stored_rows_take(stored_rows *self, size_t size, uint64_t count)
{
    self->line += span_count_line_ends((span){csv_stream_ahead(&self->stream).data, size});
    self->taken += count;
    csv_stream_take(&self->stream, size);
}

void stored_rows_close(stored_rows *self)
{
    csv_stream_close(&self->stream);
    csv_record_free(&self->fields);
}
