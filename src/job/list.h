/* Runs a list of queries, and writes a report or bare results. */
#ifndef JOB_LIST_H
#define JOB_LIST_H

#include "job/delivery.h"

bool list_run(delivery *out, const query_feed *feed);

#endif
