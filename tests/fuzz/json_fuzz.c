#include "format/json/parser.h"
#include "fuzz/fuzz.h"
#include "support/json_twins.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const jobs[] = {
        "{input: '-', status: true}",
        "{input: '-', depth: 12, format: jsonl}",
        "{input: '-', op: cover, depth: 2, format: geojson}",
        "{input: '-', input_format: lines, pattern: '{z}/{x}/{y}'}",
    };
    static problem no_parser;
    const span text = {(const char *)data, size};
    if (json_parser_load("reading JSON", NOWHERE, &no_parser))
        abort_if_different(compare_json_readers(text, size % 7 + 1));
    abort_if_different(runs_alike_both_ways(text, jobs[size % 4]) ? NULL : "a table's output");
    return 0;
}
