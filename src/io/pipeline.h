/* Workers take chunks of input one at a time, work on them side by side, and have their results
 * committed in input order by whichever worker finds the oldest one ready. */
#ifndef IO_PIPELINE_H
#define IO_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>

/* How many results a worker may have, so that it can go on while earlier ones wait their turn. */
enum { PIPELINE_SLOTS = 3 };

typedef struct pipeline_turn pipeline_turn;

typedef struct {
    /* One worker at a time. False ends the input. */
    bool (*fill)(void *worker);
    /* Turns the worker's chunk into the result in one of its slots. */
    void (*work)(void *worker, unsigned slot, pipeline_turn *turn);
    /* One at a time, in order, on any thread. False stops the run, and must wake a waiting fill. */
    bool (*commit)(void *worker, unsigned slot);
    /* Optional: slow work that is no part of a result, so no other worker need wait for it. It is
     * on the worker's thread, after each chunk is handed in and once more when the input has ended.
     */
    void (*between_chunks)(void *worker, bool has_ended);
} pipeline_calls;

/* Uses the first worker on the calling thread. The others get threads as chunks arrive, so a small
 * input starts none, and if a thread cannot start the run goes on without it. */
void pipeline_run(const pipeline_calls *calls, void *workers, size_t worker_size, unsigned count);

/* From `work`, before anything slow: tells how many bytes of input the chunk has. The larger the
 * chunks, the fewer workers take them from then on, which bounds the memory of a run. */
void pipeline_note_chunk_size(const pipeline_turn *turn, size_t size);

/* From `work`: waits until the chunk is the oldest and commits what it has so far, which lets a
 * huge result stream. False if the run has stopped. */
bool pipeline_commit_early(pipeline_turn *turn);

#endif
