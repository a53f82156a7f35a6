/* There is no reader thread and no writer thread. Every worker runs the same loop:
 *
 * 1. Under the input lock it fills a chunk, which gets the next sequence number.
 * 2. With no lock it turns the chunk into a result, in one of its own slots.
 * 3. Under the order lock it puts the result in a ring, at its sequence number. If no other worker
 *    is committing, it commits every result that is ready, oldest first, whoever made it.
 *
 * A worker whose slots are all waiting their turn sleeps until one is committed. So the ring, with
 * a place for every slot, cannot overflow, and a slow output holds back the input. No thread holds
 * both locks at once.
 *
 * A worker keeps buffers as large as the largest chunk that it has met. So once chunks are huge,
 * only the first few workers take more, and the others wait for the input to end. */
#include "io/pipeline.h"

#include "core/bits.h"
#include "text/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { STACK_SIZE = 1 << 20, INPUT_SPINS = 4000 };

/* The bytes that the chunks of all workers may add up to, unless that leaves too few workers. */
enum { CHUNK_BUDGET = 32 << 20, FEWEST_WORKERS = 2 };

typedef struct pipeline pipeline;

/* A worker and its thread. */
typedef struct {
    pipeline *owner;
    void *worker;
    pthread_t thread;
    unsigned busy_slots; /* a bit for each result that is not yet committed; under order_lock */
} runner;

/* A chunk's place in the order. Its worker owns it, and hands in a copy. */
struct pipeline_turn {
    runner *runner; /* NULL in the ring while the chunk is not ready */
    unsigned slot;
    uint64_t sequence;
};

struct pipeline {
    /* Set before any thread starts. */
    const pipeline_calls *calls;
    runner *runners;
    size_t ring_size;

    atomic_bool stopped;        /* set by the thread whose commit failed, and read by all */
    atomic_size_t worker_limit; /* how many workers may take chunks; any thread may lower it */

    /* Owned by the thread that holds input_lock. */
    pthread_mutex_t input_lock;
    unsigned started, most; /* threads, with the caller's */
    uint64_t next;          /* the sequence number of the next chunk */
    bool ended;
    pthread_cond_t input_ended;

    /* Owned by the thread that holds order_lock. */
    pthread_mutex_t order_lock;
    pthread_cond_t advanced; /* `oldest` has moved on */
    pipeline_turn *ring;
    uint64_t oldest; /* the sequence number of the next chunk to commit */
    bool committing; /* a thread is in commit_ready_chunks, and will see what is handed in */
};

static void *run_worker(void *argument);

static void start_another_thread(pipeline *self)
{
    pthread_attr_t attributes;
    runner *next = &self->runners[self->started];
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&next->thread, &attributes, run_worker, next) == 0)
        self->started++;
    else
        self->most = self->started;
    pthread_attr_destroy(&attributes);
}

