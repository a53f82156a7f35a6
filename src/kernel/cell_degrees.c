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

enum { EDGE_COPY = 32 };

/* One edge of each cell, as text. */
typedef struct {
    char slots[BATCH_ROWS][EDGE_COPY + PRINTER_OVERRUN];
    char *ends[BATCH_ROWS];
} printed_edges;

_Static_assert(DEGREES_WIDTH + 1 <= EDGE_COPY && EDGE_COPY - PRINTER_OVERRUN <= 0,
               "one copy takes a number and its mark, and overruns no more than a printer");

static void print_edges(const struct kernel *kernel, const double *degrees, size_t count,
                        char after, printed_edges *edges)
{
    for (size_t i = 0; i < count; i++)
        edges->ends[i] = edges->slots[i];
    kernel->print_degrees(degrees, count, after, edges->ends);
}

static inline char *copy_edge(char *to, const printed_edges *edges, size_t i)
{
    memcpy(to, edges->slots[i], EDGE_COPY);
    return to + (edges->ends[i] - edges->slots[i]);
}

/* A ring has ten numbers but only four different ones, so those are printed once and copied. */
void print_rings(const struct kernel *kernel, const cell_columns *cells, size_t count,
                 ring_punctuation marks, char **ends)
{
    double degrees[BATCH_ROWS] = {0};
    printed_edges west, east, north, south;
    find_longitudes(cells, count, WEST_OR_NORTH, degrees);
    print_edges(kernel, degrees, count, marks.within, &west);
    find_longitudes(cells, count, EAST_OR_SOUTH, degrees);
    print_edges(kernel, degrees, count, marks.within, &east);
    find_latitudes(cells, count, WEST_OR_NORTH, degrees);
    print_edges(kernel, degrees, count, marks.within, &north);
    find_latitudes(cells, count, EAST_OR_SOUTH, degrees);
    print_edges(kernel, degrees, count, marks.within, &south);

    const printed_edges *const corners[][2] = {
        {&west, &south}, {&east, &south}, {&east, &north}, {&west, &north}, {&west, &south}};
    const size_t between_size = strnlen(marks.between, sizeof marks.between);
    for (size_t i = 0; i < count; i++) {
        char *to = ends[i];
#pragma GCC unroll 5
        for (size_t corner = 0; corner < COUNT_OF(corners); corner++) {
            /* `between` replaces the mark after the latitude. */
            to = copy_edge(copy_edge(to, corners[corner][0], i), corners[corner][1], i) - 1;
            memcpy(to, marks.between, sizeof marks.between);
            to += between_size;
        }
        ends[i] = to - between_size;
    }
}
