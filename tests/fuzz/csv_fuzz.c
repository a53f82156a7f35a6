#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const jobs[] = {
        "{input: '-', status: true}",
        "{input: '-', op: move, escape_formulas: true, output_delimiter: ';'}",
        "{input: '-', depth: 12, keep: [1], to: [wkt, tile]}",
        "{input: '-', op: count, header: false, from: quadkey}",
    };
    const span text = {(const char *)data, size};
    abort_if_different(compare_csv_readers(text, size % 3 == 0 ? ';' : ','));
    abort_if_different(runs_alike_both_ways(text, jobs[size % 4]) ? NULL : "a table's output");
    return 0;
}
