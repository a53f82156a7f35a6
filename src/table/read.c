#include "table/worker.h"

#include "query/evaluate.h"
#include "text/memory.h"

static bool fill_chunk(void *worker)
{
    table_worker *self = worker;
    table_input *input = self->input;
    const char delimiter = input->head.delimiter;
    if (!csv_stream_next_chunk(&input->stream, delimiter, input->has_only_keys, &self->chunk,
                               &input->failure))
        return false;
    const source *from = &input->stream.source;
    self->bytes_read = from->bytes_read;
    self->trailing_blanks =
        from->at_end ? csv_size_before_blanks(buffer_span(&self->chunk), delimiter) : SIZE_MAX;
    return self->chunk.size > 0;
}

/* The text starts with a record that cannot be read. */
static void stop_at_record(table_worker *self, span text, uint64_t line)
{
    const csv_status status = csv_read(text, self->input->head.delimiter, &self->odd_row);
    csv_complain(text, status, &self->odd_row, (location){NULL, line},
                 &self->emitter.made->failure);
    self->emitter.is_stopped = true;
}

/* The row with its line end, by the plain reader. */
static csv_status read_odd_row(table_worker *self, size_t row)
{
    const span text = table_row_text(self, row);
    return csv_read((span){text.data, text.size + 1}, self->input->head.delimiter, &self->odd_row);
}

static bool is_dropped(table_worker *self, size_t row, size_t fields)
{
    const table_input *input = self->input;
    const span text = table_row_text(self, row);
    if (csv_size_before_blanks(text, input->head.delimiter) > 0 ||
        read_odd_row(self, row) != CSV_OK || !csv_is_blank(&self->odd_row))
        return false;
    const bool holds_a_place = input->has_only_keys && fields >= input->head.column_count &&
                               (size_t)(text.data - self->chunk.data) < self->trailing_blanks;
    self->emitter.made->counts.blank += !holds_a_place;
    return !holds_a_place;
}

/* Extra fields at the end are no fault if they are empty. */
static void check_width(table_worker *self, size_t row, size_t fields)
{
    const size_t columns = self->input->head.column_count;
    const uint32_t *field_ends = self->index->field_ends + self->first_fields[row];
    if (fields > columns) {
        bool is_empty = field_ends[fields - 1] - field_ends[columns - 1] == fields - columns;
        if (!is_empty && read_odd_row(self, row) == CSV_OK) {
            is_empty = true;
            for (size_t i = columns; i < fields; i++)
                is_empty = is_empty && span_trim(csv_field(&self->odd_row, i)).size == 0;
        }
        if (is_empty)
            return;
    }
    REFUSE_ROW(self->rows, row, NO_KEY, "the row %s has %s, not %zu; %s",
               quoted(table_row_text(self, row)).text, counted(fields, "field").text, columns,
               fields > columns ? "put quotes around a field that holds the delimiter"
                                : "add the fields that it lacks");
}

/* What follows the text is never an LF. */
static inline uint32_t start_after(const char *text, uint32_t end)
{
    return end + 1 + ((text[end] == '\r') & (text[end + 1] == '\n'));
}

/* The fast twin of list_any_rows, for when every record is a row with the header's width: there
 * are as many line ends as rows, and one at each multiple of the width. */
static inline __attribute__((always_inline)) bool list_regular_rows(table_worker *self,
                                                                    bool has_returns)
{
    const csv_index *index = self->index;
    const char *text = self->window.data;
    const char delimiter = self->input->head.delimiter;
    const size_t columns = self->input->head.column_count, records = index->records;
    if (records * columns > index->fields)
        return false;
    const uint32_t *last_end = index->field_ends + columns - 1;
    const uint8_t least_data = (uint8_t)larger((uint8_t)delimiter, '"');
    size_t start = 0;
    for (size_t row = 0; row < records; row++, last_end += columns) {
        const uint32_t end = *last_end;
        const span record = {text + start, end - start};
        if (__builtin_expect(text[end] == delimiter, 0))
            return false;
        if (__builtin_expect((uint8_t)text[start] <= least_data, 0) &&
            csv_size_before_blanks(record, delimiter) == 0)
            return false;
        self->starts[row] = (uint32_t)start;
        self->echoes[row] = record;
        start = has_returns ? start_after(text, end) : (size_t)end + 1;
    }
    for (uint32_t row = 0; row < BATCH_ROWS && !self->is_regular; row++)
        self->first_fields[row] = row * (uint32_t)columns;
    self->rows->count = self->window_records = smaller(records, BATCH_ROWS);
    self->window.size = records > BATCH_ROWS ? self->starts[BATCH_ROWS] : start;
    return true;
}

