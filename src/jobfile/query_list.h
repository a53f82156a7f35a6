/* A chunk of queries, as keys and texts. Job files, flags and the judge formats all fill these.
 *
 * Most values are kept only inside their query's echo, the "key=value key=value" that a report
 * gives as its input, so a query's text is copied once. */
#ifndef JOBFILE_QUERY_LIST_H
#define JOBFILE_QUERY_LIST_H

#include "batch/key.h"
#include "io/source.h"

typedef struct {
    extent text;
    int32_t line; /* from the query's */
    key key;
} query_value;

typedef struct {
    uint64_t line;
    key_set keys;
    key_set empty_keys; /* that it names with no value. They are not among its keys */
    uint32_t first_value;
    uint8_t value_count;
    uint8_t places[KEY_COUNT - KEY_TO]; /* among its values, of to, op, id and expect */
    bool has_only_words;                /* for sure, so that none of its values needs quotes */
    bool has_bad_key;                   /* one that is unknown or repeated */
    extent echo;
    extent fault; /* why it cannot be asked, or empty */
    int32_t fault_line;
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
    buffer queries, values;
    buffer echoes; /* "key=value " for the keys up to `to`, which is a report's input column */
    buffer labels; /* the other values, notes and faults */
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

static inline const query_value *query_values(const query_list *self, const query *of)
{
    return (const query_value *)(const void *)self->values.data + of->first_value;
}

static inline size_t query_list_text_size(const query_list *self)
{
    return self->echoes.size + self->labels.size;
}

static inline bool query_list_is_full(const query_list *self)
{
    return query_count(self) >= 1024 || query_list_text_size(self) >= 256 << 10;
}

/* The value of to, op, id or expect; empty if the query has none. */
static inline span query_label(const query_list *self, const query *of, key which)
{
    if (!has_key(of->keys, which))
        return (span){self->labels.data, 0};
    return buffer_part(which == KEY_TO ? &self->echoes : &self->labels,
                       query_values(self, of)[of->places[which - KEY_TO]].text);
}

/* NULL if the query has no such key. */
const query_value *query_find(const query_list *self, const query *of, key which);

/* The value of any key; empty if the query has none. */
span query_text(const query_list *self, const query *of, key which);

/* The value of a note; with no data if the query has none of that name. */
span query_note_text(const query_list *self, const query *of, span name);

/* Writes queries past a list's end. They join the list only if it is closed. */
typedef struct {
    query *query;
    const query_value *values;
    const char *echoes, *labels;
    query_value *first_value, *next_value;
    char *echo_start, *echo_end, *label_end;
    key_set keys;
} query_writer;

#define WRITER_STEP static inline __attribute__((always_inline))

/* The room is for all the queries' names and values, with two bytes more for each pair. A note has
 * four bytes or more of that, so five times the room also holds the notes' heads. */
WRITER_STEP query_writer query_writer_open(query_list *list, size_t count, size_t room)
{
    query_writer self = {
        .query = (void *)buffer_reserve(&list->queries, (count + 1) * sizeof(query)),
        .first_value =
            (void *)buffer_reserve(&list->values, count * KEY_COUNT * sizeof(query_value)),
        .echo_start = buffer_reserve(&list->echoes, room),
        .label_end = buffer_reserve(&list->labels, 5 * room)};
    self.next_value = self.first_value;
    self.echo_end = self.echo_start;
    self.values = (const void *)list->values.data;
    self.echoes = list->echoes.data;
    self.labels = list->labels.data;
    self.query->last_note = 0;
    return self;
}

/* Adds a key that the query does not have yet; with NO_KEY it is only echoed. The texts are padded.
 */
WRITER_STEP void query_add(query_writer *self, key which, span name, span value, int32_t line)
{
    size_t start;
    if (which <= KEY_TO || which == NO_KEY) {
        char *end = copy_padded(self->echo_end, name);
        *end++ = '=';
        start = (size_t)(end - self->echoes);
        self->echo_end = copy_padded(end, value);
        *self->echo_end++ = ' ';
    } else {
        start = (size_t)(self->label_end - self->labels);
        self->label_end = copy_padded(self->label_end, value);
    }
    if (which == NO_KEY)
        return;
    if (which >= KEY_TO)
        self->query->places[which - KEY_TO] = (uint8_t)(self->next_value - self->first_value);
    self->keys |= KEY_BIT(which);
    *self->next_value++ = (query_value){{(uint32_t)start, (uint32_t)value.size}, line, which};
}

WRITER_STEP void query_add_note(query_writer *self, span name, span value, uint32_t rank)
{
    const query_note note = {self->query->last_note, (uint32_t)name.size, (uint32_t)value.size,
                             rank};
    self->query->last_note = (uint32_t)(self->label_end - self->labels) + 1;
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

WRITER_STEP void query_end(query_writer *self, uint64_t line, key_set empty_keys,
                           bool has_only_words)
{
    query *added = self->query++;
    self->query->last_note = 0;
    const size_t echo_size = (size_t)(self->echo_end - self->echo_start);
    added->line = line;
    added->has_only_words = has_only_words;
    added->has_bad_key = false;
    added->keys = self->keys;
    added->empty_keys = empty_keys;
    added->first_value = (uint32_t)(self->first_value - self->values);
    added->value_count = (uint8_t)(self->next_value - self->first_value);
    added->echo = (extent){(uint32_t)(self->echo_start - self->echoes),
                           (uint32_t)(echo_size - (echo_size > 0))};
    added->fault = (extent){0};
    added->fault_line = 0;
    self->first_value = self->next_value;
    self->echo_start = self->echo_end;
    self->keys = 0;
}

/* After a query's end. */
WRITER_STEP void query_writer_close(const query_writer *self, query_list *list)
{
    buffer_set_end(&list->queries, (const char *)self->query);
    buffer_set_end(&list->values, (const char *)self->first_value);
    buffer_set_end(&list->echoes, self->echo_start);
    buffer_set_end(&list->labels, self->label_end);
}

/* Adds a whole query, with its keys under their own names. Its texts need not be padded. */
void query_list_add(query_list *self, const key *keys, const span *values, size_t count,
                    uint64_t line);

/* Adds a query that has no keys, only the reason why it could not be read. */
void query_list_add_faulty(query_list *self, span message, uint64_t line);

/* For queries whose lines were counted from a chunk's start. */
void query_list_add_to_lines(query_list *self, uint64_t lines);

/* A query keeps its first fault. */
void query_list_set_fault(query_list *self, size_t i, span message, int32_t line);

/* Drops the queries after this many. */
void query_list_keep_first(query_list *self, size_t count);

void query_list_clear(query_list *self);
void query_list_free(query_list *self);

#endif
