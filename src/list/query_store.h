/* Lists of queries that wait to be answered, packed end to end. Memory that a process has not used
 * yet costs more than reading the queries does, so they take as little of it as they can. */
#ifndef LIST_QUERY_STORE_H
#define LIST_QUERY_STORE_H

#include "list/query_list.h"

/* The store is a buffer, and a place in it is the size that it had before a list was added. */
void query_store_add(buffer *store, const query_list *list);

/* Copies the list at this place to an empty one, and returns the place of the next. */
size_t query_store_get(const buffer *store, size_t place, query_list *list);

#endif
