/* What becomes of an evaluated row, whichever way it came in: its expect is tested, its faults are
 * noted, and its results are written and plotted. */
#ifndef OUTPUT_ROW_EMITTER_H
#define OUTPUT_ROW_EMITTER_H

#include "io/pipeline.h"
#include "output/delivery.h"

typedef struct answerer answerer;

/* What differs between a table and a list. An item is the caller's number for a row, and a result
 * with no data stands for empty columns. */
typedef struct {
    void (*write)(answerer *self, size_t item, span result, row_state state, span message);
    /* Optional, and the fast twin of `write` for all the results at hand. It may decline. */
    bool (*write_all)(answerer *self, size_t item, results *found);
    uint64_t (*line_of)(const answerer *self, size_t item, key blamed);
    void (*add_text)(const answerer *self, size_t item, buffer *out);
} row_format;

/* The first member of a worker. */
struct answerer {
    delivery *delivery;
    const row_format *format;
    parcel parcels[PIPELINE_SLOTS];
    parcel *parcel;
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
} question;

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

void answerer_begin(answerer *self, unsigned slot, pipeline_turn *turn);

/* Whether the next rows' messages will be read. */
bool answerer_needs_messages(const answerer *self);

/* Commits what there is if that is much. */
void answerer_spill(answerer *self);

void answer(answerer *self, const question *asked);

/* A pipeline's commit step. */
bool answerer_commit(void *worker, unsigned slot);

void answerer_free(answerer *self);

#endif
