#include "table/header/second_opinion.h"

#include "core/cell.h"
#include "text/memory.h"

/* False if the header lacks one of the notation's columns, or that is read as something else. */
static bool bind_other(binding *other, const binding *used, const csv_record *names)
{
    key_set left = notation_own_keys(other->from);
    for (key each; take_key(&left, &each);) {
        const found_column found = header_find_key(names, each, MATCH_LOOSE, false);
        const bool is_shared_depth =
            has_key(used->keys, KEY_DEPTH) && used->columns[KEY_DEPTH] == found.column;
        if (found.column == NO_COLUMN || found.is_repeated ||
            (binding_reads_column(used, found.column) && !is_shared_depth))
            return false;
        binding_add(other, each, found.column);
    }
    return true;
}

static bool overlap(qb_cell a, qb_cell b)
{
    const unsigned depth = (unsigned)smaller(a.depth, b.depth);
    a = cell_ancestor(a, depth);
    b = cell_ancestor(b, depth);
    return a.row == b.row && a.col == b.col;
}

typedef struct {
    size_t compared, differing;
} comparison;

static comparison compare_rows(table_start *start, const binding *used, const binding *other,
                               char delimiter)
{
    const csv_record *row = &start->lines.record;
    comparison rows = {0};
    size_t at = 0;
    for (size_t i = 0; i < PREVIEW_ROWS && preview_next_row(&start->lines, &at, delimiter); i++) {
        if (probe_row(&start->values, other, row) != ROW_OK)
            continue;
        const qb_cell cell = start->values.cell;
        if (probe_row(&start->values, used, row) == ROW_OK) {
            rows.compared++;
            rows.differing += !overlap(cell, start->values.cell);
        }
    }
    return rows;
}

void warn_of_second_opinion(table_start *start, const binding *used, const csv_record *names,
                            char delimiter, location where, const observer *to)
{
    static const notation *const others[] = {&xyz_notation, &mbtiles_notation, &point_notation};
    if (operation_inputs(start->job->op) != cell_notations || (used->keys & PLACE_KEYS) == 0 ||
        has_key(used->keys, KEY_SHAPE))
        return;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        binding other = {.from = others[i]};
        if (other.from == used->from || !bind_other(&other, used, names))
            continue;
        const comparison rows = compare_rows(start, used, &other, delimiter);
        if (2 * rows.differing > rows.compared) {
            observer_tell(to, NOTICE_WARNING, where,
                          "the columns %s and %s disagree in %zu of the first %s; %s is used, and "
                          "--from %s reads the others",
                          key_list(used->keys & PLACE_KEYS).text, key_list(other.keys).text,
                          rows.differing, counted(rows.compared, "row").text, used->from->name,
                          other.from->name);
            return;
        }
    }
}