static void list_any_rows(table_worker *self)
{
    const csv_index *index = self->index;
    const char *text = self->window.data;
    const char delimiter = self->input->head.delimiter;
    const size_t columns = self->input->head.column_count;
    const size_t records = smaller(index->records, BATCH_ROWS);
    size_t row = 0;
    uint32_t start = 0, field = 0, record = 0;
    for (; record < records; record++, field++) {
        const uint32_t first_field = field;
        while (text[index->field_ends[field]] == delimiter)
            field++;
        const size_t fields = field - first_field + 1;
        const uint32_t end = index->field_ends[field];
        if (fields > MAX_COLUMNS)
            break;
        self->starts[row] = start;
        self->ends[row] = end;
        self->first_fields[row] = first_field;
        self->records[row] = record;
        self->echoes[row] = (span){
            text + start, index->field_ends[first_field + smaller(fields, columns) - 1] - start};
        if (!is_dropped(self, row, fields)) {
            if (fields != columns)
                check_width(self, row, fields);
            row++;
        }
        start = start_after(text, end);
    }
    self->rows->count = row;
    self->window_records = record;
    self->window.size = start;
}

/* Cuts the window down to the indexed records, and gives each row its own text as its echo. */
static __attribute__((noinline)) void list_rows(table_worker *self)
{
    self->is_regular =
        self->index->has_returns ? list_regular_rows(self, true) : list_regular_rows(self, false);
    if (!self->is_regular)
        list_any_rows(self);
}

static csv_selection select_rows(const table_worker *self, size_t first, size_t end)
{
    const table_input *input = self->input;
    return (csv_selection){.text = self->window.data,
                           .field_ends = self->index->field_ends,
                           .starts = self->starts + first,
                           .first_fields = self->first_fields + first,
                           .records = end - first,
                           .columns = input->layout->kept,
                           .column_count = input->layout->kept_count,
                           .delimiter = input->job->output_delimiter};
}

/* A doubled quote is left as it is, since no valid value has one. */
static __attribute__((noinline)) void gather_fields(table_worker *self, size_t first, size_t end)
{
    const binding *bound = &self->input->head.binding;
    const csv_selection rows = select_rows(self, first, end);
    const size_t width = self->input->head.column_count;
    key_set left = bound->keys;
    for (key each; take_key(&left, &each);) {
        span *fields = self->rows->columns[each].fields + first;
        const size_t column = bound->columns[each];
        const bool is_strided = self->is_regular && (column > 0 || !self->index->has_returns);
        /* The first field of all has no offset before it. */
        const size_t singly = is_strided ? smaller(rows.records, 1) : rows.records;
        for (size_t i = 0; i < singly; i++)
            fields[i] = csv_field_at(&rows, i, column);
        if (is_strided)
            self->input->kernel->slice_fields(rows.text, rows.field_ends + width + column, width,
                                              rows.records - singly, fields + singly);
        for (size_t i = 0; self->index->has_quotes && i < rows.records; i++) {
            const size_t is_quoted = fields[i].data[0] == '"';
            fields[i] = (span){fields[i].data + is_quoted, fields[i].size - 2 * is_quoted};
        }
    }
}

/* The plain twin of the kernel's rewrite. It pads a short row, and joins a long one's surplus into
 * its last column. */
