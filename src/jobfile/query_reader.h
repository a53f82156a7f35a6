/* Reads a list of queries from a job file, a chunk at a time, whichever form it has. */
#ifndef JOBFILE_QUERY_READER_H
#define JOBFILE_QUERY_READER_H

#include "jobfile/fast/chunk_relay.h"
#include "jobfile/query_parser.h"

typedef enum { LIST_OF_ITEMS, LIST_OF_DOCUMENTS, LIST_OF_LINES } list_form;

/* Takes runs of plain items in a list away from libyaml, and gives them to the item scanner.
 *
 * A run starts only at an item that libyaml has just begun, so the text around it is known to be a
 * list. Items that libyaml has started to read are still fed to it whole, and the caller discards
 * their events. The rest are cut out of the feed, so libyaml sees a shorter list that is just as
 * valid.
 *
 * A run is scanned in the window at first. Once it has gone on for a chunk's length it is likely to
 * go on further, and its text is lent to the workers. So a list with many odd items wastes little.
 */
typedef struct {
    yaml_input *input;
    chunk_relay *relay;
    item_scanner scanner;
    uint64_t loaded_offset; /* in the text, of the window that the scanner has */

    bool is_running;
    item_scan scan;         /* in the window */
    size_t brackets;        /* that are open around the items */
    size_t seen_by_libyaml; /* how many of the items that it took */
    size_t run_size;        /* the bytes taken since the run began, or since lending last stopped */
} fast_items;

/* It belongs to the worker that is filling a list. query_reader_scan uses only the relay and
 * `uses_fast_items`. */
typedef struct {
    events *events;
    bool uses_fast_items;
    chunk_relay relay;
    fast_items items;
    query_parser parser;

    list_form form;
    bool has_ended;
    bool is_at_document; /* the current event starts one that is yet to be read */
} query_reader;

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items);
void query_reader_free(query_reader *self);

/* The current event starts the list of items, or the first document's node; for lines, nothing has
 * been read. When documents or lines have ended, it starts the next document or is the end. */
void query_reader_begin(query_reader *self, list_form form);

/* Adds queries until the list is full or has_ended. Not for lines. */
bool query_reader_fill(query_reader *self, query_list *list, problem *why);

/* A query_feed's `fill` and `scan`. */
bool query_reader_fill_or_lend(query_reader *self, query_list *list, problem *why);
uint64_t query_reader_scan(query_reader *self, query_list *list, uint64_t *numbered);

#endif
