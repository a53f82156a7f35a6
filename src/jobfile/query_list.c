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

static void add_slot(query_writer *self, key which, int32_t line)
{
    query_form *form = self->form;
    query_slot *slots = (void *)self->list->slots.data;
    if (which == KEY_ID)
        form->id_slot = form->slot_count;
    if (which == KEY_EXPECT)
        form->expect_slot = form->slot_count;
    form->keys |= KEY_BIT(which);
    slots[form->first_slot + form->slot_count++] = (query_slot){which, line};
}

static void echo_pair(query_echo *self, span name, span value)
{
    self->end = copy_padded(self->end, name);
    *self->end++ = '=';
    query_put_echoed(self, value);
}

void query_add(query_writer *self, key which, span name, span value, int32_t line)
{
    if (which == KEY_OP) {
        self->form->op = query_put_label(self, value);
        self->form->keys |= KEY_BIT(KEY_OP);
        return;
    }
    if (which == NO_KEY) {
        /* A query may have any number of these, and there is room for only one slot a key. */
        echo_pair(&self->echo, name, value);
        self->echo.next_value--;
        return;
    }
    if (which <= KEY_TO)
        echo_pair(&self->echo, name, value);
    else
        *self->echo.next_value++ = query_put_label(self, value);
    add_slot(self, which, line);
}

phrase query_add_box(query_writer *self, span name, span value, int32_t line)
{
    const buffer *echoes = &self->list->echoes;
    span edges[BBOX_EDGES];
    echo_pair(&self->echo, name, value);
    const span echoed = buffer_part(echoes, *--self->echo.next_value);
    if (self->form->keys & BBOX_KEYS)
        return phrase_of(BBOX_BESIDE_EDGES);
    if (!bbox_split(echoed, edges))
        return bbox_complaint(value);
    for (unsigned i = 0; i < BBOX_EDGES; i++) {
        *self->echo.next_value++ =
            (extent){(uint32_t)(edges[i].data - echoes->data), (uint32_t)edges[i].size};
        add_slot(self, KEY_WEST + i, line);
    }
    return (phrase){""};
}

uint32_t query_end(query_writer *self, uint64_t line, key_set empty_keys)
{
    query_form *ended = self->form++;
    const uint32_t number =
        (uint32_t)(ended - (const query_form *)(const void *)self->list->forms.data);
    ended->empty_keys = empty_keys;
    *self->form = (query_form){.first_slot = ended->first_slot + ended->slot_count};
    query_end_like(self, number, line);
    return number;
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
