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

span query_note_text(const query_list *self, const query *of, span name)
{
    span found = {0};
    uint32_t least_rank = UINT32_MAX;
    query_note note;
    for (uint32_t at = of->last_note; at > 0; at = note.previous) {
        const char *text = self->labels.data + at - 1;
        memcpy(&note, text, sizeof note);
        text += sizeof note;
        if (note.rank < least_rank && span_equals_any_case((span){text, note.name_size}, name)) {
            found = (span){text + note.name_size, note.value_size};
            least_rank = note.rank;
        }
    }
    return found;
}

phrase query_add_box(query_writer *self, span name, span value, int32_t line)
{
    span edges[BBOX_EDGES];
    query_add(self, NO_KEY, name, value, line);
    if (self->keys & BBOX_KEYS)
        return phrase_of(BBOX_BESIDE_EDGES);
    if (!bbox_split((span){self->echo_end - 1 - value.size, value.size}, edges))
        return bbox_complaint(value);
    for (unsigned i = 0; i < BBOX_EDGES; i++)
        *self->next_value++ =
            (query_value){{(uint32_t)(edges[i].data - self->echoes), (uint32_t)edges[i].size},
                          line,
                          KEY_WEST + i};
    self->keys |= BBOX_KEYS;
    return (phrase){""};
}

bool is_depth_zero(span text)
{
    qb_offset depth;
    return parse_integer(text, false, &depth) == PARSE_OK && depth.magnitude == 0;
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
    query_end(&writer, line, 0, false);
    query_writer_close(&writer, self);
    buffer_free(&padded);
}

void query_list_set_fault(query_list *self, size_t i, span message, int32_t line)
{
    query *faulty = (query *)(void *)self->queries.data + i;
    const size_t start = self->labels.size;
    if (faulty->fault.size > 0)
        return;
    buffer_add(&self->labels, message);
    faulty->fault = buffer_since(&self->labels, start);
    faulty->fault_line = line;
}

void query_list_add_faulty(query_list *self, span message, uint64_t line)
{
    query_writer writer = query_writer_open(self, 1, 0);
    query_end(&writer, line, 0, false);
    query_writer_close(&writer, self);
    query_list_set_fault(self, query_count(self) - 1, message, 0);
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
