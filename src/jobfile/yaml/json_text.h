/* A node of YAML, written out again as JSON: a query may hold a GeoJSON geometry as it is. */
#ifndef JOBFILE_YAML_JSON_TEXT_H
#define JOBFILE_YAML_JSON_TEXT_H

#include "jobfile/yaml/events.h"

/* Appends the node that the current event starts, and goes to its last event. */
bool json_text_add_node(events *from, buffer *out, problem *why);

#endif
