/* How a list's items are laid out, and how far a scan of them has got. */
#ifndef JOBFILE_FAST_ITEM_SCAN_H
#define JOBFILE_FAST_ITEM_SCAN_H

#include "core/bits.h"
#include "jobfile/fast/scalars.h"
#include "list/query_list.h"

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

ITEM_STEP bool item_scan_goes_on(const item_scan *self, const query_list *list)
{
    return self->at < self->stop && !(self->stops_when_full && query_list_is_full(list));
}

ITEM_STEP const char *skip_indent(const char *at)
{
    for (;; at += 8) {
        const uint64_t others = load_word(at) ^ EACH_BYTE(' ');
        if (others != 0)
            return at + lowest_bit(others) / 8;
    }
}

ITEM_STEP bool has_indent(const char *at, size_t indent)
{
    if (indent <= 8)
        return ((load_word(at) ^ EACH_BYTE(' ')) & last_index(8 * (unsigned)indent)) == 0;
    return (size_t)(skip_indent(at) - at) >= indent;
}

ITEM_STEP bool is_visible_or_space(char byte)
{
    return (uint8_t)(byte - ' ') <= '~' - ' ';
}

/* libyaml looks four characters past the dash or comma that ends an item. If it refused one of
 * those the item would never be given, so they must be ones that it takes. */
ITEM_STEP bool starts_item(const char *at, item_layout layout)
{
    if (layout.style == ITEMS_IN_BRACKETS)
        return at[0] == '{' && (is_visible_or_space(at[1]) || is_line_end(at[1])) &&
               (is_visible_or_space(at[2]) || is_line_end(at[2]) || at[2] == '\t');
    const size_t indent = (size_t)layout.indent;
    return has_indent(at, indent) && at[indent] == '-' && at[indent + 1] == ' ' &&
           is_visible_or_space(at[indent + 2]) && is_visible_or_space(at[indent + 3]);
}

/* Whether an item may be taken if it ends here. A line of JSON needs nothing to follow it. */
ITEM_STEP bool may_end_item(const char *at, item_layout layout)
{
    return layout.style == ITEMS_ON_LINES || starts_item(at, layout);
}

#endif
