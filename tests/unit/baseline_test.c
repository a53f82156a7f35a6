/* Baselines with known edits: each row that is changed, added or removed is one difference. */
#include "check/align.h"
#include "check/baseline.h"
#include "support/check.h"
#include "support/random.h"

#include <stdlib.h>
#include <unistd.h>

/* Rows are "INPUT,RESULT". */
typedef struct {
    buffer stored, made;
    random_state random;
    unsigned period; /* after which the inputs repeat; 0 if they never do */
    unsigned next_input;
    uint64_t changed, added, removed;
} edited_table;

typedef enum { KEEP, CHANGE, ADD, REMOVE } edit;

static void apply(edited_table *self, edit what, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const unsigned number = self->next_input++;
        const unsigned input = self->period ? number % self->period : number;
        if (what != ADD)
            buffer_printf(&self->stored, "%u,%u\n", input, input * 7);
        if (what != REMOVE)
            buffer_printf(&self->made, "%u,%u%s\n", input, input * 7, what == CHANGE ? "x" : "");
    }
    self->changed += what == CHANGE ? count : 0;
    self->added += what == ADD ? count : 0;
    self->removed += what == REMOVE ? count : 0;
}

static void give_in_chunks(edited_table *self, baseline *stored)
{
    problem why = {0};
    for (span rest = buffer_span(&self->made); rest.size > 0;) {
        span chunk = {rest.data, smaller(rest.size, 1 + random_size(&self->random, 17))};
        while (chunk.data[chunk.size - 1] != '\n')
            chunk.size++;
        CHECK(baseline_compare(
            stored, (written_rows){chunk, SPAN(""), span_count_line_ends(chunk), 0}, &why));
        rest = span_from(rest, chunk.size);
    }
    CHECK(baseline_finish(stored, &why));
}

static uint64_t count_lines_with(const findings *found, span word)
{
    uint64_t count = 0;
    span rest = buffer_span(&found->lines);
    for (span line; span_split(&rest, '\n', &line);)
        count += span_contains(line, word);
    return count;
}

static void check_edits_are_found(edited_table *self, column_role first_column)
{
    const baseline_column columns[] = {{COLUMN_TEXT, first_column}, {COLUMN_INDEX, HOLDS_RESULT}};
    const baseline_format format = {SPAN("input,result\n"), columns, COUNT_OF(columns), ',',
                                    .most_shown = UINT64_MAX};
    char path[] = "baseline_test.XXXXXX";
    const int file = mkstemp(path);
    CHECK_EQUAL(write(file, self->stored.data, self->stored.size), self->stored.size);
    close(file);
    findings found = {.most = UINT64_MAX};
    baseline *stored = baseline_open(path, "b", &format, &found, &(problem){0});
    give_in_chunks(self, stored);
    unlink(path);
    CHECK_EQUAL(count_lines_with(&found, SPAN("removed row")), self->removed);
    CHECK_EQUAL(count_lines_with(&found, SPAN("added row")), self->added);
    CHECK_EQUAL(baseline_differences(stored), self->changed + self->added + self->removed);
    baseline_free(stored);
    findings_free(&found);
    buffer_free(&self->stored);
    buffer_free(&self->made);
}

/* Kept rows part the edits, since a row that is added where another is removed was changed. */
static void scattered_edits_are_found_once_each(void)
{
    for (unsigned seed = 0; seed < 200; seed++) {
        edited_table table = {.random = seed};
        for (unsigned edits = random_below(&table.random, 12); edits > 0; edits--) {
            const edit what = (edit)(1 + random_below(&table.random, 3));
            const size_t count = 1 + random_size(&table.random, 4);
            apply(&table, what, count);
            apply(&table, KEEP, 40 + random_size(&table.random, 8));
        }
        const edit last = (edit)random_below(&table.random, 4);
        apply(&table, last, 1 + random_size(&table.random, 3));
        check_edits_are_found(&table, seed % 2 ? HOLDS_INPUT : HOLDS_RESULT);
    }
}

static void runs_longer_than_a_window_are_found_exactly(void)
{
    static const size_t lengths[] = {WINDOW_ROWS - 3, 5 * WINDOW_ROWS / 2};
    static const size_t rows_after[] = {0, 3, 3 * WINDOW_ROWS / 2};
    for (edit what = CHANGE; what <= REMOVE; what++) {
        for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(rows_after); i++) {
            edited_table table = {.random = i};
            apply(&table, KEEP, 10);
            apply(&table, what, lengths[i % COUNT_OF(lengths)]);
            apply(&table, KEEP, rows_after[i / COUNT_OF(lengths)]);
            check_edits_are_found(&table, HOLDS_INPUT);
        }
    }
}

static void a_removed_row_is_found_among_changed_results(void)
{
    edited_table table = {0};
    apply(&table, CHANGE, 100);
    apply(&table, REMOVE, 1);
    apply(&table, CHANGE, WINDOW_ROWS);
    apply(&table, REMOVE, (size_t)2 * WINDOW_ROWS);
    apply(&table, CHANGE, (size_t)2 * WINDOW_ROWS);
    check_edits_are_found(&table, HOLDS_INPUT);
}

static void edits_may_leave_no_run_of_rows_whole(void)
{
    static const size_t spacings[] = {1, 3, 100};
    for (edit what = CHANGE; what <= REMOVE; what++) {
        for (size_t i = 0; i < COUNT_OF(spacings); i++) {
            edited_table table = {0};
            while (table.next_input < 3 * WINDOW_ROWS) {
                apply(&table, what, spacings[i]);
                apply(&table, KEEP, 1);
            }
            check_edits_are_found(&table, HOLDS_INPUT);
        }
    }
}

static void rows_may_repeat(void)
{
    static const unsigned periods[] = {3, 7, 1000};
    for (edit what = CHANGE; what <= REMOVE; what++) {
        for (size_t i = 0; i < COUNT_OF(periods); i++) {
            edited_table table = {.period = periods[i]};
            for (size_t edits = 0; edits < 3; edits++) {
                apply(&table, what, 1);
                apply(&table, KEEP, WINDOW_ROWS / 2);
            }
            check_edits_are_found(&table, HOLDS_INPUT);
        }
    }
}

RUN_TESTS(TEST(scattered_edits_are_found_once_each),
          TEST(runs_longer_than_a_window_are_found_exactly),
          TEST(a_removed_row_is_found_among_changed_results),
          TEST(edits_may_leave_no_run_of_rows_whole), TEST(rows_may_repeat))
