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

/* A cursor is run only as far as it matches, and then begun again. */
static bool results_match(span expected, batch *rows, size_t row, bool has_cursor)
{
    const results *found = &rows->results;
    bool matches = true;
    while (matches && (!has_cursor || batch_next_results(rows))) {
        const size_t first = has_cursor ? 0 : row;
        for (size_t i = first; i < (has_cursor ? found->count : first + 1); i++)
            for (size_t column = 0; matches && column < found->column_count; column++)
                matches = match_next_column(&expected, results_column(found, i, column),
                                            rows->plan->columns[column]->type);
        if (!has_cursor)
            break;
    }
    if (has_cursor)
        batch_begin_row(rows, row);
    return matches && match_is_over(expected);
}

bool expectation_test(span expected, batch *rows, size_t row, row_outcome *result)
{
    if (result->state == ROW_ERROR && span_is(span_trim(expected), "error"))
        *result = (row_outcome){ROW_REFUSED, NO_KEY, SPAN(""), false};
    else if (result->state == ROW_ERROR)
        result->state = ROW_UNMET;
    else if (result->state == ROW_MISSING ||
             !results_match(match_unwrap(expected), rows, row, result->has_cursor))
        *result = (row_outcome){ROW_MISMATCH, KEY_EXPECT, SPAN(""), result->has_cursor};
    return result->state != ROW_MISMATCH;
}

void expectation_explain(span expected, batch *rows, size_t row, bool has_cursor, buffer *message)
{
    buffer_printf(message, ": expect is %s%s, but quadbatch gives ",
                  quoted(match_unwrap(expected)).text,
                  rows->plan->origin == ORIGIN_FLAGS ? "" : " in the file");
    if (rows->states[row] == ROW_MISSING) {
        buffer_add(message, SPAN("nothing, as a value is missing"));
        return;
    }
    buffer given = {0};
    if (!has_cursor)
        add_result(&given, &rows->results, row);
    while (has_cursor && given.size < SHOWN_RESULT_SIZE && batch_next_results(rows))
        for (size_t i = 0; i < rows->results.count && given.size < SHOWN_RESULT_SIZE; i++)
            add_result(&given, &rows->results, i);
    if (has_cursor)
        batch_begin_row(rows, row);
    buffer_add(message, span_of(quoted(buffer_span(&given)).text));
    buffer_free(&given);
}
