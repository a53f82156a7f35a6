#include "jobfile/list_reader.h"

#include "text/memory.h"

#include <stdlib.h>

/* It belongs to `cut`; but while any text is unscanned, `numbered` belongs to the feed's `scan`. */
typedef struct {
    const query_feed *feed;
    const struct job *job;
    uint64_t numbered;
} list_cutter;

typedef struct {
    query_list list;
    uint64_t numbered;
} list_chunk;

/* A flag's list has commas between its items, but those inside a polygon's brackets are its own. */
static span join_with_spaces(span list, buffer *joined)
{
    int depth = 0;
    for (size_t i = 0; i < list.size; i++) {
        const char byte = list.data[i];
        depth += (byte == '(') - (byte == ')');
        buffer_add_byte(joined, (char)(byte == ',' && depth == 0 ? ' ' : byte));
    }
    return buffer_span(joined);
}

static void add_single_query(const struct job *job, query_list *list)
{
    key keys[KEY_COUNT];
    span values[KEY_COUNT];
    size_t count = 0;
    buffer expected = {0};
    for (key_set left = job->query_keys & ~job->steps->values.given; take_key(&left, &keys[count]);
         count++) {
        values[count] = setting_text(job->settings[keys[count]]);
        if (keys[count] == KEY_EXPECT)
            values[count] = join_with_spaces(values[count], &expected);
    }
    query_list_add(list, keys, values, count, 0);
    buffer_free(&expected);
}

static void free_chunk(void *own)
{
    query_list_free(&((list_chunk *)own)->list);
    free(own);
}

/* The queries before a fault in the input are still answered. */
static bool cut(table_source *from, input_chunk *chunk, problem *why)
{
    list_cutter *self = from->cutter;
    if (!chunk->own)
        chunk->own = allocate(1, sizeof(list_chunk));
    chunk->free_own = free_chunk;
    list_chunk *own = chunk->own;
    query_list_clear(&own->list);
    if (self->feed)
        self->feed->fill(self->feed->self, &own->list, why);
    else if (self->numbered == 0)
        add_single_query(self->job, &own->list);
    if (!own->list.unscanned) {
        own->numbered = self->numbered;
        self->numbered += query_count(&own->list);
    }
    chunk->has_own_rows = own->list.unscanned || query_count(&own->list) > 0;
    return true;
}

static void close_list(table_source *from)
{
    free(from->cutter);
}

static bool take_own_rows(record_block *rows)
{
    list_cutter *cutter = rows->source->cutter;
    list_chunk *own = rows->chunk->own;
    query_block *self = rows->splitter;
    if (own->list.unscanned)
        own->numbered = cutter->feed->scan(cutter->feed->self, &own->list, &cutter->numbered);
    self->list = &own->list;
    self->first = rows->taken;
    self->numbered = own->numbered;
    rows->count = smaller(query_count(&own->list) - rows->taken, BATCH_ROWS);
    rows->taken += rows->count;
    return rows->count > 0;
}

static const query *query_of(const record_block *rows, size_t row)
{
    return query_at(list_block(rows)->list, list_block(rows)->first + row);
}

static void read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)is_free_text;
    for (size_t row = 0; row < rows->count; row++)
        values[row] = query_text(list_block(rows)->list, query_of(rows, row), (key)column);
}

static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (field){query_text(list_block(rows)->list, query_of(rows, row), columns[i]),
                            FIELD_TEXT};
}

static span row_text(const record_block *rows, size_t row)
{
    query_block *self = rows->splitter;
    const query *asked = query_of(rows, row);
    buffer *out = &self->row_text;
    out->size = 0;
    for (key each = KEY_OP; each <= KEY_EXPECT; each++) {
        if (query_has(self->list, asked, each)) {
            buffer_printf(out, "%s=", key_table[each].name);
            buffer_add(out, query_text(self->list, asked, each));
            buffer_add_byte(out, ' ');
        }
    }
    buffer_add(out, buffer_part(&self->list->echoes, asked->echo));
    out->size -= asked->echo.size == 0 && out->size > 0;
    return buffer_span(out);
}

static uint64_t value_line(const record_block *rows, size_t row, size_t column)
{
    return query_line(list_block(rows)->list, query_of(rows, row), (key)column);
}

static uint64_t row_line(const record_block *rows, size_t row)
{
    return value_line(rows, row, NO_KEY);
}

static void free_splitter(void *splitter)
{
    buffer_free(&((query_block *)splitter)->row_text);
}

static const struct reader list_reader = {
    .name = "queries",
    .cut = cut,
    .close = close_list,
    .splitter_size = sizeof(query_block),
    .free_splitter = free_splitter,
    .take_own_rows = take_own_rows,
    .read_column = read_column,
    .read_row = read_row,
    .row_text = row_text,
    .row_line = row_line,
    .value_line = value_line,
};

void list_open(table_source *self, const query_feed *feed, const struct job *job)
{
    list_cutter *cutter = allocate(1, sizeof *cutter);
    *cutter = (list_cutter){.feed = feed, .job = job};
    *self = (table_source){.reader = &list_reader, .cutter = cutter};
}
