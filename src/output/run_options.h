/* How a whole run is to go. It is settled before the first job, and any thread may read it. */
#ifndef OUTPUT_RUN_OPTIONS_H
#define OUTPUT_RUN_OPTIONS_H

#include "kernel/kernel.h"
#include "output/observer.h"

typedef enum { MODE_WRITE, MODE_CHECK, MODE_UPDATE } run_mode;

typedef struct {
    const struct kernel *kernel;
    unsigned threads;
    run_mode mode;
    const observer *observer;
    uint64_t max_messages; /* for each job; 0 for the usual numbers */
    bool is_strict;
} run_options;

#endif
