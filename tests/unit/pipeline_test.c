/* The ordered worker pipeline. */
#include "io/pipeline.h"
#include "support/check.h"
#include "support/random.h"

#include <sched.h>

enum { CHUNKS = 2000, PIECES = 3, MOST_WORKERS = 8 };

typedef struct {
    unsigned filled, committed, stop_at;
    bool is_in_order;
    size_t chunk_size;
} ledger;

typedef struct {
    ledger *shared;
    unsigned chunk;
    unsigned late_chunks; /* taken when a size must have been noted */
    struct {
        unsigned first, count;
    } slots[PIPELINE_SLOTS];
} counter;

static bool take_number(void *worker)
{
    counter *self = worker;
    self->chunk = self->shared->filled++;
    self->late_chunks +=
        self->chunk >= CHUNKS / 2 + MOST_WORKERS * PIPELINE_SLOTS && self->chunk < CHUNKS;
    return self->chunk < CHUNKS;
}

/* Takes an uneven time, and sometimes hands in part of its chunk early. */
static void count_pieces(void *worker, unsigned slot, pipeline_turn *turn)
{
    counter *self = worker;
    if (self->chunk >= CHUNKS / 2)
        pipeline_note_chunk_size(turn, self->shared->chunk_size);
    random_state random = self->chunk;
    self->slots[slot].first = self->chunk * PIECES;
    for (unsigned piece = 0; piece < PIECES; piece++) {
        self->slots[slot].count++;
        if (random_below(&random, 8) == 0)
            sched_yield();
        if (random_below(&random, 8) == 0 && !pipeline_commit_early(turn))
            return;
    }
}

static bool record_pieces(void *worker, unsigned slot)
{
    counter *self = worker;
    ledger *shared = self->shared;
    shared->is_in_order = shared->is_in_order && self->slots[slot].first == shared->committed;
    shared->committed += self->slots[slot].count;
    self->slots[slot].first = shared->committed;
    self->slots[slot].count = 0;
    return shared->committed != shared->stop_at;
}

static const pipeline_calls steps = {take_number, count_pieces, record_pieces, NULL};

static ledger run_counters(unsigned count, unsigned stop_at)
{
    ledger shared = {.stop_at = stop_at, .is_in_order = true};
    counter workers[MOST_WORKERS];
    for (unsigned i = 0; i < count; i++)
        workers[i] = (counter){.shared = &shared};
    pipeline_run(&steps, workers, sizeof *workers, count);
    return shared;
}

static void every_piece_is_committed_once_and_in_order(void)
{
    for (unsigned count = 1; count <= MOST_WORKERS; count++) {
        const ledger result = run_counters(count, UINT32_MAX);
        CHECK(result.is_in_order);
        CHECK_EQUAL(result.committed, CHUNKS * PIECES);
    }
}

static void nothing_is_committed_after_a_stop(void)
{
    for (unsigned count = 1; count <= MOST_WORKERS; count++) {
        const ledger result = run_counters(count, 100 * PIECES);
        CHECK(result.is_in_order && result.filled < CHUNKS);
        CHECK_EQUAL(result.committed, 100 * PIECES);
    }
}

static void huge_chunks_are_left_to_two_workers(void)
{
    ledger shared = {.stop_at = UINT32_MAX, .is_in_order = true, .chunk_size = 100 << 20};
    counter workers[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        workers[i] = (counter){.shared = &shared};
    pipeline_run(&steps, workers, sizeof *workers, MOST_WORKERS);
    CHECK(shared.is_in_order);
    CHECK_EQUAL(shared.committed, CHUNKS * PIECES);
    for (unsigned i = 2; i < MOST_WORKERS; i++)
        CHECK_EQUAL(workers[i].late_chunks, 0);
}

RUN_TESTS(TEST(every_piece_is_committed_once_and_in_order), TEST(nothing_is_committed_after_a_stop),
          TEST(huge_chunks_are_left_to_two_workers))
