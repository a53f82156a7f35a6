/* Takes items that are written just as an earlier one was, but for their values.
 *
 * A long list has few forms of item. A form is the text around an item's values:
 *
 *     - {op: move, dx: 2, dy: 1}     is     `- {op: move, dx: `  word  `, dy: `  word  `}\n`
 *
 * Once the item scanner has accepted an item, it would accept the same text around any other
 * values, with the same keys and lines. So such an item needs only its pieces compared, and shares
 * the first one's query_form. The operation, and a key with a null, are part of the text. The forms
 * are kept as a tree of pieces, and those that start alike share them. */
#ifndef JOBFILE_FAST_ITEM_FORMS_H
#define JOBFILE_FAST_ITEM_FORMS_H

#include "jobfile/fast/item_steps.h"

enum { MAX_FORM_PAIRS = 16, MAX_FORM_PIECES = 256, ECHOED_NAME_ROOM = 16 };
enum { MAX_PIECE_SIZE = 120, MAX_VALUE_SIZE = 120 };

_Static_assert((int)MAX_PIECE_SIZE <= BUFFER_SLACK, "a piece is compared past the end of the text");
_Static_assert((MAX_FORM_PAIRS + 1) * (MAX_PIECE_SIZE + MAX_VALUE_SIZE) <= MAX_ITEM_SIZE,
               "an item of a known form is never too long");

/* The text before a value; or that after an item's last, with the start of the next item. */
typedef struct form_piece {
    text_start start;
    struct form_piece *next;  /* the first to try after its value; NULL at an item's end */
    struct form_piece *other; /* to try if this one does not fit */
    size_t size;

    /* Of the pair whose value follows */
    char echoed_name[ECHOED_NAME_ROOM]; /* with its = */
    size_t name_size;
    size_t name_back; /* the name starts this far before the value */
    key key;          /* NO_KEY for one that is ignored */
    bool takes_text;  /* and not only a single word, which is quicker to read */

    /* Of the item, in its last piece */
    uint32_t form, lines, op_size, lookahead;

    char text[MAX_PIECE_SIZE];
} form_piece;

/* Those of one scan, as their numbers are one list's. It must not move. */
typedef struct item_forms {
    form_piece *first;
    size_t count;
    form_piece pieces[MAX_FORM_PIECES];
} item_forms;

typedef struct {
    span name, value;
    key key;
} scanned_pair;

/* An item that the scanner has accepted. */
typedef struct {
    span text;
    size_t lookahead; /* the bytes after it that may_end_item has accepted */
    bool has_list;
    key_set empty_keys;
    size_t count; /* which may be more than are kept */
    scanned_pair pairs[MAX_FORM_PAIRS];
} scanned_item;

/* Returns the last piece of the item's form, or NULL if it cannot be learnt. A new piece is tried
 * before the others, so one that takes text hides its like that takes only words. */
form_piece *item_forms_learn(item_forms *self, marked_text marked, const scanned_item *item,
                             bool *has_only_words);

/* Adds queries and moves the scan past them, up to the first item of another form. */
void item_forms_take(const item_forms *self, marked_text marked, item_scan *scan, query_list *list);

#endif
