#include "output/row_emitter.h"

#include "plot/marks.h"

enum { FULL_SIZE = 1 << 20 };

void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn)
{
    self->chunk = &self->outputs[slot];
    self->turn = turn;
    self->noted = 0;
    if (self->output_encoder.layout)
        return;
    const delivery *to = self->delivery;
    self->output_encoder = (row_encoder){
        .writer = to->job->writer, .layout = to->layout, .kernel = to->options.kernel};
    self->baseline_encoder = self->output_encoder;
    self->baseline_encoder.writer = to->compared_as;
}

void row_emitter_end(row_emitter *self)
{
    const run_file *file = self->delivery->output;
    if (file && file->output.codec)
        output_pack(&file->output, buffer_span(&self->chunk->output), &self->chunk->packed);
}

bool row_emitter_has_room_to_show(const row_emitter *self)
{
    const uint64_t most = delivery_most_row_messages(self->delivery);
    return self->noted < most && self->delivery->shown < most;
}

bool row_emitter_needs_messages(const row_emitter *self)
{
    const struct job *job = self->delivery->job;
    return job->rejects || job->on_error == ON_ERROR_STOP ||
           self->delivery->options.shows_working || row_emitter_has_room_to_show(self);
}

void row_emitter_flush_if_full(row_emitter *self)
{
    const chunk_output *chunk = self->chunk;
    if (self->is_stopped || chunk->output.size + chunk->compared.size + chunk->sources.size +
                                    chunk->note_text.size + chunk->marks.size <
                                FULL_SIZE)
        return;
    row_emitter_end(self);
    self->is_stopped = !pipeline_commit_early(self->turn);
}

void row_emitter_note_source(row_emitter *self, const struct plan *plan)
{
    const source_run run = {.digit_words = plan_digit_words(plan), .rows = 1};
    memcpy(buffer_push(&self->chunk->sources, sizeof run), &run, sizeof run);
}

void row_emitter_write(row_emitter *self, const row_block *rows)
{
    const delivery *to = self->delivery;
    self->chunk->counts.written += rows->end - rows->first;
    if (to->output)
        to->job->writer->write_rows(&self->output_encoder, rows, &self->chunk->output);
    if (delivery_compares_apart(to))
        to->compared_as->write_rows(&self->baseline_encoder, rows, &self->chunk->compared);
}

void row_emitter_note_results(row_emitter *self, const struct plan *plan, const row_block *rows)
{
    for (size_t i = rows->first; self->delivery->plot && i < rows->end; i++)
        if (row_evaluated(rows, i) == ROW_OK)
            marks_add_result(&self->chunk->marks, plan, rows->found, i);
    if (!plan->hides_root || !self->delivery->job->inputs ||
        self->delivery->job->kind == JOB_REPORT || self->chunk->counts.wrote_root)
        return;
    const uint8_t *depths = rows->found->cells.depth, *end = depths + rows->end;
    for (const uint8_t *at = depths + rows->first; (at = memchr(at, 0, (size_t)(end - at))); at++)
        self->chunk->counts.wrote_root |= row_evaluated(rows, (size_t)(at - depths)) == ROW_OK;
}

static bool will_show(const row_emitter *self, row_state state)
{
    return row_emitter_has_room_to_show(self) && delivery_shows(self->delivery, state);
}

bool row_emitter_wants_note(const row_emitter *self, row_state state)
{
    const struct job *job = self->delivery->job;
    return will_show(self, state) ||
           (state >= ROW_ERROR && (job->on_error == ON_ERROR_STOP || job->rejects));
}

void row_emitter_note(row_emitter *self, row_note note, span message, span row_text)
{
    const struct job *job = self->delivery->job;
    buffer *text = &self->chunk->note_text;
    if (note.state >= ROW_ERROR && job->on_error == ON_ERROR_STOP) {
        problem_set(&self->chunk->failure, (location){NULL, note.line}, "%.*s", (int)message.size,
                    message.data);
        self->is_stopped = true;
        return;
    }
    size_t start = text->size;
    buffer_add(text, message);
    note.message = buffer_since(text, start);
    start = text->size;
    if (job->rejects)
        buffer_add(text, row_text);
    note.row_text = buffer_since(text, start);
    *(row_note *)buffer_push(&self->chunk->notes, sizeof note) = note;
    self->noted += will_show(self, note.state);
}

bool row_emitter_commit(void *worker, unsigned slot)
{
    row_emitter *self = worker;
    return delivery_commit(self->delivery, &self->outputs[slot]);
}

void row_emitter_free(row_emitter *self)
{
    for (size_t slot = 0; slot < PIPELINE_SLOTS; slot++)
        chunk_output_free(&self->outputs[slot]);
    row_encoder_free(&self->output_encoder);
    row_encoder_free(&self->baseline_encoder);
}
