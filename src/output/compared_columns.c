#include "output/compared_columns.h"

static baseline_column column_of_key(key which)
{
    if (which == KEY_EXPECT)
        return (baseline_column){COLUMN_TEXT, HOLDS_RESULT};
    const bool is_digits = which == KEY_QUADRANT || which == KEY_QUADKEY;
    return (baseline_column){is_digits ? COLUMN_DIGITS : COLUMN_TEXT, HOLDS_INPUT};
}

static bool describe_table(baseline_column *columns, const row_layout *layout,
                           const table_keys *keys)
{
    key_set unshown = keys->bound & VALUE_KEYS;
    bool shows_id = keys->id_column == NO_ID_COLUMN;
    for (size_t i = 0; i < layout->kept_count; i++) {
        columns[i].role = layout->kept[i] == keys->id_column ? HOLDS_INPUT : HOLDS_OTHER_DATA;
        shows_id |= layout->kept[i] == keys->id_column;
        key_set left = keys->bound;
        for (key each; take_key(&left, &each);) {
            if (keys->columns[each] == layout->kept[i]) {
                columns[i] = column_of_key(each);
                unshown &= ~KEY_BIT(each);
            }
        }
    }
    return unshown == 0 && shows_id;
}

static bool describe_report(baseline_column *columns, const schema *names)
{
    bool has_id = false, has_echo = false;
    for (size_t i = 0; i < schema_count(names); i++) {
        const key named = key_find(schema_name(names, i));
        if (named == KEY_ID)
            columns[i].role = HOLDS_REPORT_ID;
        else if (named == KEY_OP)
            columns[i].role = HOLDS_OPERATION;
        else if (named != NO_KEY)
            columns[i] = column_of_key(named);
        else if (span_is(schema_name(names, i), "input"))
            columns[i].role = HOLDS_ECHO;
        has_id |= columns[i].role == HOLDS_REPORT_ID;
        has_echo |= columns[i].role == HOLDS_ECHO;
    }
    return has_id && has_echo;
}

bool compared_columns_describe(baseline_column *columns, const row_layout *layout, job_kind kind,
                               const table_keys *keys)
{
    for (size_t i = 0; i < schema_count(&layout->columns); i++)
        columns[i] = (baseline_column){schema_type(&layout->columns, i), HOLDS_RESULT};
    if (kind != JOB_FOLD)
        return kind == JOB_REPORT && layout->table_count == 0
                   ? describe_report(columns, &layout->columns)
                   : kind != JOB_BARE && describe_table(columns, layout, keys);
    /* A row that stands for many is named by its groups and its cell. */
    for (size_t i = 0; i < layout->kept_count + layout->printed_count; i++)
        if (i < layout->kept_count ||
            (columns[i].type != COLUMN_WKT && !span_is(schema_name(&layout->columns, i), "count")))
            columns[i].role = HOLDS_INPUT;
    return true;
}

uint64_t plan_digit_words(const struct plan *plan)
{
    uint64_t words = 0;
    for (size_t i = 0; i < plan->column_count; i++) {
        const column_type type = plan->columns[i]->type;
        /* After a column of several words, no word's column is known. */
        if (type == COLUMN_WKT || type == COLUMN_TEXT || i == 63)
            return words | UINT64_MAX << i;
        words |= (uint64_t)(type == COLUMN_DIGITS) << i;
    }
    return words;
}

bool report_shows_results(const row_layout *layout)
{
    for (size_t i = 0; i < schema_count(&layout->columns); i++) {
        const span name = schema_name(&layout->columns, i);
        if (span_starts_with(name, SPAN("result")) || span_is(name, "status"))
            return true;
    }
    return false;
}
