/* Turns libyaml's errors into the right line and a likely cause. */
#ifndef JOBFILE_YAML_SYNTAX_ERRORS_H
#define JOBFILE_YAML_SYNTAX_ERRORS_H

#include "jobfile/yaml/parser_state.h"

void explain_syntax_error(events *self, problem *why);
void explain_long_scalar(const events *self, uint64_t line, problem *why);

/* For a document that is neither a mapping nor a list. */
void explain_not_a_job(const events *self, span start, problem *why);

#endif