static void echo_odd_row(table_worker *self, size_t row, bool is_ragged)
{
    const table_input *input = self->input;
    const size_t last = input->head.column_count - 1, start = self->rewritten.size;
    buffer joined = {0};
    read_odd_row(self, row);
    for (size_t i = last; is_ragged && i < self->odd_row.count; i++) {
        buffer_add(&joined, (span){&input->head.delimiter, i > last});
        buffer_add(&joined, csv_field(&self->odd_row, i));
    }
    for (size_t i = 0; i < input->layout->kept_count; i++) {
        const size_t column = input->layout->kept[i];
        csv_add_field(&self->rewritten,
                      is_ragged && column == last ? buffer_span(&joined)
                                                  : csv_field(&self->odd_row, column),
                      input->job->output_delimiter, input->job->escape_formulas);
    }
    buffer_free(&joined);
    const size_t size = self->rewritten.size - start;
    self->echoes[row] = (span){self->rewritten.data + start, size - (size > 0)};
}

static void echo_rows(table_worker *self, size_t first, size_t end)
{
    const table_input *input = self->input;
    const csv_selection rows = select_rows(self, first, end);
    if (rows.column_count == 0) {
        for (size_t row = first; row < end; row++)
            self->echoes[row] = (span){rows.text, 0};
    } else if (input->job->escape_formulas) {
        for (size_t row = first; row < end; row++)
            echo_odd_row(self, row, false);
    } else if (!input->layout->keeps_all || self->index->has_quotes ||
               rows.delimiter != input->head.delimiter) {
        char *to = self->rewritten.data + self->rewritten.size;
        buffer_set_end(&self->rewritten,
                       input->kernel->rewrite_records(&rows, to, self->echoes + first));
    }
}

static void fill_batch(table_worker *self)
{
    batch *rows = self->rows;
    /* Echoes point into this buffer, so it must not move. A field at most doubles, and gains
     * quotes, an apostrophe and a delimiter. */
    self->rewritten.size = 0;
    buffer_reserve(&self->rewritten,
                   2 * self->window.size + 4 * rows->count * self->input->layout->kept_count);
    for (size_t row = 0, ragged; row < rows->count; row = ragged + 1) {
        ragged = batch_find_state(rows, row, ROW_ERROR);
        gather_fields(self, row, ragged);
        echo_rows(self, row, ragged);
        if (ragged == rows->count)
            break;
        key_set left = self->input->head.binding.keys;
        for (key each; take_key(&left, &each);)
            rows->columns[each].fields[ragged] = (span){self->window.data, 0};
        echo_odd_row(self, ragged, true);
    }
}

static void work_on_chunk(void *worker, unsigned slot, pipeline_turn *turn)
{
    table_worker *self = worker;
    const table_input *input = self->input;
    if (!self->rows) {
        self->rows = batch_new(input->kernel);
        self->index = reallocate(NULL, 1, sizeof *self->index);
    }
    batch_use_plan(self->rows, &input->plan);
    row_emitter_begin(&self->emitter, slot, turn);
    self->window_line = 0;
    self->is_regular = false;
    buffer_string(&self->chunk);
    for (span rest = buffer_span(&self->chunk); rest.size > 0 && !self->emitter.is_stopped;) {
        input->kernel->index_records(rest, input->head.delimiter, self->index);
        batch_clear(self->rows);
        self->rows->explains = row_emitter_needs_messages(&self->emitter);
        self->window = rest;
        list_rows(self);
        if (self->window.size == 0) {
            stop_at_record(self, rest, self->window_line);
            break;
        }
        fill_batch(self);
        batch_evaluate(self->rows);
        table_answer_batch(self);
        self->window_line += self->index->has_quoted_line_ends ? span_count_line_ends(self->window)
                                                               : self->window_records;
        rest = span_from(rest, self->window.size);
    }
    chunk_output *made = self->emitter.made;
    made->lines = self->window_line;
    made->bytes_read = self->bytes_read;
    made->counts.survey = self->rows->survey;
}

static void sort_tally(void *worker)
{
    table_worker *self = worker;
    if (self->input->is_last)
        tally_sort(&self->tally);
}

const pipeline_steps table_steps = {fill_chunk, work_on_chunk, row_emitter_commit, sort_tally};
