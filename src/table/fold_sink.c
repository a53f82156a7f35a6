/* The sink that gives a table's rows to its operation's fold, and then writes what that makes. */
#include "table/sink.h"

#include "table/layout.h"
#include "table/measures.h"
#include "text/memory.h"

#include <stdlib.h>

/* Each of the arrays has an item for each worker, which only that worker changes. */
typedef struct {
    const fold *steps;
    void *state;
    location where; /* the first table */
    measure_reader *readers;
    char *pieces;
} folding;

static void *piece_of(const folding *self, unsigned worker)
{
    return self->pieces + worker * self->steps->piece_size;
}

static bool begin(table_job *tables)
{
    table_input *input = &tables->input;
    delivery *out = tables->out;
    const unsigned threads = out->options.threads;
    folding *self = input->sink_state = allocate(1, sizeof *self);
    self->steps = input->job->op->fold;
    self->where = (location){input->head.where.file, 0};
    self->readers = allocate(threads, sizeof *self->readers);
    self->pieces = allocate(threads, self->steps->piece_size);
    if (!measures_bind(input, out->why))
        return false;
    problem wrong = {0};
    self->state = self->steps->begin(&input->plan, threads, &wrong);
    if (!self->state)
        problem_set(out->why, input->job->where, "%s", buffer_string(&wrong.text));
    problem_free(&wrong);
    return self->state && table_layout_make(&tables->layout, input, false, out->why) &&
           delivery_begin(out, &tables->layout);
}

static void take(table_worker *worker)
{
    const folding *self = worker->input->sink_state;
    measure_reader *reader = &self->readers[worker->number];
    batch *rows = worker->rows;
    measures_read(reader, worker);
    for (size_t row = 0; row < rows->count && !worker->emitter.is_stopped; row++) {
        const size_t end = batch_find_state(rows, row, ROW_OFF_GRID);
        if (end > row)
            self->steps->add(self->state, worker->number,
                             &(fold_rows){rows, reader->columns, row, end});
        worker->emitter.made->counts.states[ROW_OK] += end - row;
        row = end;
        if (row < rows->count)
            row_emitter_emit(
                &worker->emitter,
                &(evaluated_row){.item = row, .rows = rows, .row = row, .is_unwritten = true});
    }
}

static void tidy(table_worker *worker, bool is_done)
{
    const folding *self = worker->input->sink_state;
    self->steps->tidy(self->state, worker->number, is_done);
}

static bool cut_piece(void *each)
{
    const table_worker *worker = each;
    const folding *self = worker->input->sink_state;
    return self->steps->cut(self->state, piece_of(self, worker->number));
}

static void plot_cells(const folding *self, table_worker *worker)
{
    results *found = &worker->rows->results;
    row_emitter *emitter = &worker->emitter;
    found->geometry = GEOMETRY_CELL;
    qb_cell cell;
    for (size_t i = 0; emitter->delivery->plot && self->steps->plotted_cell(self->state, i, &cell);
         i++) {
        cell_put(&found->cells, 0, cell);
        row_emitter_note_results(emitter, &worker->input->plan,
                                 &(row_block){.end = 1, .found = found});
        row_emitter_flush_if_full(emitter);
    }
}

static void write_piece(void *each, unsigned slot, pipeline_turn *turn)
{
    table_worker *worker = each;
    const table_input *input = worker->input;
    const folding *self = input->sink_state;
    row_emitter *emitter = &worker->emitter;
    if (!worker->rows)
        worker->rows = batch_new(input->source.kernel);
    results *found = &worker->rows->results;
    row_emitter_begin(emitter, slot, turn);
    while (!emitter->is_stopped) {
        found->count = 0;
        self->steps->next(piece_of(self, worker->number), found);
        if (found->count == 0)
            break;
        const row_block block = {.end = found->count, .found = found};
        plan_print(&input->plan, input->source.kernel, found);
        row_emitter_write(emitter, &block);
        if (self->steps->plotted_cell)
            plot_cells(self, worker);
        else
            row_emitter_note_results(emitter, &input->plan, &block);
        row_emitter_flush_if_full(emitter);
    }
    row_emitter_end(emitter);
}

static bool finish(table_job *tables)
{
    static const pipeline_steps writing = {cut_piece, write_piece, row_emitter_commit, NULL};
    const folding *self = tables->input.sink_state;
    const delivery *out = tables->out;
    if (!measures_check_marks(&tables->input, self->readers, out->options.threads, self->where,
                              out->why))
        return false;
    problem wrong = {0};
    if (self->steps->finish(self->state, &wrong))
        pipeline_run(&writing, tables->workers, sizeof *tables->workers, out->options.threads);
    else
        problem_set(out->why, self->where, "%s", buffer_string(&wrong.text));
    problem_free(&wrong);
    return !problem_is_set(out->why);
}

static void end(table_job *tables)
{
    folding *self = tables->input.sink_state;
    for (unsigned i = 0; i < tables->out->options.threads; i++) {
        measure_reader_free(&self->readers[i]);
        if (self->steps->end_piece)
            self->steps->end_piece(piece_of(self, i));
    }
    if (self->state)
        self->steps->end(self->state);
    free(self->readers);
    free(self->pieces);
    free(self);
}

const struct sink fold_sink = {
    .begin = begin, .take = take, .tidy = tidy, .finish = finish, .end = end};
