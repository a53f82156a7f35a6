#include "output/expectation.h"

#include "check/match.h"
#include "query/evaluate.h"

enum { SHOWN_RESULT_SIZE = 100 };

/* A result's columns with spaces between them, as an expect is written. */
static void add_result(buffer *text, const results *found, size_t i)
{
    for (size_t column = 0; column < found->column_count; column++) {
        buffer_add(text, (span){" ", text->size > 0});
        buffer_add(text, results_column(found, i, column));
    }
}

/* A cursor is run only as far as it matches or can be shown, and then begun again. */
static bool results_match(span wanted, batch *rows, size_t row, bool has_cursor, buffer *shown)
{
    const results *found = &rows->results;
    bool matches = true;
    while (!has_cursor || batch_next_results(rows)) {
        const size_t first = has_cursor ? 0 : row;
        for (size_t i = first; i < (has_cursor ? found->count : first + 1); i++) {
            for (size_t column = 0; matches && column < found->column_count; column++)
                matches = match_start(&wanted, results_column(found, i, column), ' ',
                                      rows->plan->has_degrees);
            if (shown && shown->size < SHOWN_RESULT_SIZE)
                add_result(shown, found, i);
        }
        if (!has_cursor || !matches)
            break;
    }
    if (has_cursor)
        batch_begin_row(rows, row);
    return matches && match_is_over(wanted);
}

void expectation_test(span expected, batch *rows, size_t row, buffer *message, row_outcome *result)
{
    const bool is_missing = result->state == ROW_MISSING;
    if (result->state == ROW_ERROR && span_is(span_trim(expected), "error")) {
        *result = (row_outcome){ROW_REFUSED, NO_KEY, SPAN(""), false};
        return;
    }
    if (result->state == ROW_ERROR) {
        result->state = ROW_UNMET;
        return;
    }
    if (!is_missing && results_match(expected, rows, row, result->has_cursor, NULL))
        return;
    buffer got = {0};
    if (!is_missing)
        results_match(expected, rows, row, result->has_cursor, &got);
    message->size = 0;
    buffer_printf(message, "result does not match expect: wanted %s, got %s; correct %s",
                  quoted(expected).text,
                  is_missing ? "nothing, as a value is missing" : quoted(buffer_span(&got)).text,
                  "the query or its expect");
    buffer_free(&got);
    *result = (row_outcome){ROW_MISMATCH, KEY_EXPECT, buffer_span(message), result->has_cursor};
}
