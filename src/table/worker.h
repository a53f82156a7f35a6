/* One thread's share of a table. read.c turns a chunk's records into batches, and
 * write.c writes them back with their results. */
#ifndef TABLE_WORKER_H
#define TABLE_WORKER_H

#include "output/row_emitter.h"
#include "table/layout.h"

/* One input file. Only the stream and the failure change while workers run, and only in `fill`. */
typedef struct {
    const struct job *job;
    const struct kernel *kernel;
    csv_stream stream;
    problem failure;
    table_head head;
    struct plan plan;
    const table_layout *layout;
    bool has_only_keys; /* so a row's place is all that identifies it */
    bool is_last;       /* of the job's inputs */
} table_input;

typedef struct {
    row_emitter emitter;
    table_input *input;
    buffer chunk;
    size_t trailing_blanks; /* where in the chunk the table's last blank rows start */
    uint64_t bytes_read;

    /* The part of the chunk that is in the batch */
    span window;
    uint64_t window_line;
    csv_index *index;
    size_t window_records;
    bool is_regular; /* every record is a row of the right width, and the next two are not set */
    uint32_t ends[BATCH_ROWS], records[BATCH_ROWS];
    uint32_t starts[MAX_INDEXED], first_fields[BATCH_ROWS];
    span echoes[MAX_INDEXED]; /* each row's kept columns, as they are to be written */
    buffer rewritten;
    csv_record odd_row;
    batch *rows;

    cell_tally tally; /* of a fold */
} table_worker;

extern const pipeline_steps table_steps;
extern const row_format table_format;

static inline span table_row_text(const table_worker *self, size_t row)
{
    const size_t last_field = self->first_fields[row] + self->input->head.column_count - 1;
    const uint32_t end = self->is_regular ? self->index->field_ends[last_field] : self->ends[row];
    return (span){self->window.data + self->starts[row], end - self->starts[row]};
}

/* Answers and writes the evaluated batch. */
void table_answer_batch(table_worker *self);

/* Appends a result's columns, each followed by the output's delimiter. */
void table_add_result(buffer *out, const struct plan *plan, span result, char delimiter);

#endif
