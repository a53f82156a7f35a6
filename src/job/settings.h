/* A job's keys as they were written, in a job file or as flags. */
#ifndef JOB_SETTINGS_H
#define JOB_SETTINGS_H

#include "batch/key.h"

/* A query's keys are settings too, under the same numbers. */
typedef unsigned setting_id;

enum {
    SET_NAME = KEY_COUNT,
    SET_VARS,
    SET_INPUT,
    SET_OUTPUT,
    SET_INPUT_FORMAT,
    SET_OUTPUT_FORMAT,
    SET_FROM,
    SET_COLUMNS,
    SET_KEEP,
    SET_PREFIX,
    SET_STATUS,
    SET_HEADER,
    SET_HEADER_LINE,
    SET_WIDTH,
    SET_OUTPUT_HEADER,
    SET_DELIMITER,
    SET_DECIMAL,
    SET_OUTPUT_DELIMITER,
    SET_ESCAPE_FORMULAS,
    SET_SPREADSHEET,
    SET_TEMPLATE,
    SET_PATTERN,
    SET_REGION,
    SET_BBOX,
    SET_REGION_FROM,
    SET_WHERE,
    SET_PROPERTIES,
    SET_BY,
    SET_SUM,
    SET_MEAN,
    SET_MIN,
    SET_MAX,
    SET_WEIGHT,
    SET_MIN_COUNT,
    SET_THEN,
    SET_ON_ERROR,
    SET_REJECTS,
    SET_BASELINE,
    SET_PLOT,
    SET_COLOR,
    SET_OUTLINE,
    SETTING_COUNT,
    NO_SETTING = SETTING_COUNT
};

typedef enum {
    SETTING_TEXT,
    SETTING_BOOLEAN,
    SETTING_PATH,
    SETTING_JOINED, /* a list kept as one text, with commas */
    SETTING_LIST,
    SETTING_PATHS,
    SETTING_PAIRS, /* its items are a key, a value, a key, ... */
    SETTING_STEPS,
} setting_type;

/* What a job reads and writes. */
typedef enum { JOB_TABLE = 1, JOB_FOLD = 2, JOB_REPORT = 4, JOB_BARE = 8 } job_kind;

typedef struct {
    const char *name;
    setting_type type;
    unsigned kinds; /* of job that have a use for it */
    const char *value_name;
    const char *summary;
    const char *other_name;
    const char *flag;         /* if not its name: a flag gives one pair of a mapping */
    const char *example_pair; /* as a flag's value */
    const char *if_false;     /* the summary of --no-NAME, where false is not the same as unset */
    unsigned feature;         /* the job_feature that an operation must use, or 0 */
    bool names_columns;       /* that an operation reads beside its keys */
    bool is_of_step;          /* each step has its own, and inherits none */
} setting_info;

setting_info setting_describe(setting_id id);

/* Ignores case. NO_SETTING if there is none. */
setting_id setting_find(span name);

void setting_offer_all(suggestion *to);

typedef struct {
    setting_id id;
    location where;
    buffer *items;          /* each has a terminator */
    struct settings *steps; /* in place of items, for `then` */
    size_t count;
} setting;

/* A zeroed one is empty and ready. */
typedef struct settings {
    setting *entries;
    size_t count;
    location where; /* of a step */
} settings;

/* NULL if it is not set, or if `self` is NULL. */
const setting *settings_get(const settings *self, setting_id id);

/* The query's keys that are among them. */
key_set settings_keys(const settings *self);

/* The setting, with no items unless `keep_items`. It moves when another is added. */
setting *settings_open(settings *self, setting_id id, location where, bool keep_items);

void setting_add(setting *self, span item);

/* Sets the four keys that the bbox among these settings stands for. */
bool settings_spread_bbox(settings *self, problem *why);

enum { MAX_LATER_STEPS = 32 };
#define TOO_MANY_STEPS "then has more than %d steps; give the rest to a second job"

/* Adds an empty step to `then`. It moves when another is added. NULL if there are too many. */
settings *setting_add_step(setting *then, location where, problem *why);

void settings_free(settings *self);

/* A setting's text as a value. A setting that is NULL gives the fallback. */

static inline span setting_text(const setting *entry)
{
    return buffer_span(&entry->items[0]);
}

static inline const char *setting_string(const setting *entry, const char *fallback)
{
    return entry ? entry->items[0].data : fallback;
}

bool setting_read_boolean(const setting *entry, bool fallback, bool *value, problem *why);
bool setting_read_delimiter(const setting *entry, char fallback, char *delimiter, problem *why);

/* From 1 to `most`; or 0 if it is not set. */
bool setting_read_count(const setting *entry, uint64_t most, uint64_t *count, problem *why);

#endif
