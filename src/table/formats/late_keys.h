/* The keys of a JSON table that its first object does not have.
 *
 * One that the job names is given a column and awaited: if no row has it, it was misspelt. One that
 * the operation would have read makes its row an error. Any other gets one warning if it is lost.
 */
#ifndef TABLE_FORMATS_LATE_KEYS_H
#define TABLE_FORMATS_LATE_KEYS_H

#include "output/delivery.h"

#include <stdatomic.h>

/* A job's. A zeroed one is ready. */
typedef struct {
    /* Fixed before workers start. The columns from `first_awaited` on are awaited. */
    csv_record names;
    size_t first_awaited;
    location where;

    atomic_bool *has_come; /* for each awaited column; any worker may set one */
    csv_record told;       /* belongs to the thread that is committing a chunk */
} late_keys;

/* The late keys that one chunk is the first of its worker's to have. They go with the chunk to its
 * commit, so that each warning names the earliest line, whatever the threads do. */
typedef struct {
    csv_record names;
    buffer lines; /* of uint64_t, from the chunk's start */
} key_sightings;

/* Only the first call counts. */
void late_keys_await(late_keys *self, const csv_record *names, size_t first_awaited,
                     location where);

/* On a worker's thread. `noted` has all that this worker has sighted, and `line` is the block's. */
void late_keys_sight(late_keys *self, const delivery *out, record_block *rows, uint64_t line,
                     csv_record *noted, key_sightings *sightings);

void late_keys_refuse_unread(const struct job *job, record_block *records, batch *rows);

/* Just before their chunk is committed: warns, and clears the sightings. */
void late_keys_tell(late_keys *self, const delivery *out, key_sightings *sightings);

/* After the last row. Fails if an awaited key never came. */
bool late_keys_check(const late_keys *self, problem *why);

void key_sightings_free(key_sightings *self);
void late_keys_free(late_keys *self);

#endif
