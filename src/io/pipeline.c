#include "io/pipeline.h"

#include "text/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { STACK_SIZE = 1 << 20, INPUT_SPINS = 4000 };

typedef struct pipeline pipeline;

typedef struct {
    pipeline *owner;
    void *worker;
    pthread_t thread;
    unsigned busy_slots;
} runner;

struct pipeline_turn {
    runner *runner; /* NULL in the ring while the chunk is not ready */
    unsigned slot;
    uint64_t sequence;
};

struct pipeline {
    const pipeline_steps *steps;
    runner *runners;
    atomic_bool stopped;

    pthread_mutex_t input_lock;
    unsigned started, most;
    uint64_t next;
    bool ended;

    pthread_mutex_t order_lock;
    pthread_cond_t advanced;
    pipeline_turn *ring;
    size_t ring_size;
    uint64_t oldest;
    bool committing;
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
    self->ended = self->ended || self->stopped || !self->steps->fill(turn->runner->worker);
    const bool taken = !self->ended;
    turn->sequence = self->next++;
    if (taken && turn->sequence > 0 && self->started < self->most)
        start_another_thread(self);
    pthread_mutex_unlock(&self->input_lock);
    return taken;
}

static void commit(pipeline *self, const pipeline_turn *turn)
{
    if (!self->stopped && !self->steps->commit(turn->runner->worker, turn->slot))
        self->stopped = true;
}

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

static void *run_worker(void *argument)
{
    pipeline_turn turn = {.runner = argument};
    pipeline *self = turn.runner->owner;
    while (take_chunk(self, &turn)) {
        self->steps->work(turn.runner->worker, turn.slot, &turn);
        turn.slot = finish_chunk(self, &turn);
    }
    if (self->steps->finish && !self->stopped)
        self->steps->finish(turn.runner->worker);
    return NULL;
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

void pipeline_run(const pipeline_steps *steps, void *workers, size_t worker_size, unsigned count)
{
    pipeline self = {.steps = steps,
                     .runners = allocate(count, sizeof(runner)),
                     .input_lock = PTHREAD_MUTEX_INITIALIZER,
                     .started = 1,
                     .most = count,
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
    pthread_mutex_destroy(&self.order_lock);
    pthread_mutex_destroy(&self.input_lock);
    free(self.ring);
    free(self.runners);
}
