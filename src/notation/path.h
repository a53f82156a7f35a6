/* Paths and URLs, described by text with placeholders, as in '{z}/{x}/{y}.png'. A template writes
 * them and a pattern reads them. */
#ifndef NOTATION_PATH_H
#define NOTATION_PATH_H

#include "notation/notation.h"

enum { MAX_PATH_FORM_SIZE = 4096 };

typedef struct {
    span text;                /* padded; literal text, or else the placeholder with its braces */
    const notation *notation; /* NULL for literal text */
    size_t column;            /* of the notation, which the placeholder stands for */
} path_part;

typedef struct {
    path_part *parts; /* no two of text are next to each other */
    size_t count;
    buffer texts;
} path_form;

/* Writes cells as paths or URLs. A template is made once for a job, and then only read. */

typedef struct path_template {
    /* Describes `path` for this template. It prints by the results' `template`. A path
     * is users' text, so it may hold any delimiter, a quote or a backslash. */
    notation notation;
    path_form form;
} path_template;

/* NULL if the text is no template. The problem has no location. */
path_template *path_template_new(span text, problem *why);
void path_template_free(path_template *self);

/* Finds a tile inside text, such as a URL or a log's line. A pattern is made once for a job, and
 * then only read. */

typedef struct path_pattern path_pattern;

/* NULL if the text is no pattern, or does not name exactly one tile. The problem has no location.
 */
path_pattern *path_pattern_new(span text, problem *why);
void path_pattern_free(path_pattern *self);

/* Stands in for tile_notation as a plan's `from`, with path_pattern_read in place of its `read`.
 * It has `depth` among its keys if the pattern does not give one. */
const notation *path_pattern_notation(const path_pattern *self);

/* As a notation's `read`, from the key `tile`. */
void path_pattern_read(const path_pattern *self, batch *rows);

typedef enum { PATTERN_FOUND, PATTERN_NO_MATCH, PATTERN_TOO_DEEP, PATTERN_OFF_GRID } pattern_status;

/* `depth` is used if the pattern gives none. *match is the text that matched, if any did. Time is
 * linear in the text. */
pattern_status path_pattern_find(const path_pattern *self, span text, unsigned depth, span *match,
                                 qb_cell *cell);

#endif
