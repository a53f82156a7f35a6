/* What becomes of an evaluated row, whichever way it came in: its expect is tested, its faults are
 * noted, and its results are written and plotted. */
#ifndef OUTPUT_ROW_EMITTER_H
#define OUTPUT_ROW_EMITTER_H

#include "format/held_row.h"
#include "io/pipeline.h"
#include "output/delivery.h"

typedef struct row_emitter row_emitter;

/* What differs between a table and a list. An item is the caller's number for a row. */
typedef struct {
    uint64_t (*line_of)(const row_emitter *self, size_t item, key blamed);
    void (*add_text)(const row_emitter *self, size_t item, buffer *out);
    /* Optional: makes other rows of these, and gives them to row_emitter_write. */
    void (*write)(row_emitter *self, size_t item, const row_block *rows, span message);
} row_origin_steps;

/* The first member of a worker, to whose thread it belongs. */
struct row_emitter {
    delivery *delivery;
    const row_origin_steps *steps;
    chunk_output outputs[PIPELINE_SLOTS];
    chunk_output *made; /* the one that is being filled */
    pipeline_turn *turn;
    row_encoder output_encoder, baseline_encoder;
    /* Whose rows are being written, so that a difference can name its case. */
    const batch *answering; /* or NULL */
    span query_id;
    uint64_t noted; /* messages in this chunk */
    bool is_stopped;
    buffer message;
    held_row held;
};

typedef struct {
    size_t item;
    batch *rows; /* NULL if the query has no plan */
    size_t row;
    record_block *records; /* that the row is of, in a table */
    span fault;            /* why it has no plan */
    const span *expected;  /* or NULL */
    span label;            /* for a plot */
    bool is_unwritten;     /* so only its faults are of interest */
} evaluated_row;

/* These two go round a pipeline's work step. */
void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn);
void row_emitter_end(row_emitter *self);

/* Whether the next rows' messages will be read. */
bool row_emitter_needs_messages(const row_emitter *self);

/* Commits what there is if that is much, so that a huge answer streams. */
void row_emitter_flush_if_full(row_emitter *self);

void row_emitter_emit(row_emitter *self, const evaluated_row *asked);

/* Writes rows for the output and the baseline, and counts them as written. */
void row_emitter_write(row_emitter *self, const row_block *rows);

/* For a caller that writes a row by itself, in place of row_emitter_write. */
void row_emitter_note_source(row_emitter *self, const struct plan *plan);

/* Plots a block's results, and notes whether one is the root, written as an empty field. */
void row_emitter_note_results(row_emitter *self, const struct plan *plan, const row_block *rows);

/* A pipeline's commit step. */
bool row_emitter_commit(void *worker, unsigned slot);

void row_emitter_free(row_emitter *self);

#endif
