/* A job that writes results alone: of one query, or of a judge's cases. */
#ifndef LIST_SINGLE_QUERY_H
#define LIST_SINGLE_QUERY_H

#include "list/query_list.h"
#include "output/delivery.h"

/* In a list, a query with no plan is a row error. Here it is a mistake in the job, so this fails.
 */
bool single_query_layout(row_layout *self, const delivery *out);

/* A feed of one query that has no keys of its own. `is_asked` is a bool that starts false. */
bool single_query_fill(void *is_asked, query_list *list, problem *why);

#endif
