/* Where the reading of a YAML text has got to: for events.c to advance, and for messages to quote.
 */
#ifndef JOBFILE_YAML_PARSER_STATE_H
#define JOBFILE_YAML_PARSER_STATE_H

#include "jobfile/yaml/anchors.h"
#include "jobfile/yaml/yaml_input.h"

#include <yaml.h>

typedef struct {
    yaml_input input;
    yaml_parser_t parser;
    yaml_event_t raw;
    anchors anchors;

    event now;
    event open[MAX_NESTING];       /* the collections that it is inside, or starts */
    uint64_t numbers[MAX_NESTING]; /* of those, in the order that they were opened, from 1 */
    uint64_t opened;
    size_t depth;
    uint64_t long_quote_line; /* where it began, if it is a quoted scalar of several lines */

    /* Events that are to be given again, each an `event` and then its text */
    buffer remembered;
    size_t next_remembered;
    bool is_remembering;

    uint64_t size;       /* of all the events so far, as expanded */
    uint64_t query_line; /* of the query that is being read, or 0 */
    uint64_t query_start;
} events;

static inline location events_place(const events *self, uint64_t line)
{
    return (location){self->input.name, line};
}

#endif
