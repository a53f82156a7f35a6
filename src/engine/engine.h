/* Runs one job: opens its reader, binds its steps, and moves batches through them to a delivery. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "jobfile/query_list.h"
#include "output/delivery.h"

/* The feed gives the queries of a list, or a judge's cases. Any other job needs none. */
bool engine_run(delivery *out, const query_feed *feed);

#endif
