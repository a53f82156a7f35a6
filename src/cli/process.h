/* The process's signals, descriptors and CPUs. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

enum { EXIT_DONE = 0, EXIT_DONE_WITH_FAULTS = 1, EXIT_NOT_DONE = 2 };

/* From here on, a signal or a lack of memory leaves no temporary file behind. */
void process_prepare(void);

/* Those that it may run on, or fewer if its cgroup has a quota. */
unsigned process_cpu_count(void);

#endif
