#include "table/header/headless.h"

/* With the right delimiter, no key's field holds another. Degrees may hold a comma. */
static bool has_clean_keys(const binding *bound, const csv_record *row)
{
    static const char delimiters[] = USUAL_DELIMITERS;
    key_set left = bound->keys & VALUE_KEYS;
    for (key each; take_key(&left, &each);) {
        const span text = csv_field(row, bound->columns[each]);
        for (const char *other = delimiters + (key_table[each].type == TYPE_DEGREES); *other;
             other++)
            if (span_has(text, *other))
                return false;
    }
    return row->count >= binding_width(bound);
}

/* The one that leaves the first row's keys clean, and then gives it the most fields. */
static char likeliest_delimiter(table_start *start, const binding *bound, size_t first)
{
    const csv_record *row = &start->lines.record;
    char best = start->delimiters[0];
    bool best_is_clean = false;
    size_t best_count = 0;
    for (const char *each = start->delimiters; *each && !is_last_resort(start, *each); each++) {
        if (preview_record(&start->lines, first, *each, LINE_NEEDED) != CSV_OK)
            continue;
        const bool is_clean = has_clean_keys(bound, row);
        if (is_clean != best_is_clean ? is_clean : row->count > best_count) {
            best = *each;
            best_is_clean = is_clean;
            best_count = row->count;
        }
    }
    return best;
}

typedef struct {
    size_t good, bad, all;
} row_tally;

static row_tally tally_rows(table_start *start, const binding *bound, size_t at, char delimiter,
                            size_t most)
{
    row_tally rows = {0};
    for (; rows.all < most && preview_next_row(&start->lines, &at, delimiter); rows.all++) {
        const csv_record *row = &start->lines.record;
        const row_state state =
            row->count < start->job->width ? ROW_ERROR : probe_row(&start->values, bound, row);
        rows.good += state == ROW_OK;
        rows.bad += state == ROW_ERROR;
    }
    return rows;
}

char headless_delimiter(table_start *start, const binding *bound, size_t first)
{
    char best = likeliest_delimiter(start, bound, first);
    if (start->delimiters[1] == '\0' || tally_rows(start, bound, first, best, 1).good > 0)
        return best;
    row_tally best_rows = tally_rows(start, bound, first, best, PREVIEW_ROWS);
    for (const char *each = start->delimiters; *each; each++) {
        const row_tally rows = tally_rows(start, bound, first, *each, PREVIEW_ROWS);
        if (is_last_resort(start, *each) ? best_rows.bad == best_rows.all && rows.good > rows.bad
                                         : rows.good > best_rows.good) {
            best = *each;
            best_rows = rows;
        }
    }
    return best;
}

size_t headless_width(table_start *start, const binding *bound, size_t first, char delimiter)
{
    /* A row fits any width from its last filled field to its last field. */
    struct {
        size_t filled, count;
    } rows[PREVIEW_ROWS];
    const csv_record *row = &start->lines.record;
    const size_t least = binding_width(bound);
    size_t best = preview_record(&start->lines, first, delimiter, LINE_NEEDED) == CSV_OK
                      ? larger(row->count, least)
                      : least;
    size_t count = 0;
    for (size_t at = first; count < PREVIEW_ROWS && preview_next_row(&start->lines, &at, delimiter);
         count++) {
        rows[count].filled = filled_width(row);
        rows[count].count = row->count;
    }
    size_t best_votes = 0;
    for (size_t i = 0; i <= count; i++) {
        const size_t width = i == 0 ? best : larger(rows[i - 1].count, least);
        size_t votes = 0;
        for (size_t j = 0; j < count; j++)
            votes += rows[j].filled <= width && width <= rows[j].count;
        if (votes > best_votes) {
            best = width;
            best_votes = votes;
        }
    }
    return best;
}
