/* Runs a job over its tables, one after another. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "output/delivery.h"

bool table_run(delivery *out);

#endif
