/* Takes items that are written just as an earlier one was, but for their values.
 *
 * A long list has few forms of item. A form is the text around an item's values:
 *
 *     - {op: move, dx: 2}     is     `- {op: `  word  `, dx: `  word  `}\n`
 *
 * Once the item scanner has accepted an item whose values are all single words, it would accept the
 * same text around any other words, with the same keys and lines. So such an item needs only its
 * pieces compared. The forms are kept as a tree of pieces, and those that start alike share them.
 */
#ifndef JOBFILE_FAST_ITEM_FORMS_H
#define JOBFILE_FAST_ITEM_FORMS_H

#include "jobfile/fast/item_scan.h"
#include "jobfile/fast/text_start.h"

enum { MAX_FORM_PAIRS = 16, MAX_FORM_PIECES = 64, MAX_PIECE_SIZE = 64 };

_Static_assert((int)MAX_PIECE_SIZE <= BUFFER_SLACK, "a piece is compared past the end of the text");

/* The text before a value, or after an item's last. */
typedef struct form_piece {
    text_start start;
    struct form_piece
        *next; /* the first of those that may follow its value; NULL at an item's end */
    struct form_piece *other; /* to try if this one does not fit */
    uint8_t size;
    uint8_t name_back, name_size; /* the key starts this far before the value */
    key key;                      /* NO_KEY for one that is ignored */
    int32_t line;                 /* of the key, or of the next item; from this item's */
    char text[MAX_PIECE_SIZE];
} form_piece;

/* A zeroed one is empty and ready. It must not move. */
typedef struct {
    item_layout layout; /* of the items that it knows */
    form_piece *first;
    size_t count;
    form_piece pieces[MAX_FORM_PIECES];
} item_forms;

typedef struct {
    span name, value;
    key key;
    int32_t line;
} scanned_pair;

/* An item that the scanner has accepted. */
typedef struct {
    span text;
    int32_t lines;
    bool has_list;
    size_t count; /* which may be more than are kept */
    scanned_pair pairs[MAX_FORM_PAIRS];
} scanned_item;

/* Before a scan. Forgets the forms if they are another layout's, or leave no room for a new one. */
void item_forms_prepare(item_forms *self, item_layout layout);

void item_forms_learn(item_forms *self, marked_text marked, const scanned_item *item);

/* Adds queries and moves the scan past them, up to the first item of another form. */
void item_forms_take(const item_forms *self, marked_text marked, item_scan *scan, query_list *list);

#endif
