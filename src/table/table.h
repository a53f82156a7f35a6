/* Runs a job over its tables, one after another. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "table/sink.h"

bool table_run(delivery *out, const struct sink *sink, void *sink_state);

#endif
