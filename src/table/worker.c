#include "table/worker.h"

#include "table/cross_check.h"
#include "table/sink.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

static bool fill_chunk(void *worker)
{
    table_worker *self = worker;
    table_source *from = &self->input->source;
    if (!from->reader->cut(from, &self->chunk, &self->input->failure))
        return false;
    self->bytes_read = from->stream.source.bytes_read;
    return self->chunk.text.size > 0;
}

static bool is_free_text(const struct plan *plan, key which)
{
    return which == KEY_EXPECT || which == KEY_SHAPE ||
           (which == KEY_TILE && plan->extras->pattern);
}

/* Only a block that has some such text is taken apart to find it. */
static void refuse_text_that_is_not_utf8(table_worker *self)
{
    record_block *records = &self->records;
    const row_layout *layout = self->emitter.delivery->layout;
    if (!self->input->job->writer->needs_utf8 || !layout || utf8_is_valid(records->text))
        return;
    field *values = allocate(layout->kept_count, sizeof *values);
    for (size_t row = 0; row < records->count; row++) {
        records->source->reader->read_row(records, row, layout->kept, layout->kept_count, values);
        for (size_t i = 0; i < layout->kept_count; i++)
            if (!utf8_is_valid(values[i].text))
                REFUSE_ROW(self->rows, row, NO_KEY, "the text %s " NOT_UTF8_COMPLAINT,
                           quoted(values[i].text).text);
    }
    free(values);
}

static void fill_batch(table_worker *self)
{
    record_block *records = &self->records;
    const binding *bound = &self->input->head.binding;
    batch *rows = self->rows;
    batch_clear(rows);
    rows->count = records->count;
    rows->explains = records->explains;
    size_t fault_count;
    const record_fault *faults = records_faults(records, &fault_count);
    for (const record_fault *each = faults; fault_count-- > 0; each++)
        REFUSE_ROW(rows, each->row, NO_KEY, "%.*s", (int)each->message.size,
                   records->fault_text.data + each->message.start);
    refuse_text_that_is_not_utf8(self);
    key_set left = bound->keys;
    for (key each; take_key(&left, &each);)
        records->source->reader->read_column(records, bound->columns[each],
                                             is_free_text(rows->plan, each),
                                             rows->columns[each].fields);
}

/* Returns how much of the text it took. */
static size_t work_on_block(table_worker *self, span text)
{
    record_block *records = &self->records;
    chunk_output *made = self->emitter.made;
    records->explains = row_emitter_needs_messages(&self->emitter);
    records_split(records, text);
    made->counts.blank += records->blank;
    if (records->count > 0) {
        fill_batch(self);
        evaluate_and_cross_check(self->rows, records, &self->input->head.binding,
                                 &self->input->head.names);
        table_head_check_rows(&self->input->head, self->input->job, records, self->rows);
        self->input->sink->take(self);
    }
    if (problem_is_set(&records->failure)) {
        records->failure.line += self->records_line;
        problem_pass_on(&records->failure, &made->failure);
        self->emitter.is_stopped = true;
    }
    self->records_line += records->lines;
    return records->text.size;
}

static void work_on_chunk(void *worker, unsigned slot, pipeline_turn *turn)
{
    table_worker *self = worker;
    const table_input *input = self->input;
    pipeline_note_chunk_size(turn, self->chunk.text.size);
    if (!self->rows)
        self->rows = batch_new(input->source.kernel);
    batch_use_plan(self->rows, &input->plan);
    row_emitter_begin(&self->emitter, slot, turn);
    self->emitter.answering = self->rows;
    self->records.source = &input->source;
    self->records.chunk = &self->chunk;
    self->records_line = 0;
    buffer_string(&self->chunk.text);
    for (span rest = buffer_span(&self->chunk.text); rest.size > 0 && !self->emitter.is_stopped;)
        rest = span_from(rest, work_on_block(self, rest));
    chunk_output *made = self->emitter.made;
    made->lines = self->records_line;
    made->bytes_read = self->bytes_read;
    made->counts.quadkeys = self->rows->quadkeys;
    self->rows->quadkeys =
        (quadkey_summary){.has_leading_zero = made->counts.quadkeys.has_leading_zero};
    row_emitter_end(&self->emitter);
}

static void tidy(void *worker, bool has_ended)
{
    table_worker *self = worker;
    if (self->input->sink->tidy)
        self->input->sink->tidy(self, has_ended && self->input->is_last);
}

const pipeline_steps table_steps = {fill_chunk, work_on_chunk, row_emitter_commit, tidy};

static uint64_t line_of_row(const row_emitter *worker, size_t row, key blamed)
{
    (void)blamed;
    const table_worker *self = (const table_worker *)worker;
    return self->records_line + self->input->source.reader->row_line(&self->records, row);
}

static void add_row_text(const row_emitter *worker, size_t row, buffer *out)
{
    const table_worker *self = (const table_worker *)worker;
    buffer_add(out, self->input->source.reader->row_text(&self->records, row));
}

const row_origin_steps table_origin = {.line_of = line_of_row, .add_text = add_row_text};

void table_count_plain_rows(table_worker *self, size_t first, size_t end)
{
    const batch *rows = self->rows;
    row_counts *counts = &self->emitter.made->counts;
    const size_t good_end = smaller(batch_find_state(rows, first, ROW_OFF_GRID), end);
    /* Sixteen bits for each state that a plain row can be in. */
    static_assert(ROW_MISSING < 4 && BATCH_ROWS <= UINT16_MAX, "the counts must fit a word");
    uint64_t packed = good_end - first;
    for (size_t row = good_end; row < end; row++)
        packed += UINT64_C(1) << 16 * rows->states[row];
    for (row_state state = ROW_OK; state <= ROW_MISSING; state++)
        counts->states[state] += packed >> 16 * state & UINT16_MAX;
}

void table_worker_free(table_worker *self)
{
    row_emitter_free(&self->emitter);
    input_chunk_free(&self->chunk);
    batch_free(self->rows);
}
