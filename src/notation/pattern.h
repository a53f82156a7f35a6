/* Finds a tile inside text, such as a URL or a log's line. A pattern is made once for a job, and
 * then only read. */
#ifndef NOTATION_PATTERN_H
#define NOTATION_PATTERN_H

#include "query/notation.h"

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
