/* The form that `template` and `pattern` share: text with placeholders, as in '{z}/{x}/{y}.png'. */
#ifndef NOTATION_PATH_FORM_H
#define NOTATION_PATH_FORM_H

#include "query/notation.h"

enum { MAX_PATH_FORM_SIZE = 4096 };

typedef enum { PART_TEXT, PART_X, PART_Y, PART_Y_FROM_BOTTOM, PART_NOTATION } path_part_kind;

typedef struct {
    path_part_kind kind;
    span text;                /* padded; literal text, or else the placeholder with its braces */
    const notation *notation; /* of PART_NOTATION; {z} is depth and {q} is quadkey */
} path_part;

typedef struct {
    path_part *parts; /* no two of text are next to each other */
    size_t count;
    buffer texts;
} path_form;

/* `setting` is its name in messages, which have no location. Free the form even after a failure. */
bool path_form_parse(path_form *self, span text, const char *setting, problem *why);
void path_form_free(path_form *self);

#endif
