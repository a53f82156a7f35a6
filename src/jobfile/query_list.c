#include "jobfile/query_list.h"

const query_value *query_find(const query_list *self, const query *of, key which)
{
    const query_value *values = query_values(self, of);
    for (size_t i = 0; i < of->value_count; i++)
        if (values[i].key == which)
            return &values[i];
    return NULL;
}

span query_text(const query_list *self, const query *of, key which)
{
    const query_value *value = query_find(self, of, which);
    return value ? buffer_part(which <= KEY_TO ? &self->echoes : &self->labels, value->text)
                 : padded_empty_span();
}

void query_list_add(query_list *self, const key *keys, const span *values, size_t count,
                    uint64_t line)
{
    buffer padded = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add(&padded, span_of(key_table[keys[i]].name));
        buffer_add(&padded, values[i]);
    }
    query_writer writer = query_writer_open(self, 1, padded.size + 2 * count);
    const char *at = padded.data;
    for (size_t i = 0; i < count; i++) {
        const span name = {at, strlen(key_table[keys[i]].name)};
        query_add(&writer, keys[i], name, (span){at + name.size, values[i].size}, 0);
        at += name.size + values[i].size;
    }
    query_end(&writer, line, false);
    query_writer_close(&writer, self);
    buffer_free(&padded);
}

void query_list_set_fault(query_list *self, span message, int32_t line)
{
    query *last = (query *)(void *)self->queries.data + query_count(self) - 1;
    const size_t start = self->labels.size;
    buffer_add(&self->labels, message);
    last->fault = buffer_since(&self->labels, start);
    last->fault_line = line;
}

void query_list_add_faulty(query_list *self, span message, uint64_t line)
{
    query_writer writer = query_writer_open(self, 1, 0);
    query_end(&writer, line, false);
    query_writer_close(&writer, self);
    query_list_set_fault(self, message, 0);
}

void query_list_add_to_lines(query_list *self, uint64_t lines)
{
    query *queries = (query *)(void *)self->queries.data;
    for (size_t i = 0, count = query_count(self); i < count; i++)
        queries[i].line += lines;
}

void query_list_keep_first(query_list *self, size_t count)
{
    self->queries.size = count * sizeof(query);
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
