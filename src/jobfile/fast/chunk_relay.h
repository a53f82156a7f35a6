/* Lends stretches of a job file to workers, which scan them side by side.
 *
 * A chunk is cut where an item seems to start, with no look at what is in it, so cutting is quick.
 * The first chunk starts at a real item. If its scan ends exactly at its cut, so does the second,
 * and so on. Each worker therefore scans its chunk and then confirms it, in the order of the text:
 * it learns how many lines and queries came before, and whether its chunk did start at an item. A
 * chunk that stops short keeps what it read, those after it are emptied, and all their text goes
 * back into the window. No query is answered before its chunk is confirmed, so no output is ever
 * withdrawn. */
#ifndef JOBFILE_FAST_CHUNK_RELAY_H
#define JOBFILE_FAST_CHUNK_RELAY_H

#include "jobfile/fast/item_scanner.h"
#include "jobfile/yaml/yaml_input.h"

#include <pthread.h>
#include <stdatomic.h>

/* It belongs to one worker from when it is lent until it is confirmed. */
typedef struct text_chunk {
    struct text_chunk *next_spare;
    uint64_t number;
    buffer window; /* which it took over, with text before its start and after its cut */
    uint64_t window_offset;
    size_t start;
    item_scan scan; /* from the start, and from line 1 */
    item_scanner scanner;
} text_chunk;

typedef struct {
    /* Owned by the worker that is filling a list */
    yaml_input *input;
    const struct kernel *kernel;
    uint64_t lent;
    bool is_lending; /* the input's line is behind, until chunk_relay_gather */

    /* Owned by the worker whose turn it is to confirm */
    uint64_t line;
    buffer returned; /* the window to go back to */
    uint64_t returned_offset;
    size_t resume_at;
    atomic_bool has_stopped; /* a chunk has stopped short; anyone may read this */

    /* Changed under the lock */
    pthread_mutex_t lock;
    pthread_cond_t one_is_confirmed;
    atomic_uint_fast64_t confirmed;
    text_chunk *spares;
} chunk_relay;

void chunk_relay_init(chunk_relay *self, yaml_input *input, const struct kernel *kernel);
void chunk_relay_free(chunk_relay *self);

/* Gives the list this many bytes from the input's `at`, unscanned. */
void chunk_relay_lend(chunk_relay *self, size_t size, item_layout layout, query_list *list);

/* The text that a chunk's scan counts from. It goes on past the cut, and has a terminator. */
static inline span text_chunk_text(const text_chunk *self)
{
    return span_from(buffer_span(&self->window), self->start);
}

/* Call it once the list's chunk has been scanned. It waits for the chunks before, and returns what
 * a query_feed's `scan` does. */
uint64_t chunk_relay_confirm(chunk_relay *self, query_list *list, uint64_t *numbered);

/* Waits until all that was lent is confirmed, and moves the input's `at` and `line` to the first
 * text that was not taken. Returns whether a chunk stopped short. */
bool chunk_relay_gather(chunk_relay *self);

#endif
