#include "format/row_block.h"

#include <stdlib.h>

void row_read_fields(const row_block *self, const row_layout *layout, size_t row, field *values)
{
    size_t column = layout->kept_count;
    if (column > 0)
        self->records->reader->read_row(self->records, row_source(self, row), layout->kept, column,
                                        values);
    const bool has_result = row_has_result(self, row);
    for (size_t i = 0; i < layout->printed_count; i++, column++)
        values[column] = has_result ? field_of_result(results_column(self->found, row, i),
                                                      schema_type(&layout->columns, column))
                                    : NULL_FIELD;
    const field *attached = self->attached ? self->attached
                            : has_result   ? self->found->attached[row]
                                           : NULL;
    for (size_t i = 0; i < layout->attached_count; i++, column++)
        values[column] = attached ? attached[i] : NULL_FIELD;
    if (layout->has_status)
        values[column] = (field){status_name(row_status(self, row)), FIELD_TEXT};
}

void row_layout_free(row_layout *self)
{
    schema_free(&self->columns);
    free(self->kept);
}
