/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "engine/run.h"

/* Those of checks come first, and then those of generate. */
typedef enum {
    OPTION_CHECK,
    OPTION_UPDATE_BASELINE,
    OPTION_STRICT,
    OPTION_JUNIT,
    OPTION_MAX_MESSAGES,
    OPTION_EXPLAIN,
    OPTION_JUDGE,
    OPTION_RUN,
    OPTION_TIME_LIMIT,
    OPTION_CASE_COUNT,
    OPTION_SEED,
    OPTION_PAIRS,
    OPTION_THREADS,
    OPTION_KERNEL,
    OPTION_NO_SYNC,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_HELP,
    OPTION_HELP_ALL,
    OPTION_VERSION,
    OPTION_COUNT
} program_option;

typedef struct {
    const char *name;
    char letter;
    const char *value_name;
    const char *summary;
} option_info;

/* The options that are not a job's keys. */
extern const option_info program_options[OPTION_COUNT];

typedef struct {
    const char *given[OPTION_COUNT]; /* the value, "" for one that takes none, or NULL */
    settings flags;
    settings *last_step; /* of those after `then`, or NULL */
    const operation *op; /* the one that the first operand names */
    bool generates;      /* that is "generate" instead */
    char **operands;     /* after that */
    size_t operand_count;
} options;

/* A setting's flag, without its dashes. */
phrase flag_name(setting_id id);

bool options_parse(options *self, int argc, char **argv, problem *why);

/* Leaves *value as it is if the option was not given. */
bool option_read_number(const options *self, program_option which, uint64_t least, uint64_t *value,
                        problem *why);

#endif
