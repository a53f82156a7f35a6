#include "job/query_list.h"

void query_add_named(query_list *self, query *to, key which, span value, int32_t line)
{
    buffer padded = {0};
    buffer_add(&padded, value);
    buffer_add(&padded, span_of(key_table[which].name));
    query_add(self, to, which, span_from(buffer_span(&padded), value.size),
              (span){padded.data, value.size}, line);
    buffer_free(&padded);
}

void query_set_fault(query_list *self, query *to, span message, int32_t line)
{
    const size_t start = self->labels.size;
    buffer_add(&self->labels, message);
    to->fault = buffer_since(&self->labels, start);
    to->fault_line = line;
}

void query_list_clear(query_list *self)
{
    self->queries.size = self->values.size = self->echoes.size = self->labels.size = 0;
}

void query_list_free(query_list *self)
{
    buffer_free(&self->queries);
    buffer_free(&self->values);
    buffer_free(&self->echoes);
    buffer_free(&self->labels);
}
