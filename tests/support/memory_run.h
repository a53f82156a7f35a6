/* Runs a job in this process, from text to a transcript of its output and messages.
 *
 * The linker routes the program's file access through here (--wrap), so whatever paths the text
 * names, nothing but the text is read and nothing is written. */
#ifndef TESTS_MEMORY_RUN_H
#define TESTS_MEMORY_RUN_H

#include "kernel/kernel.h"

typedef struct {
    const struct kernel *kernel;
    const char *job_file; /* NULL if the text is the job file; else the text is its input, - */
    bool uses_fast_items;
} memory_run_options;

/* The transcript is the output, then the messages, then how the run ended. */
void run_in_memory(span text, const memory_run_options *options, buffer *transcript);

/* Whether a job file, or with job_file set a table, gives the same transcript on the portable
 * kernel without fast items as on the best kernel with them. A job file is tried as a short
 * one, and then as a long one: not held, and in small chunks on several threads. */
bool runs_alike_both_ways(span text, const char *job_file);

#endif
