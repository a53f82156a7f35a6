/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "run/run.h"

typedef enum {
    OPTION_CHECK,
    OPTION_UPDATE_BASELINE,
    OPTION_JUDGE,
    OPTION_THREADS,
    OPTION_KERNEL,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_HELP,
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
    const operation *op; /* the one that the first operand names */
    char **operands;     /* after that */
    size_t operand_count;
} options;

/* A setting's flag, without its dashes. */
phrase flag_name(setting_id id);

bool options_parse(options *self, int argc, char **argv, problem *why);

#endif
