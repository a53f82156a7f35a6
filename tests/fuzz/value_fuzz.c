#include "fuzz/fuzz.h"

#include "notation/notation.h"
#include "text/problem.h"

/* The text is also run as the rows of a table in one of the notations. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span text = {(const char *)data, size};
    abort_if_different(compare_value_parsers(text));
    size_t readable = 0;
    const notation *choices[32];
    for (const notation *const *each = cell_notations; *each; each++)
        if ((*each)->read)
            choices[readable++] = *each;
    const phrase job = phrase_of("{input: '-', header: false, delimiter: ';', from: %s, to: %s}",
                                 readable > 0 ? choices[size % readable]->name : "",
                                 size % 7 == 0 ? "[bounds, point]" : "[grid, hilbert, quadrant]");
    abort_if_different(runs_alike_both_ways(text, job.text) ? NULL : "a notation's output");
    return 0;
}
