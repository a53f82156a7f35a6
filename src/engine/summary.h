/* What is said on standard error of a job that has run to its end. */
#ifndef ENGINE_SUMMARY_H
#define ENGINE_SUMMARY_H

#include "output/delivery.h"

void summary_tell(const delivery *done);

/* The rows that fail the job, apart from a baseline's. Each has a message, shown or not. */
uint64_t summary_faults(const delivery *done);

uint64_t summary_unmet_expects(const delivery *done);
uint64_t summary_blank_expects(const delivery *done);

#endif
