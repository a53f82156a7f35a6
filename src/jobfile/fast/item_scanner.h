/* Reads the plain items that long lists are made of, without libyaml.
 *
 * A plain item is a flat mapping of known keys whose values have no escapes. The scanner takes one
 * only if the next item's start follows it, and stops at the first that it is not sure of. It knows
 * nothing but the text and its layout, so any thread may scan any stretch. Whether an item really
 * starts where the scan does is for the caller to know. */
#ifndef JOBFILE_FAST_ITEM_SCANNER_H
#define JOBFILE_FAST_ITEM_SCANNER_H

#include "jobfile/query_list.h"
#include "kernel/kernel.h"

typedef enum {
    ITEMS_AFTER_DASHES, /* each starts at its dash's line */
    ITEMS_IN_BRACKETS,  /* each starts at its brace, and commas separate them */
    ITEMS_ON_LINES,     /* JSON Lines */
} item_style;

typedef struct {
    item_style style;
    int indent; /* the column of the block that the items are in, or -1 if there is none */
} item_layout;

enum { MAX_ITEM_SIZE = 4 << 10, MAX_ITEM_INDENT = 64 };

/* With this much text from its start, a plain item is never mistaken for one that is cut off. */
enum { ITEM_LOOKAHEAD = MAX_ITEM_SIZE + MAX_ITEM_INDENT + 4 };

typedef struct {
    item_layout layout;
    size_t at;     /* in the text, of the next item */
    uint64_t line; /* of that */
    size_t stop;   /* an item that starts here or later is left */
    bool stops_when_full;
} item_scan;

/* Set the kernel, and zero the rest. */
typedef struct {
    const struct kernel *kernel;
    span text;
    buffer word_ends; /* a bit for each byte of the text */
    struct fast_keys *keys;
    struct item_forms *forms;
    buffer joined; /* the items of a list value */
} item_scanner;

/* The text is padded and has a terminator. */
void item_scanner_load(item_scanner *self, span text);

/* Adds queries, and moves the scan past them. False if it stopped at an item that is not plain. */
bool item_scanner_take(item_scanner *self, item_scan *scan, query_list *list);

/* Whether the padded text starts as an item does. */
bool item_may_start(const char *at, item_layout layout);

void item_scanner_free(item_scanner *self);

#endif
