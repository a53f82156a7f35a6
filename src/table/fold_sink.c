/* The sink that gives a table's rows to its operation's fold, and then writes what that makes. */
#include "table/sink.h"

#include "table/layout.h"
#include "text/memory.h"

#include <stdlib.h>

enum { FOLD_CHUNK_SIZE = 128 << 10 };

static void *state_of(const table_input *input, unsigned worker)
{
    return (char *)input->sink_state + worker * input->job->op->fold->size;
}

static bool begin(table_job *tables)
{
    table_input *input = &tables->input;
    input->sink_state = allocate(tables->out->options.threads, input->job->op->fold->size);
    return table_layout_make(&tables->layout, input, false, tables->out->why) &&
           delivery_begin(tables->out, &tables->layout);
}

static void take(table_worker *self)
{
    batch *rows = self->rows;
    for (size_t row = 0; row < rows->count && !self->emitter.is_stopped; row++) {
        const size_t end = batch_find_state(rows, row, ROW_ERROR);
        rows->plan->op->fold->add(state_of(self->input, self->number), rows, row, end);
        table_count_plain_rows(self, row, end);
        row = end;
        if (row < rows->count)
            row_emitter_emit(
                &self->emitter,
                &(evaluated_row){.item = row, .rows = rows, .row = row, .is_unwritten = true});
    }
}

static void drain(table_worker *self)
{
    const fold *steps = self->input->job->op->fold;
    if (steps->seal)
        steps->seal(state_of(self->input, self->number));
}

static bool write_results(table_job *tables, results *found)
{
    const table_input *input = &tables->input;
    row_emitter *emitter = &tables->workers[0].emitter;
    row_emitter_begin(emitter, 0, NULL);
    for (;;) {
        found->count = 0;
        input->job->op->fold->next(state_of(input, 0), found);
        if (found->count > 0) {
            const row_block block = {.end = found->count, .found = found};
            plan_print(&input->plan, input->source.kernel, found);
            row_emitter_note_results(emitter, &input->plan, &block);
            row_emitter_write(emitter, &block);
        }
        if (found->count > 0 &&
            emitter->made->output.size + emitter->made->compared.size < FOLD_CHUNK_SIZE)
            continue;
        row_emitter_end(emitter);
        if (!row_emitter_commit(emitter, 0))
            return false;
        if (found->count == 0)
            return true;
    }
}

static bool finish(table_job *tables)
{
    const table_input *input = &tables->input;
    const fold *steps = input->job->op->fold;
    for (unsigned i = 1; i < tables->out->options.threads; i++)
        steps->merge(state_of(input, 0), state_of(input, i));
    steps->finish(state_of(input, 0));
    results *found = allocate(1, sizeof *found);
    const bool ok = write_results(tables, found);
    buffer_free(&found->text);
    free(found);
    return ok;
}

static void end(table_job *tables)
{
    for (unsigned i = 0; i < tables->out->options.threads; i++)
        tables->input.job->op->fold->end(state_of(&tables->input, i));
    free(tables->input.sink_state);
}

const struct sink fold_sink = {
    .begin = begin, .take = take, .drain = drain, .finish = finish, .end = end};
