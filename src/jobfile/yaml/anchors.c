#include "jobfile/yaml/anchors.h"

#include "core/bits.h"
#include "text/memory.h"

#include <search.h>
#include <stdlib.h>

enum { MAX_ANCHORED_SIZE = 16 << 20 };

/* An event counts as its text and about the punctuation that it would take to write. */
enum { EVENT_COST = 2 };

/* Any number of queries may merge shared keys, so only what an alias brings beyond this counts. */
enum { FREE_ALIAS_SIZE = 4 << 10 };

struct anchor {
    span name;
    size_t depth;
    size_t start, end; /* on the tape; the end is 0 while it is open */
    size_t size;       /* as it counts */
};

/* On the tape, before the event's text. */
typedef struct __attribute__((packed)) {
    uint64_t line;
    uint32_t size;
    uint8_t type;
    bool is_plain;
} taped_event;

static int compare_names(const void *first, const void *second)
{
    const span a = ((const anchor *)first)->name, b = ((const anchor *)second)->name;
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

void anchors_define(anchors *self, span name, size_t depth)
{
    anchor *added = allocate(1, sizeof *added + name.size);
    memcpy(added + 1, name.data, name.size);
    *added = (anchor){
        .name = {(const char *)(added + 1), name.size}, .depth = depth, .start = self->tape.size};
    anchor **found = tsearch(added, &self->names, compare_names);
    if (!found)
        memory_exhausted();
    if (*found != added) {
        added->name = (*found)->name;
        **found = *added;
        free(added);
    }
    /* A name that is used again inside its own node now means the inner one. */
    size_t kept = 0;
    for (size_t i = 0; i < self->open_count; i++)
        if (self->open[i] != *found)
            self->open[kept++] = self->open[i];
    self->open[kept] = *found;
    self->open_count = kept + 1;
    self->spent += name.size;
}

static bool spend(anchors *self, size_t size, location where, problem *why)
{
    self->spent += size;
    return self->spent <= MAX_ANCHORED_SIZE ||
           fail(why, where, "anchored data passes 16 MiB, counted as expanded; use fewer aliases");
}

bool anchors_record(anchors *self, const event *seen, size_t depth, location where, problem *why)
{
    if (self->open_count == 0)
        return true;
    const taped_event head = {seen->line, (uint32_t)seen->text.size, (uint8_t)seen->type,
                              seen->is_plain};
    buffer_add(&self->tape, (span){(const char *)&head, sizeof head});
    buffer_add(&self->tape, seen->text);
    for (size_t i = 0; i < self->open_count; i++)
        self->open[i]->size += seen->text.size + EVENT_COST;
    if (self->open[self->open_count - 1]->depth == depth)
        self->open[--self->open_count]->end = self->tape.size;
    return spend(self, seen->text.size + EVENT_COST, where, why);
}

bool anchors_begin_replay(anchors *self, span name, location where, problem *why)
{
    anchor *const *found = tfind(&(anchor){.name = name}, &self->names, compare_names);
    if (!found)
        return fail(why, where,
                    "the alias %s has no anchor before it; add one with &, or put "
                    "quotes around text that starts with *",
                    quoted(name).text);
    if ((*found)->end == 0)
        return fail(why, where, "the alias %s is inside its own anchor; move it out",
                    quoted(name).text);
    self->next = (*found)->start;
    self->end = (*found)->end;
    /* Inside another anchor it is counted as it is recorded, so its copy must not move the tape. */
    buffer_reserve(&self->tape, self->open_count > 0 ? self->end - self->next : 0);
    return self->open_count > 0 ||
           spend(self, larger((*found)->size, FREE_ALIAS_SIZE) - FREE_ALIAS_SIZE, where, why);
}

bool anchors_replay(anchors *self, event *next)
{
    if (self->next == self->end)
        return false;
    taped_event head;
    memcpy(&head, self->tape.data + self->next, sizeof head);
    *next = (event){.type = head.type,
                    .is_plain = head.is_plain,
                    .line = head.line,
                    .text = {self->tape.data + self->next + sizeof head, head.size}};
    self->next += sizeof head + head.size;
    return true;
}

void anchors_clear(anchors *self)
{
    tdestroy(self->names, free);
    buffer_free(&self->tape);
    *self = (anchors){0};
}
