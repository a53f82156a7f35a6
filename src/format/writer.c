#include "format/writer.h"

#include "io/codec.h"
#include "text/memory.h"

#include <stdlib.h>

void row_layout_free(row_layout *self)
{
    schema_free(&self->columns);
    free(self->kept);
}

#define ADDRESS(name) &name##_writer,
const struct writer *const writers[] = {EACH_WRITER(ADDRESS) NULL};

const struct writer *writer_find(span name)
{
    const struct writer *const *each = writers;
    while (*each && !span_is(name, (*each)->name))
        each++;
    return *each;
}

bool path_has_format_suffix(const char *path, const char *suffixes)
{
    const codec *packing = codec_for_name(path);
    const char *end = path + strlen(path), *dot = strrchr(path, '.');
    if (packing && span_is(span_of(dot), packing->suffix)) {
        end = dot;
        dot = memrchr(path, '.', (size_t)(end - path));
    }
    return dot && span_is_among(span_between(dot, end), suffixes);
}

const struct writer *writer_for_path(const char *path)
{
    for (const struct writer *const *each = writers; *each; each++)
        for (size_t i = 0; i < COUNT_OF((*each)->suffixes) && (*each)->suffixes[i]; i++)
            if (path_has_format_suffix(path, (*each)->suffixes[i]))
                return *each;
    return NULL;
}

const field *row_encoder_fields(row_encoder *self, const row_block *rows, size_t row)
{
    const row_layout *layout = self->layout;
    field *values =
        (void *)buffer_reserve(&self->fields, schema_count(&layout->columns) * sizeof *values);
    size_t column = layout->kept_count;
    if (layout->has_groups)
        memcpy(values, rows->found->groups[row], column * sizeof *values);
    else if (column > 0)
        rows->records->reader->read_row(rows->records, row_source(rows, row), layout->kept, column,
                                        values);
    const bool has_result = row_has_result(rows, row);
    for (size_t i = 0; i < layout->printed_count; i++, column++)
        values[column] = has_result ? field_of_result(results_column(rows->found, row, i),
                                                      schema_type(&layout->columns, column))
                                    : NULL_FIELD;
    const field *attached = rows->attached ? rows->attached
                            : has_result   ? rows->found->attached[row]
                                           : NULL;
    for (size_t i = 0; i < layout->attached_count; i++, column++)
        values[column] = attached ? attached[i] : NULL_FIELD;
    if (layout->has_status)
        values[column] = (field){status_name(row_status(rows, row)), FIELD_TEXT};
    return values;
}

void row_encoder_free(row_encoder *self)
{
    csv_record_free(&self->labels);
    buffer_free(&self->fields);
    buffer_free(&self->scratch);
    buffer_free(&self->row_end);
}
