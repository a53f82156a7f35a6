/* What a check has to say against one job: its row errors and differences, a line each. */
#ifndef CHECK_FINDINGS_H
#define CHECK_FINDINGS_H

#include "text/problem.h"

/* Set `most`, and zero the rest. */
typedef struct {
    uint64_t most;
    uint64_t count;
    buffer lines; /* printable, each with a line end */
} findings;

static inline bool findings_have_room(const findings *self)
{
    return self->count < self->most;
}

/* The text may hold any bytes. It is dropped if there is no room. */
static inline void findings_add(findings *self, location where, span text)
{
    if (!findings_have_room(self))
        return;
    self->count++;
    message_add_line(&self->lines, where, text);
}

static inline void findings_free(findings *self)
{
    buffer_free(&self->lines);
}

#endif
