/* libyaml's events, with aliases and merges resolved and the limits enforced. */
#ifndef JOBFILE_YAML_EVENTS_H
#define JOBFILE_YAML_EVENTS_H

#include "jobfile/yaml/parser_state.h"

/* It must not move while it is open. The source stays the caller's. */
void events_open(events *self, source *text, size_t read_size);

/* For a text that stands at this line of a file. */
void events_open_text(events *self, span text, location where);

void events_close(events *self);

bool events_next(events *self, problem *why);

/* Goes to the first node of the next document that is not empty, or to the end. */
bool events_find_document(events *self, problem *why);

/* To look ahead from a document's first node, and come back to it. */
void events_remember(events *self);
void events_rewind(events *self);

/* Goes to the last event of the node that the current one starts. */
bool events_skip_node(events *self, problem *why);

/* Goes from the start of a key to the last event of its value. */
bool events_skip_pair(events *self, problem *why);

/* Goes to the name of the next pair in the mapping that is open at `depth`, or in one that it
 * merges with <<. *mapping numbers the one that the pair is written in. The caller reads on to the
 * value's last event. Returns false after the last pair; that is an error only if `why` is set. */
bool events_next_pair(events *self, size_t depth, uint64_t *mapping, problem *why);

/* Called at a key, it reads on to the value's last event. `mapping` numbers the mapping that the
 * pair is written in. */
typedef bool pair_reader(void *context, uint64_t mapping, problem *why);

/* Reads the mapping that the current event starts, and any that it merges with <<. */
bool events_read_pairs(events *self, pair_reader *read, void *context, problem *why);

typedef enum { CLAIM_WINS, CLAIM_LOSES, CLAIM_REPEATS } claim;

/* Whether a pair sets its key. *owner is the mapping that last did, or 0. A mapping's own keys beat
 * those that it merges, and an earlier merge beats a later. */
claim claim_key(uint64_t *owner, uint64_t mapping);

#endif
