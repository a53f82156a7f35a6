/* All that a worker makes of one chunk. It is delivered in input order, so output and messages are
 * the same for any number of threads. */
#ifndef OUTPUT_CHUNK_OUTPUT_H
#define OUTPUT_CHUNK_OUTPUT_H

#include "batch/batch.h"

typedef struct {
    uint64_t read;               /* rows of input, blank ones aside */
    uint64_t states[ROW_STATES]; /* of those that are missing or worse */
    uint64_t titles;             /* lines above a header, which were dropped */
    uint64_t blank;              /* input rows that were dropped */
    uint64_t written;            /* output rows */
    uint64_t expected;           /* rows that were compared with an expect */
    quadkey_summary quadkeys;
    bool has_decimal_comma, has_grouped_whole; /* as a batch has them */
    bool wrote_root;
} row_counts;

/* About a bad row or a mismatch. */
typedef struct {
    uint64_t line; /* from the chunk's start */
    row_state state;
    bool lacks_expect; /* and that is all that it says */
    extent message, row_text;
} row_note;

/* It belongs to its worker until it is handed in, and then to the thread that delivers it. */
typedef struct {
    buffer output;
    buffer compared; /* the same rows for a baseline, if the output is not in a baseline's format */
    buffer sources;  /* of those rows, if the baseline needs them: see check/baseline.h */
    buffer packed;   /* the output, if its file is compressed */
    buffer notes, note_text;
    buffer marks; /* of plot_mark */
    row_counts counts;
    uint64_t lines;      /* in the chunk */
    uint64_t bytes_read; /* from the source, up to the chunk's end */
    problem failure;     /* ends the job after this output; its line is from the chunk's start */
} chunk_output;

void row_counts_add(row_counts *self, const row_counts *more);

void chunk_output_clear(chunk_output *self);
void chunk_output_free(chunk_output *self);

#endif
