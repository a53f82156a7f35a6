/* Reads the plain items that long lists are made of, without libyaml.
 *
 * A plain item is a flat mapping of known keys whose values have no escapes. The scanner takes one
 * only if the next item's start follows it, and stops at the first that it is not sure of. It knows
 * nothing but the text and its layout, so any thread may scan any stretch. Whether an item really
 * starts where the scan does is for the caller to know. */
#ifndef JOBFILE_FAST_ITEM_SCANNER_H
#define JOBFILE_FAST_ITEM_SCANNER_H

#include "jobfile/fast/fast_keys.h"
#include "jobfile/fast/item_forms.h"
#include "kernel/kernel.h"

/* Set the kernel, and zero the rest. */
typedef struct {
    const struct kernel *kernel;
    span text;
    buffer word_ends; /* a bit for each byte of the text */
    fast_keys *keys;
    item_forms *forms;
    buffer joined; /* the items of a list value */
} item_scanner;

/* The text is padded and has a terminator. */
void item_scanner_load(item_scanner *self, span text);

/* Adds queries, and moves the scan past them. False if it stopped at an item that is not plain. */
bool item_scanner_take(item_scanner *self, item_scan *scan, query_list *list);

/* A guess at where the last item of a list's text starts; 0 if none seems to, beyond the first. */
size_t item_guess_last_start(span text, item_layout layout);

void item_scanner_free(item_scanner *self);

#endif
