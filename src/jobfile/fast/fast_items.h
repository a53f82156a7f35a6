/* Reads the plain items that long lists are made of, without libyaml.
 *
 * It starts only at an item that libyaml has just begun, so libyaml has vouched for the context. It
 * takes flat mappings of known keys that are followed by another dash in the same column, and stops
 * at the first item that it is not sure of. Items that libyaml has started to read are still fed to
 * it whole, and the caller discards their events. The rest are cut out of the feed, so libyaml sees
 * a shorter list that is just as valid. */
#ifndef JOBFILE_FAST_FAST_ITEMS_H
#define JOBFILE_FAST_FAST_ITEMS_H

#include "jobfile/fast/fast_keys.h"
#include "jobfile/yaml/yaml_input.h"
#include "kernel/kernel.h"
#include "list/query_list.h"

typedef struct {
    const struct kernel *kernel;
    yaml_input *input;
    fast_keys keys;
    buffer word_ends;                    /* a bit for each byte of the feeder's window */
    uint64_t marked_offset, marked_size; /* the window that those bits are for */
    buffer joined;                       /* a list's items */

    bool is_running;
    size_t at; /* in the window, of the next item */
    uint64_t line;
    size_t indent;
    size_t seen_by_libyaml; /* how many of the items that it took */
} fast_items;

void fast_items_init(fast_items *self, const struct kernel *kernel, yaml_input *text);
void fast_items_free(fast_items *self);

/* libyaml has begun a mapping here, directly in a block list. Items are taken if that follows a
 * dash.
 */
void fast_items_start(fast_items *self, uint64_t line, size_t column);

/* Adds queries until the list is full or it stops running. */
void fast_items_take(fast_items *self, query_list *list);

#endif
