/* A chunk of queries, as keys and texts. Job files, sheets, flags and the judge formats fill these.
 *
 * Queries that differ only in their values share a form, so what follows from their keys and their
 * operation is worked out once. Most values are kept only inside their query's echo, the
 * "key=value key=value" that a report gives as its input, so a query's text is copied once. */
#ifndef JOBFILE_QUERY_LIST_H
#define JOBFILE_QUERY_LIST_H

#include "batch/key.h"
#include "io/source.h"

/* What one of a query's values is. */
typedef struct {
    key key;
    int32_t line; /* from the query's */
} query_slot;

typedef struct {
    key_set keys;
    key_set empty_keys; /* that it names with no value. They are not among its keys */
    uint32_t first_slot;
    uint8_t slot_count;           /* one for each key but op */
    uint8_t id_slot, expect_slot; /* if it has those keys */
    bool has_only_words;          /* for sure, so that none of its values needs quotes */
    bool has_bad_key;             /* one that is unknown or repeated */
    extent op;                    /* in the labels */
    extent fault;                 /* why it cannot be asked, or empty */
    int32_t fault_line;
} query_form;

typedef struct {
    uint64_t line; /* after the list's lines_before */
    uint32_t form, first_value;
    extent echo;
    uint32_t last_note; /* where that starts in the labels, plus 1; or 0 if it has none */
} query;

/* A query's description, or one of its x- keys. Its name and value follow it in the labels. */
typedef struct {
    uint32_t previous; /* as a query's last_note */
    uint32_t name_size, value_size;
    uint32_t rank; /* of those with one name the least counts, as `<<` merges them */
} query_note;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer queries, forms, slots;
    buffer values; /* an extent for each slot of each query */
    buffer echoes; /* "key=value " for the keys up to `to`, which is a report's input column */
    buffer labels; /* the other values, notes and faults */
    uint64_t lines_before;
    struct text_chunk *unscanned; /* the feed's text that its queries are yet to be read from */
} query_list;

typedef struct {
    /* One worker at a time. It gives an empty list queries or unscanned text, or neither at the
     * end. False if it sets `why`. */
    bool (*fill)(void *self, query_list *list, problem *why);
    void *self;
    const char *file;     /* NULL for the command line */
    const source *source; /* NULL if it is not read while the job runs */

    /* On any thread, and without fail for each list that has unscanned text: reads its queries.
     * *numbered counts the job's queries. It adds these in their turn, and returns the count before
     * them. While any text is unscanned, `fill` gives no queries. */
    uint64_t (*scan)(void *self, query_list *list, uint64_t *numbered);
} query_feed;

static inline size_t query_count(const query_list *self)
{
    return self->queries.size / sizeof(query);
}

static inline const query *query_at(const query_list *self, size_t i)
{
    return (const query *)(const void *)self->queries.data + i;
}

static inline const query_form *query_form_of(const query_list *self, const query *of)
{
    return (const query_form *)(const void *)self->forms.data + of->form;
}

static inline bool query_has(const query_list *self, const query *of, key which)
{
    return has_key(query_form_of(self, of)->keys, which);
}

static inline const query_slot *query_slots(const query_list *self, const query_form *of)
{
    return (const query_slot *)(const void *)self->slots.data + of->first_slot;
}

static inline const extent *query_values(const query_list *self, const query *of)
{
    return (const extent *)(const void *)self->values.data + of->first_value;
}

enum { FULL_LIST_QUERIES = 1024, FULL_LIST_TEXT = 256 << 10 };

static inline size_t query_list_text_size(const query_list *self)
{
    return self->echoes.size + self->labels.size;
}

static inline bool query_list_is_full(const query_list *self)
{
    return query_count(self) >= FULL_LIST_QUERIES || query_list_text_size(self) >= FULL_LIST_TEXT;
}

/* The value in a form's id_slot or expect_slot. */
static inline span query_label(const query_list *self, const query *of, size_t slot)
{
    return buffer_part(&self->labels, query_values(self, of)[slot]);
}

/* The line of a key's value. For a key that the query lacks, that of its fault or its start. */
uint64_t query_line(const query_list *self, const query *of, key which);

/* The value of any key; empty if the query has none. */
span query_text(const query_list *self, const query *of, key which);

/* The value of a note; with no data if the query has none of that name. */
span query_note_text(const query_list *self, const query *of, span name);

/* The part of a query_writer that most values need, for a loop to keep in registers. */
typedef struct {
    const char *echoes;
    char *end;
    extent *next_value;
} query_echo;

/* Writes queries past a list's end. They join the list only if it is closed. */
typedef struct {
    const query_list *list;
    query *query;     /* the one being written. Its first_value and its echo's start are set */
    query_form *form; /* the next new one */
    query_echo echo;
    char *label_end;
} query_writer;

#define WRITER_STEP static inline __attribute__((always_inline))

WRITER_STEP void query_begin(const query_writer *self)
{
    const extent *values = (const void *)self->list->values.data;
    self->query->first_value = (uint32_t)(self->echo.next_value - values);
    self->query->echo.start = (uint32_t)(self->echo.end - self->echo.echoes);
    self->query->last_note = 0;
}

/* The room is for all the queries' names and values, with two bytes more for each pair. A note has
 * four bytes or more of that, so five times the room also holds the notes' heads. */
