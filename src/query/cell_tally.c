#include "query/cell_tally.h"

#include "text/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256, LOOKAHEAD = 12, SMALL_SORT = 48, PATH_BYTES = 16 };

static bool is_same_cell(const tally_entry *a, const tally_entry *b)
{
    return a->path == b->path && a->depth == b->depth;
}

static bool comes_before(const tally_entry *a, const tally_entry *b)
{
    return a->path < b->path || (a->path == b->path && a->depth < b->depth);
}

static size_t home_of(const cell_tally *self, const tally_entry *entry)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = (uint64_t)(entry->path >> 64) + ((uint64_t)entry->path + entry->depth) * odd;
    hash = (hash ^ hash >> 32) * odd;
    hash = (hash ^ hash >> 32) * odd;
    /* The top bits keep their order when the table doubles, so growing streams through memory. */
    return (size_t)(hash >> (__builtin_clzll(self->capacity) + 1));
}

static void insert(cell_tally *self, const tally_entry *entry)
{
    for (size_t at = home_of(self, entry);; at = (at + 1) & (self->capacity - 1)) {
        tally_entry *slot = &self->entries[at];
        if (slot->weight == 0) {
            *slot = *entry;
            self->count++;
            return;
        }
        if (is_same_cell(slot, entry)) {
            slot->weight = add_saturating(slot->weight, entry->weight);
            return;
        }
    }
}

static void grow(cell_tally *self)
{
    cell_tally grown = {.capacity = larger(2 * self->capacity, FIRST_CAPACITY)};
    grown.entries = allocate_scattered(grown.capacity, sizeof *grown.entries);
    for (size_t i = 0; i < self->capacity; i++)
        if (self->entries[i].weight != 0)
            insert(&grown, &self->entries[i]);
    free(self->entries);
    *self = grown;
}

void tally_add(cell_tally *self, const tally_entry *entries, size_t count)
{
    while (self->count + count >= self->capacity / 4 * 3)
        grow(self);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count)
            __builtin_prefetch(&self->entries[home_of(self, &entries[i + LOOKAHEAD])]);
        insert(self, &entries[i]);
    }
}

static void insertion_sort(tally_entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const tally_entry moving = entries[i];
        size_t place = i;
        for (; place > 0 && comes_before(&moving, &entries[place - 1]); place--)
            entries[place] = entries[place - 1];
        entries[place] = moving;
    }
}

static uint8_t path_byte(const tally_entry *entry, unsigned byte)
{
    return (uint8_t)(entry->path >> 8 * (PATH_BYTES - 1 - byte));
}

/* In place, a byte of the path at a time, so it is at most 16 calls deep. */
static void radix_sort(tally_entry *entries, size_t count, unsigned byte)
{
    if (count <= SMALL_SORT || byte == PATH_BYTES) {
        insertion_sort(entries, count);
        return;
    }
    size_t next[256] = {0}, ends[256];
    for (size_t i = 0; i < count; i++)
        next[path_byte(&entries[i], byte)]++;
    for (size_t bucket = 0, total = 0; bucket < 256; bucket++) {
        ends[bucket] = total + next[bucket];
        next[bucket] = total;
        total = ends[bucket];
    }
    for (size_t bucket = 0, start = 0; bucket < 256; start = ends[bucket++]) {
        while (next[bucket] < ends[bucket]) {
            tally_entry *here = &entries[next[bucket]];
            tally_entry *there = &entries[next[path_byte(here, byte)]++];
            const tally_entry displaced = *there;
            __builtin_prefetch(there + 2);
            *there = *here;
            *here = displaced;
        }
        if (ends[bucket] - start > 1)
            radix_sort(entries + start, ends[bucket] - start, byte + 1);
    }
}

void tally_sort(cell_tally *self)
{
    /* A hash table is never full. */
    if (self->count == self->capacity)
        return;
    size_t count = 0;
    for (size_t i = 0; i < self->capacity; i++) {
        self->entries[count] = self->entries[i];
        count += self->entries[i].weight != 0;
    }
    self->entries = reallocate(self->entries, count, sizeof *self->entries);
    self->capacity = count;
    radix_sort(self->entries, count, 0);
}

void tally_merge(cell_tally *self, cell_tally *other)
{
    const size_t total = self->count + other->count;
    tally_entry *entries = reallocate(self->entries, total, sizeof *entries);
    /* From the back, so that nothing is overwritten before it is read. */
    for (size_t mine = self->count, theirs = other->count; theirs > 0;) {
        const size_t place = mine + theirs - 1;
        if (mine > 0 && comes_before(&other->entries[theirs - 1], &entries[mine - 1]))
            entries[place] = entries[--mine];
        else
            entries[place] = other->entries[--theirs];
    }
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (count > 0 && is_same_cell(&entries[count - 1], &entries[i]))
            entries[count - 1].weight =
                add_saturating(entries[count - 1].weight, entries[i].weight);
        else
            entries[count++] = entries[i];
    }
    *self = (cell_tally){entries, count, count};
    tally_free(other);
}

void tally_free(cell_tally *self)
{
    free(self->entries);
    *self = (cell_tally){0};
}
