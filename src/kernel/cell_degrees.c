/* A latitude costs two calls to libm, which is more than all the rest of a row's work. Tables
 * repeat their rows of cells, and a cell's south edge is the north edge of the next, so each thread
 * remembers the latitudes that it has worked out.
 *
 * A line is known by its depth and its distance from the equator, since the two hemispheres differ
 * only in sign. It has one slot in the cache, where it replaces whatever was there. Lines that are
 * next to each other have slots that are too, so they never compete, and a table of one area
 * touches few pages. */
#include "kernel/cell_degrees.h"

#include "core/mercator.h"
#include "text/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { CACHE_SLOTS = 1 << 15, DEPTH_BITS = 6 };

_Static_assert(QB_MAX_DEGREES_DEPTH < 1 << DEPTH_BITS, "a depth fits its part of a key");

/* An unused slot is all zeros. That is a true entry too: the equator at depth 0. */
typedef struct {
    uint64_t key;
    double latitude;
} cached_latitude;

static pthread_key_t cache_owner;

static void create_cache_owner(void)
{
    if (pthread_key_create(&cache_owner, free) != 0)
        memory_exhausted();
}

/* The calling thread's own cache, which is freed when the thread ends. */
static cached_latitude *thread_cache(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_cache_owner);
    cached_latitude *cache = pthread_getspecific(cache_owner);
    if (!cache) {
        cache = allocate(CACHE_SLOTS, sizeof *cache);
        if (pthread_setspecific(cache_owner, cache) != 0)
            memory_exhausted();
    }
    return cache;
}

/* How many half cells a line is north of the equator. */
static int64_t halves_north(const cell_columns *cells, size_t i, cell_line line)
{
    return (INT64_C(1) << cells->depth[i]) - (int64_t)(2 * cells->row[i] + line);
}

/* Each depth has its edges and its middles start at a different slot. */
static size_t slot_of(uint64_t key)
{
    const uint64_t spacing = 20251; /* the slots over the golden ratio, which spreads them evenly */
    const unsigned series_bits = DEPTH_BITS + 1;
    return ((key >> series_bits) + key % (1U << series_bits) * spacing) % CACHE_SLOTS;
}

void find_latitudes(const cell_columns *cells, size_t count, cell_line line, double *latitudes)
{
    static const double signs[] = {1, -1};
    cached_latitude *cache = thread_cache();
    for (size_t i = 0; i < count; i++) {
        const int64_t north = halves_north(cells, i, line), distance = llabs(north);
        const unsigned depth = cells->depth[i];
        const uint64_t key = (uint64_t)distance << DEPTH_BITS | depth;
        cached_latitude *slot = &cache[slot_of(key)];
        if (slot->key != key)
            *slot =
                (cached_latitude){key, latitude_at((side_of(depth) - (double)distance) / 2, depth)};
        latitudes[i] = slot->latitude * signs[north < 0];
    }
}

/* Every step is exact, so scaling the column to the deepest grid changes nothing. It turns the
 * division into one by a constant. */
void find_longitudes(const cell_columns *cells, size_t count, cell_line line, double *longitudes)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t halves = (2 * cells->col[i] + line)
                                << (QB_MAX_DEGREES_DEPTH - cells->depth[i]);
        longitudes[i] = longitude_at((double)(int64_t)halves, QB_MAX_DEGREES_DEPTH + 1);
    }
}
