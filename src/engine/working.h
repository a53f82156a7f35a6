/* The working of a move or a lookup, as a student would write it out. */
#ifndef ENGINE_WORKING_H
#define ENGINE_WORKING_H

#include "engine/stage.h"

/* Refuses any other operation. */
bool working_can_show(const operation *op, location where, problem *why);

/* Adds a row's working in each step up to this one, under a heading that names its case. */
void working_add(buffer *out, const stage *last, size_t row, span heading, span fault);

#endif
