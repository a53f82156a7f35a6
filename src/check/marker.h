/* Marks another program's answers to a judge's cases. They are compared as text, answer N with case
 * N. They come from a file, a line each, or from running the program on each case. */
#ifndef CHECK_MARKER_H
#define CHECK_MARKER_H

#include "check/findings.h"
#include "io/program.h"
#include "io/source.h"

/* Zero it, and then set `program` or call marker_open_answers. All calls must be on one thread. */
typedef struct {
    program program;
    uint64_t differences;

    /* The rest is private. */
    buffer cases, case_text; /* those that wait for their right answers */
    uint64_t case_count;
    source answers;
    buffer unread;
    size_t at;
    uint64_t answer_line, answer_count;
} marker;

bool marker_open_answers(marker *self, const char *path, problem *why);

/* `input` is what the program reads, and `name` what a message shows. The file's name must outlive
 * the marker. */
void marker_add_case(marker *self, location where, span name, span input);

/* Takes the right answers to the oldest cases, a line each. */
bool marker_compare(marker *self, span right_answers, findings *found, problem *why);

/* After the last case: too few answers, or too many, are one more difference. */
bool marker_finish(marker *self, findings *found, problem *why);

void marker_free(marker *self);

#endif
