/* What becomes of an evaluated row, whichever way it came in: its expect is tested, its faults are
 * noted, and its results are written and plotted. */
#ifndef OUTPUT_ROW_EMITTER_H
#define OUTPUT_ROW_EMITTER_H

#include "io/pipeline.h"
#include "output/delivery.h"

typedef struct row_emitter row_emitter;

/* What differs between a table and a list. An item is the caller's number for a row, and a result
 * with no data stands for empty columns. */
typedef struct {
    void (*write)(row_emitter *self, size_t item, span result, row_state state, span message);
    /* Optional, and the fast twin of `write` for all the results at hand. It may decline. */
    bool (*write_all)(row_emitter *self, size_t item, results *found);
    uint64_t (*line_of)(const row_emitter *self, size_t item, key blamed);
    void (*add_text)(const row_emitter *self, size_t item, buffer *out);
} row_format;

/* The first member of a worker. */
struct row_emitter {
    delivery *delivery;
    const row_format *format;
    chunk_output outputs[PIPELINE_SLOTS];
    chunk_output *made;
    pipeline_turn *turn;
    unsigned noted; /* messages in this chunk */
    bool is_stopped;
    buffer message;
};

typedef struct {
    size_t item;
    batch *rows; /* NULL if the query has no plan */
    size_t row;
    span fault;           /* why it has none */
    const span *expected; /* or NULL */
    span label;           /* for a plot */
} evaluated_row;

/* Padded. */
static inline span status_name(row_state state)
{
    static const struct {
        char text[32];
        size_t size;
    } names[ROW_STATES] = {
        [ROW_OK] = {"ok", 2},
        [ROW_OFF_GRID] = {"off-grid", 8},
        [ROW_MISSING] = {"missing", 7},
        [ROW_REFUSED] = {"ok", 2},
        [ROW_MISMATCH] = {"mismatch", 8},
        [ROW_ERROR] = {"error", 5},
        [ROW_UNMET] = {"error", 5},
    };
    return (span){names[state].text, names[state].size};
}

void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn);

/* Whether the next rows' messages will be read. */
bool row_emitter_needs_messages(const row_emitter *self);

/* Commits what there is if that is much. */
void row_emitter_flush_if_full(row_emitter *self);

void row_emitter_emit(row_emitter *self, const evaluated_row *asked);

/* A pipeline's commit step. */
bool row_emitter_commit(void *worker, unsigned slot);

void row_emitter_free(row_emitter *self);

#endif
