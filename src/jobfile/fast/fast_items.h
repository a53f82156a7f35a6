/* Takes runs of plain items in a list away from libyaml, and gives them to the item scanner.
 *
 * A run starts only at an item that libyaml has just begun, so libyaml has vouched for the context.
 * Items that libyaml has started to read are still fed to it whole, and the caller discards their
 * events. The rest are cut out of the feed, so libyaml sees a shorter list that is just as valid.
 *
 * A run is scanned in the window at first. Once it has gone on for a chunk's length it is likely to
 * go on further, and its text is lent to the workers. So a list with many odd items wastes little.
 */
#ifndef JOBFILE_FAST_FAST_ITEMS_H
#define JOBFILE_FAST_FAST_ITEMS_H

#include "jobfile/fast/chunk_relay.h"
#include "jobfile/yaml/parser_state.h"

/* It belongs to the worker that is filling a list. */
typedef struct {
    yaml_input *input;
    chunk_relay *relay;
    item_scanner scanner;
    uint64_t loaded_offset; /* in the text, of the window that the scanner has */

    bool is_running;
    item_scan scan;         /* in the window */
    size_t brackets;        /* that are open around the items */
    size_t seen_by_libyaml; /* how many of the items that it took */
    size_t run_size;        /* the bytes that it has taken since anything went amiss */
} fast_items;

void fast_items_init(fast_items *self, chunk_relay *relay);
void fast_items_free(fast_items *self);

/* The current event starts an item of a list. Sets is_running if a run may start there. */
void fast_items_start(fast_items *self, const events *from);

/* Adds some queries to a list that is not full, or stops running. */
void fast_items_take(fast_items *self, query_list *list);

bool fast_items_can_lend(const fast_items *self);

/* Gives an empty list the run's next chunk, unscanned. If it cannot, the run goes on in the window,
 * from where the workers stopped. */
bool fast_items_lend(fast_items *self, query_list *list);

#endif
