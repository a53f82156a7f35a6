#include "jobfile/query_list.h"

#include "text/memory.h"

/* The form's slot_count if it has no such key. */
static size_t find_slot(const query_list *self, const query_form *form, key which)
{
    size_t slot = 0;
    while (slot < form->slot_count && query_slots(self, form)[slot].key != which)
        slot++;
    return slot;
}

uint64_t query_line(const query_list *self, const query *of, key which)
{
    const query_form *form = query_form_of(self, of);
    const size_t slot = find_slot(self, form, which);
    const int32_t offset =
        slot < form->slot_count ? query_slots(self, form)[slot].line : form->fault_line;
    /* A value from an earlier line came through an alias, which many queries may share. */
    return self->lines_before + of->line + (uint64_t)(offset > 0 ? offset : 0);
}

span query_text(const query_list *self, const query *of, key which)
{
    const query_form *form = query_form_of(self, of);
    if (!has_key(form->keys, which))
        return padded_empty_span();
    return buffer_part(which <= KEY_TO ? &self->echoes : &self->labels,
                       which == KEY_OP ? form->op
                                       : query_values(self, of)[find_slot(self, form, which)]);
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
    const buffer *echoes = &self->list->echoes;
    span edges[BBOX_EDGES];
    query_echo_pair(&self->echo, name, value);
    const span echoed = buffer_part(echoes, *--self->echo.next_value);
    if (self->form->keys & BBOX_KEYS)
        return phrase_of(BBOX_BESIDE_EDGES);
    if (!bbox_split(echoed, edges))
        return bbox_complaint(value);
    for (unsigned i = 0; i < BBOX_EDGES; i++) {
        *self->echo.next_value++ =
            (extent){(uint32_t)(edges[i].data - echoes->data), (uint32_t)edges[i].size};
        query_add_slot(self, KEY_WEST + i, line);
    }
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
    query_end(&writer, line, 0);
    query_writer_close(&writer, self);
    buffer_free(&padded);
}

void query_list_set_fault(query_list *self, size_t i, span message, int32_t line)
{
    query *faulty = (query *)(void *)self->queries.data + i;
    /* It gets a copy of its form, which others may share. */
    query_form own = *query_form_of(self, faulty);
    const size_t start = self->labels.size;
    if (own.fault.size > 0 || message.size == 0)
        return;
    buffer_add(&self->labels, message);
    own.fault = buffer_since(&self->labels, start);
    own.fault_line = line;
    faulty->form = (uint32_t)(self->forms.size / sizeof own);
    *(query_form *)buffer_push(&self->forms, sizeof own) = own;
}

void query_list_add_faulty(query_list *self, span message, uint64_t line)
{
    query_writer writer = query_writer_open(self, 1, 0);
    query_end(&writer, line, 0);
    query_writer_close(&writer, self);
    query_list_set_fault(self, query_count(self) - 1, message, 0);
}

void query_list_keep_first(query_list *self, size_t count)
{
    self->queries.size = count * sizeof(query);
}

#define PARTS_OF(list)                                                                             \
    {                                                                                              \
        &(list)->queries, &(list)->forms, &(list)->slots, &(list)->values, &(list)->echoes,        \
            &(list)->labels                                                                        \
    }

void query_list_pack(const query_list *self, buffer *store)
{
    const buffer *parts[] = PARTS_OF(self);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add(store, (span){(const char *)&parts[i]->size, sizeof(size_t)});
        buffer_add(store, buffer_span(parts[i]));
    }
}

size_t query_list_unpack(query_list *self, const buffer *store, size_t at)
{
    buffer *parts[] = PARTS_OF(self);
    for (size_t i = 0, size; i < COUNT_OF(parts); i++, at += sizeof size + size) {
        memcpy(&size, store->data + at, sizeof size);
        buffer_add(parts[i], (span){store->data + at + sizeof size, size});
    }
    return at;
}

void query_list_clear(query_list *self)
{
    buffer *parts[] = PARTS_OF(self);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i]->size = 0;
    self->lines_before = 0;
}

void query_list_free(query_list *self)
{
    buffer *parts[] = PARTS_OF(self);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_free(parts[i]);
}
