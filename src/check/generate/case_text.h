/* Generated cases as text, with their answers. As with the cases, no byte may ever change. */
#ifndef CHECK_GENERATE_CASE_TEXT_H
#define CHECK_GENERATE_CASE_TEXT_H

#include "check/generate/cases.h"

typedef enum { CASES_CSV, CASES_JSONL, CASES_YAML, CASES_JUDGE, CASE_FORMAT_COUNT } case_format;

extern const char *const case_format_names[CASE_FORMAT_COUNT];

void case_text_begin(buffer *out, case_format format, case_kind kind);

void case_text_add(buffer *out, case_format format, const case_request *request, uint64_t id,
                   generated_case next);

#endif
