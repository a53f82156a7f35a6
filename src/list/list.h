/* Runs a list of queries, and writes a report or bare results. */
#ifndef LIST_LIST_H
#define LIST_LIST_H

#include "list/query_list.h"
#include "output/delivery.h"

bool list_run(delivery *out, const query_feed *feed);

#endif
