#include "check/made_rows.h"

#include "core/bits.h"

span made_rows_take(made_rows *self, char delimiter, csv_record *fields, case_source *origin)
{
    /* Past the limit on columns, what is left counts as another record, and so as a difference. */
    csv_read(self->records, delimiter, fields);
    const span record = {self->records.data, smaller(fields->size + 1, self->records.size)};
    self->records = span_from(self->records, record.size);
    self->count -= self->count > 0;

    uint64_t head[2] = {0, 0};
    *origin = (case_source){0, SPAN("")};
    if (self->sources.size >= sizeof head) {
        memcpy(head, self->sources.data, sizeof head);
        *origin = (case_source){head[0], {self->sources.data + sizeof head, head[1]}};
        self->sources = span_from(self->sources, sizeof head + head[1]);
    }
    return record;
}