WRITER_STEP query_writer query_writer_open(query_list *list, size_t count, size_t room)
{
    query_writer self = {
        .list = list,
        .query = (void *)buffer_reserve(&list->queries, (count + 1) * sizeof(query)),
        .form = (void *)buffer_reserve(&list->forms, (count + 1) * sizeof(query_form)),
        .echo.next_value =
            (void *)buffer_reserve(&list->values, count * KEY_COUNT * sizeof(extent)),
        .echo.end = buffer_reserve(&list->echoes, room),
        .label_end = buffer_reserve(&list->labels, 5 * room)};
    buffer_reserve(&list->slots, count * KEY_COUNT * sizeof(query_slot));
    self.echo.echoes = list->echoes.data;
    query_begin(&self);
    *self.form = (query_form){.first_slot = (uint32_t)(list->slots.size / sizeof(query_slot))};
    return self;
}

/* Adds the value of a form's next slot. The text is padded. */
WRITER_STEP void query_put_echoed(query_echo *self, span value)
{
    *self->next_value++ = (extent){(uint32_t)(self->end - self->echoes), (uint32_t)value.size};
    self->end = copy_padded(self->end, value);
    *self->end++ = ' ';
}

/* Copies a value that is not echoed, and returns where it is. */
WRITER_STEP extent query_put_label(query_writer *self, span value)
{
    const extent place = {(uint32_t)(self->label_end - self->list->labels.data),
                          (uint32_t)value.size};
    self->label_end = copy_padded(self->label_end, value);
    return place;
}

WRITER_STEP void query_add_slot(query_writer *self, key which, int32_t line)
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

WRITER_STEP void query_echo_pair(query_echo *self, span name, span value)
{
    self->end = copy_padded(self->end, name);
    *self->end++ = '=';
    query_put_echoed(self, value);
}

/* Adds a key that the query does not have yet, for a query with a form of its own. NO_KEY is an
 * unknown or repeated one, which is only echoed. The texts are padded. */
WRITER_STEP void query_add(query_writer *self, key which, span name, span value, int32_t line)
{
    if (which == KEY_OP) {
        self->form->op = query_put_label(self, value);
        self->form->keys |= KEY_BIT(KEY_OP);
        return;
    }
    if (which == NO_KEY) {
        /* A query may have any number of these, and there is room for only one slot a key. */
        query_echo_pair(&self->echo, name, value);
        self->echo.next_value--;
        return;
    }
    if (which <= KEY_TO)
        query_echo_pair(&self->echo, name, value);
    else
        *self->echo.next_value++ = query_put_label(self, value);
    query_add_slot(self, which, line);
}

WRITER_STEP void query_add_note(query_writer *self, span name, span value, uint32_t rank)
{
    const query_note note = {self->query->last_note, (uint32_t)name.size, (uint32_t)value.size,
                             rank};
    self->query->last_note = (uint32_t)(self->label_end - self->list->labels.data) + 1;
    memcpy(self->label_end, &note, sizeof note);
    self->label_end = copy_padded(copy_padded(self->label_end + sizeof note, name), value);
}

/* Echoes a bbox and adds its four keys, after all the others. Returns why it cannot, or nothing. */
phrase query_add_box(query_writer *self, span name, span value, int32_t line);

/* The root has no digits, so an empty quadrant or quadkey may be a value in a query that has no
 * other cell. Returns the key of which that is so, or NO_KEY. */
static inline key query_possible_root(key_set keys, key_set empty_keys)
{
    const key_set digits = empty_keys & (KEY_BIT(KEY_QUADRANT) | KEY_BIT(KEY_QUADKEY));
    return digits == 0 || (keys & PLACE_KEYS) != 0 ? NO_KEY : first_key(digits);
}

bool is_depth_zero(span text);

/* Ends a query whose values were put in the slots of one of the list's forms. */
WRITER_STEP void query_end_like(query_writer *self, uint32_t form, uint64_t line)
{
    query *added = self->query++;
    const uint32_t echo_size = (uint32_t)(self->echo.end - self->echo.echoes) - added->echo.start;
    added->line = line;
    added->form = form;
    added->echo.size = echo_size - (echo_size > 0);
    query_begin(self);
}

/* Ends a query with a form of its own, and returns that form's number. */
WRITER_STEP uint32_t query_end(query_writer *self, uint64_t line, key_set empty_keys)
{
    query_form *ended = self->form++;
    const uint32_t number =
        (uint32_t)(ended - (const query_form *)(const void *)self->list->forms.data);
    ended->empty_keys = empty_keys;
    *self->form = (query_form){.first_slot = ended->first_slot + ended->slot_count};
    query_end_like(self, number, line);
    return number;
}

/* Leaves out a query that was begun and not ended. */
WRITER_STEP void query_writer_close(const query_writer *self, query_list *list)
{
    buffer_set_end(&list->queries, (const char *)self->query);
    buffer_set_end(&list->forms, (const char *)self->form);
    list->slots.size = self->form->first_slot * sizeof(query_slot);
    list->values.size = self->query->first_value * sizeof(extent);
    list->echoes.size = self->query->echo.start;
    buffer_set_end(&list->labels, self->label_end);
}

/* Adds a whole query, with its keys under their own names. Its texts need not be padded. */
void query_list_add(query_list *self, const key *keys, const span *values, size_t count,
                    uint64_t line);

/* Adds a query that has no keys, only the reason why it could not be read. */
void query_list_add_faulty(query_list *self, span message, uint64_t line);

/* A query keeps its first fault. */
void query_list_set_fault(query_list *self, size_t i, span message, int32_t line);

/* Drops the queries after this many. */
void query_list_keep_first(query_list *self, size_t count);

/* Packs a list at the end of a store, and takes one from there into an empty list. The second
 * returns where the next one starts. */
void query_list_pack(const query_list *self, buffer *store);
size_t query_list_unpack(query_list *self, const buffer *store, size_t at);

void query_list_clear(query_list *self);
void query_list_free(query_list *self);

#endif
