#include "check/made_rows.h"

#include "core/bits.h"

span made_rows_take(made_rows *self, char delimiter, csv_record *fields, case_source *origin)
{
    /* Past the limit on columns, what is left counts as another record, and so as a difference. */
    csv_read(self->records, delimiter, fields);
    const span record = {self->records.data, smaller(fields->size + 1, self->records.size)};
    self->records = span_from(self->records, record.size);
    self->count -= self->count > 0;

    *origin = (case_source){0};
    if (self->sources.size == 0)
        return record;
    const source_run *run = &origin->run;
    memcpy(&origin->run, self->sources.data, sizeof *run);
    origin->packed = (span){self->sources.data + sizeof *run, run->packed_size};
    origin->index = run->cases > 1 ? self->taken_from_run : 0;
    if (++self->taken_from_run == run->rows) {
        self->sources = span_from(self->sources, sizeof *run + run->packed_size);
        self->taken_from_run = 0;
    }
    return record;
}
