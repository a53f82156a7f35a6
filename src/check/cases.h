/* Test cases for other people's implementations of a move, a Z-order lookup or interleave. */
#ifndef CHECK_CASES_H
#define CHECK_CASES_H

#include "quadbatch.h"
#include "text/buffer.h"

typedef enum { CASES_MOVE, CASES_ZORDER, CASES_INTERLEAVE, CASE_KIND_COUNT } case_kind;

extern const char *const case_kind_names[CASE_KIND_COUNT];

/* A lookup's offsets are zero. A case of interleave has coords and, if it is chosen, a depth. */
typedef struct {
    qb_cell cell;
    qb_offset dx, dy;
    uint64_t coords[QB_MAX_AXES];
} generated_case;

typedef struct {
    case_kind kind;
    unsigned least_depth, most_depth; /* from 1 to 64 */
    uint64_t seed;
    size_t axes; /* for interleave, whose depths are the bits of each */
    span axis_names[QB_MAX_AXES];
} case_request;

typedef struct {
    case_request request;
    buffer chosen; /* of generated_case: those that come before the random ones */
    size_t given;
    uint64_t random_state;
} case_generator;

void case_generator_begin(case_generator *self, case_request request);

/* There is always another. No offset is past 2^most_depth, as in the judge's problem. */
generated_case case_generator_next(case_generator *self);

void case_generator_free(case_generator *self);

/* Generated cases as text, with their answers. As with the cases, no byte may ever change. */

typedef enum { CASES_CSV, CASES_JSONL, CASES_YAML, CASES_JUDGE, CASE_FORMAT_COUNT } case_format;

extern const char *const case_format_names[CASE_FORMAT_COUNT];

void case_text_begin(buffer *out, case_format format, const case_request *request);

void case_text_add(buffer *out, case_format format, const case_request *request, uint64_t id,
                   generated_case next);

#endif
