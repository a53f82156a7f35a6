/* The first line is a pattern, and the rest is text to search. A tile that is found, written by the
 * same form as a template, must be found again. */
#include "fuzz/fuzz.h"
#include "notation/path.h"
#include "support/reference.h"
#include "support/written_path.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const unsigned depth = (unsigned)(size % (QB_MAX_DEPTH + 1));
    span text = {(const char *)data, size}, form, match;
    problem why = {0};
    qb_cell cell = {0}, again;
    if (!span_split(&text, '\n', &form))
        return 0;
    path_template *writer = path_template_new(form, &why);
    path_pattern *pattern = path_pattern_new(form, &why);
    const bool is_found =
        pattern && path_pattern_find(pattern, text, depth, &match, &cell) == PATTERN_FOUND;
    if (writer) {
        const span path = written_path(writer, &kernel_portable, is_found ? cell : (qb_cell){0});
        if (is_found && (path_pattern_find(pattern, path, depth, &match, &again) != PATTERN_FOUND ||
                         !same_cell(cell, again)))
            abort_if_different("the tile of a path");
    }
    path_template_free(writer);
    path_pattern_free(pattern);
    problem_free(&why);
    return 0;
}
