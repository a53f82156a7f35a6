/* The columns that a table job writes. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/head.h"

typedef struct {
    uint32_t *kept; /* the input columns that pass through */
    size_t kept_count;
    bool keeps_all; /* in their own order */
    buffer header;
    buffer comparisons; /* a baseline_rule for each column */
} table_layout;

/* Free it even if this fails. */
bool table_layout_make(table_layout *self, const struct job *job, const table_head *head,
                       const struct plan *plan, problem *why);
void table_layout_free(table_layout *self);

#endif
