/* A document's anchored nodes, recorded as events with their own aliases expanded. */
#ifndef JOBFILE_YAML_ANCHORS_H
#define JOBFILE_YAML_ANCHORS_H

#include "jobfile/yaml/event.h"
#include "text/problem.h"

enum { MAX_NESTING = 32 };

typedef struct anchor anchor;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer tape;
    void *names;
    anchor *open[MAX_NESTING + 1];
    size_t open_count;
    size_t spent;     /* of the limit on anchored data */
    size_t next, end; /* of the replay */
} anchors;

/* Names the node whose first event is recorded next. `depth` is that of the node's parent. */
void anchors_define(anchors *self, span name, size_t depth);

/* Takes every event, with the depth after it. */
bool anchors_record(anchors *self, const event *seen, size_t depth, location where, problem *why);

bool anchors_begin_replay(anchors *self, span name, location where, problem *why);

/* False when no replay is under way. */
bool anchors_replay(anchors *self, event *next);

void anchors_clear(anchors *self);

#endif
