/* A job file's text on its way to libyaml, a line at a time, so that it is always known how far
 * libyaml has read. fast_items.c reads the same window and takes lines out of the feed. */
#ifndef JOBFILE_YAML_YAML_INPUT_H
#define JOBFILE_YAML_YAML_INPUT_H

#include "io/source.h"
#include "jobfile/yaml/json_escapes.h"

enum { MAX_SCALAR_SIZE = 1 << 20 };

/* A line whose first character other than a space is a dash. */
typedef struct {
    uint64_t offset, line;
    size_t column;
} dash_line;

typedef struct {
    source source;
    problem failure; /* of the source */
    buffer window;
    uint64_t window_offset; /* in the text, of the window's start */
    size_t at;              /* in the window, of the next byte for libyaml */
    buffer owed;            /* text for libyaml that comes before that */

    uint64_t line;          /* of `at`, from 1 and counted as libyaml counts */
    uint64_t piece_line;    /* of the last text that libyaml was given */
    uint64_t skipped_lines; /* which libyaml never saw */
    size_t indent;          /* the white space that the line has begun with */
    char line_starter;      /* the first byte after that; 0 if it is yet to come */
    uint32_t recent;        /* the last bytes, the latest lowest */
    json_state json;
    dash_line dashes[2]; /* the latest first */

    /* Since libyaml last gave an event. Comment lines and indentation do not count. */
    size_t unanswered_bytes, unanswered_directives;
    bool is_overfed; /* so the feed was cut off */
    bool has_ended;  /* as far as libyaml has been told; fast_items.c reads further ahead */
} yaml_input;

/* A yaml_read_handler_t. */
int yaml_input_feed(void *yaml_input_pointer, unsigned char *to, size_t room, size_t *size);

/* Reads more into the window, and drops what is well before `needed_from`, which is not past `at`.
 */
bool yaml_input_read_more(yaml_input *self, size_t needed_from);

/* So that a message can quote the whole of the line that `at` is in. */
void yaml_input_read_to_line_end(yaml_input *self);

/* Moves `at` forward to the start of a line. */
void yaml_input_jump(yaml_input *self, size_t at, uint64_t line);

/* A line at or shortly before `at`; empty if it has left the window. */
span yaml_input_line_text(const yaml_input *self, uint64_t line);

void yaml_input_close(yaml_input *self);

#endif
