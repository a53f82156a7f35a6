/* One worker's side of a delivery: it fills a chunk_output with rows, notes and marks. */
#ifndef OUTPUT_ROW_EMITTER_H
#define OUTPUT_ROW_EMITTER_H

#include "io/pipeline.h"
#include "output/delivery.h"

/* The first member of a worker, to whose thread it belongs. */
typedef struct {
    delivery *delivery;
    chunk_output outputs[PIPELINE_SLOTS];
    chunk_output *chunk; /* the one that is being filled */
    pipeline_turn *turn;
    row_encoder output_encoder, baseline_encoder;
    uint64_t noted; /* messages in this chunk */
    bool is_stopped;
} row_emitter;

/* Call these at the start and the end of a pipeline's work step. The second compresses the output,
 * if its file wants that. */
void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn);
void row_emitter_end(row_emitter *self);

/* Whether the next rows' messages will be read. */
bool row_emitter_needs_messages(const row_emitter *self);

/* Commits what there is if that is much, so that a huge answer streams. */
void row_emitter_flush_if_full(row_emitter *self);

bool row_emitter_has_room_to_show(const row_emitter *self);

/* Whether a fault would be shown, be listed in the rejects, or stop the job. */
bool row_emitter_wants_note(const row_emitter *self, row_state state);

/* For a fault that it wants. Give the note its line and state. */
void row_emitter_note(row_emitter *self, row_note note, span message, span row_text);

/* Writes rows for the output and the baseline, and counts them as written. */
void row_emitter_write(row_emitter *self, const row_block *rows);

/* For a baseline that needs sources: tells it the plan of one row that names its own case. */
void row_emitter_note_source(row_emitter *self, const struct plan *plan);

/* Plots a block's results, and notes whether one is the root, written as an empty field. */
void row_emitter_note_results(row_emitter *self, const struct plan *plan, const row_block *rows);

/* A pipeline's commit step. */
bool row_emitter_commit(void *worker, unsigned slot);

void row_emitter_free(row_emitter *self);

#endif
