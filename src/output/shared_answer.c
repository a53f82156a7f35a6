/* A worker with a long answer holds up the others, who can only wait for their turn. So it runs a
 * pipeline of its own, whose input is the cursor. One thread at a time takes a chunk of results as
 * numbers, which is quick, and then prints them while the next thread takes more. */
#include "output/shared_answer.h"

#include "io/pipeline.h"
#include "text/memory.h"

#include <stdlib.h>

/* More threads than this would only wait for the cursor or for the output. */
enum { MOST_THREADS = 4, CHUNK_SIZE = 1 << 20, MOST_BLOCKS = 32 };

/* What a cursor fills in of some results. */
typedef struct {
    size_t count;
    geometry_kind geometry;
    cell_columns cells;
    number_column numbers[COUNT_OF(((results *)NULL)->numbers)];
} result_values;

/* `rows` belongs to the thread that is filling, and `to` to the one that is committing. */
typedef struct {
    delivery *to;
    batch *rows;
    const row_block *pattern;
    size_t blocks_per_chunk;
} shared_answer;

typedef struct {
    const shared_answer *answer;
    result_values blocks[MOST_BLOCKS];
    size_t block_count;
    results found;
    row_encoder encoder;
    chunk_output outputs[PIPELINE_SLOTS];
} answer_worker;

static bool take_results(void *worker)
{
    answer_worker *self = worker;
    batch *rows = self->answer->rows;
    results *found = &self->found;
    for (self->block_count = 0; self->block_count < self->answer->blocks_per_chunk;) {
        found->count = 0;
        rows->plan->op->next(rows->cursor, found);
        if (found->count == 0)
            break;
        result_values *kept = &self->blocks[self->block_count++];
        kept->count = found->count;
        kept->geometry = found->geometry;
        kept->cells = found->cells;
        if (rows->plan->op->appends)
            memcpy(kept->numbers, found->numbers, sizeof kept->numbers);
    }
    return self->block_count > 0;
}

static void write_results(void *worker, unsigned slot, pipeline_turn *turn)
{
    (void)turn;
    answer_worker *self = worker;
    const struct plan *plan = self->answer->rows->plan;
    chunk_output *made = &self->outputs[slot];
    row_block block = *self->answer->pattern;
    results *found = block.found = &self->found;
    for (const result_values *kept = self->blocks; kept < self->blocks + self->block_count;
         kept++) {
        found->count = kept->count;
        found->geometry = kept->geometry;
        found->cells = kept->cells;
        if (plan->op->appends)
            memcpy(found->numbers, kept->numbers, sizeof kept->numbers);
        plan_print(plan, self->encoder.kernel, found);
        block.first = 0;
        block.end = found->count;
        self->encoder.writer->write_rows(&self->encoder, &block, &made->output);
        made->counts.written += found->count;
    }
    delivery_pack(self->answer->to, made);
}

static bool commit(void *worker, unsigned slot)
{
    answer_worker *self = worker;
    return delivery_commit(self->answer->to, &self->outputs[slot]);
}

bool answer_can_be_shared(const delivery *to)
{
    return to->options.threads > 1 && to->output && !to->compared_as && !to->plot &&
           to->layout->attached_count == 0;
}

bool answer_share(delivery *to, batch *rows, const row_block *pattern, size_t row_size)
{
    static const pipeline_steps steps = {take_results, write_results, commit, NULL};
    const shared_answer answer = {to, rows, pattern,
                                  smaller(CHUNK_SIZE / (BATCH_ROWS * row_size) + 1, MOST_BLOCKS)};
    const unsigned threads = (unsigned)smaller(to->options.threads, MOST_THREADS);
    answer_worker *workers = allocate(threads, sizeof *workers);
    for (answer_worker *each = workers; each < workers + threads; each++) {
        each->answer = &answer;
        each->encoder = (row_encoder){
            .writer = to->job->writer, .layout = to->layout, .kernel = to->options.kernel};
    }
    pipeline_run(&steps, workers, sizeof *workers, threads);
    for (answer_worker *each = workers; each < workers + threads; each++) {
        for (size_t slot = 0; slot < PIPELINE_SLOTS; slot++)
            chunk_output_free(&each->outputs[slot]);
        row_encoder_free(&each->encoder);
        buffer_free(&each->found.text);
    }
    free(workers);
    return !problem_is_set(to->why);
}