/* Reading a chunk takes less time than going to sleep and being woken. */
static void lock_input(pipeline *self)
{
    for (unsigned spin = 0; spin < INPUT_SPINS; spin++) {
        if (pthread_mutex_trylock(&self->input_lock) == 0)
            return;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    pthread_mutex_lock(&self->input_lock);
}

static bool take_chunk(pipeline *self, pipeline_turn *turn)
{
    lock_input(self);
    while (!self->ended && (size_t)(turn->runner - self->runners) >= self->worker_limit)
        pthread_cond_wait(&self->input_ended, &self->input_lock);
    self->ended = self->ended || self->stopped || !self->calls->fill(turn->runner->worker);
    const bool taken = !self->ended;
    turn->sequence = self->next++;
    if (taken && turn->sequence > 0 && self->started < smaller(self->most, self->worker_limit))
        start_another_thread(self);
    if (!taken)
        pthread_cond_broadcast(&self->input_ended);
    pthread_mutex_unlock(&self->input_lock);
    return taken;
}

static void commit(pipeline *self, const pipeline_turn *turn)
{
    if (!self->stopped && !self->calls->commit(turn->runner->worker, turn->slot))
        self->stopped = true;
}

/* Called with order_lock, which it gives up during each commit so that others can hand in. */
static void commit_ready_chunks(pipeline *self)
{
    self->committing = true;
    for (pipeline_turn *turn; (turn = &self->ring[self->oldest % self->ring_size])->runner;) {
        pthread_mutex_unlock(&self->order_lock);
        commit(self, turn);
        pthread_mutex_lock(&self->order_lock);
        turn->runner->busy_slots &= ~(1U << turn->slot);
        turn->runner = NULL;
        self->oldest++;
        pthread_cond_broadcast(&self->advanced);
    }
    self->committing = false;
}

/* Hands in a chunk, and returns the worker's lowest free slot, the likeliest to be in cache. */
static unsigned finish_chunk(pipeline *self, const pipeline_turn *turn)
{
    runner *me = turn->runner;
    pthread_mutex_lock(&self->order_lock);
    me->busy_slots |= 1U << turn->slot;
    self->ring[turn->sequence % self->ring_size] = *turn;
    if (!self->committing)
        commit_ready_chunks(self);
    while (me->busy_slots == (1U << PIPELINE_SLOTS) - 1)
        pthread_cond_wait(&self->advanced, &self->order_lock);
    const unsigned slot = (unsigned)__builtin_ctz(~me->busy_slots);
    pthread_mutex_unlock(&self->order_lock);
    return slot;
}

static void between_chunks(const runner *me, bool has_ended)
{
    if (me->owner->calls->between_chunks && !me->owner->stopped)
        me->owner->calls->between_chunks(me->worker, has_ended);
}

static void *run_worker(void *argument)
{
    pipeline_turn turn = {.runner = argument};
    pipeline *self = turn.runner->owner;
    while (take_chunk(self, &turn)) {
        self->calls->work(turn.runner->worker, turn.slot, &turn);
        turn.slot = finish_chunk(self, &turn);
        between_chunks(turn.runner, false);
    }
    between_chunks(turn.runner, true);
    return NULL;
}

void pipeline_note_chunk_size(const pipeline_turn *turn, size_t size)
{
    pipeline *self = turn->runner->owner;
    const size_t count = larger(CHUNK_BUDGET / larger(size, 1), FEWEST_WORKERS);
    size_t before = self->worker_limit;
    while (count < before && !atomic_compare_exchange_weak(&self->worker_limit, &before, count))
        continue;
}

bool pipeline_commit_early(pipeline_turn *turn)
{
    pipeline *self = turn->runner->owner;
    pthread_mutex_lock(&self->order_lock);
    while (self->oldest != turn->sequence)
        pthread_cond_wait(&self->advanced, &self->order_lock);
    pthread_mutex_unlock(&self->order_lock);
    commit(self, turn);
    return !self->stopped;
}

void pipeline_run(const pipeline_calls *calls, void *workers, size_t worker_size, unsigned count)
{
    pipeline self = {.calls = calls,
                     .runners = allocate(count, sizeof(runner)),
                     .input_lock = PTHREAD_MUTEX_INITIALIZER,
                     .started = 1,
                     .most = count,
                     .worker_limit = count,
                     .input_ended = PTHREAD_COND_INITIALIZER,
                     .order_lock = PTHREAD_MUTEX_INITIALIZER,
                     .advanced = PTHREAD_COND_INITIALIZER,
                     .ring_size = (size_t)count * PIPELINE_SLOTS};
    self.ring = allocate(self.ring_size, sizeof *self.ring);
    for (unsigned i = 0; i < count; i++)
        self.runners[i] = (runner){.owner = &self, .worker = (char *)workers + i * worker_size};
    run_worker(&self.runners[0]);
    /* The input has ended, so no more threads start. */
    for (unsigned i = 1; i < self.started; i++)
        pthread_join(self.runners[i].thread, NULL);
    pthread_cond_destroy(&self.advanced);
    pthread_cond_destroy(&self.input_ended);
    pthread_mutex_destroy(&self.order_lock);
    pthread_mutex_destroy(&self.input_lock);
    free(self.ring);
    free(self.runners);
}
