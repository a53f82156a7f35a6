/* Runs a job over its tables, one after another. */
#ifndef JOB_TABLE_H
#define JOB_TABLE_H

#include "job/delivery.h"

bool table_run(delivery *out);

#endif
