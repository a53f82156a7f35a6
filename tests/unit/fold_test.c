/* The tally behind count and compact, against brute force. */
#include "query/operation.h"
#include "query/tally_fold.h"
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

#include <stdlib.h>

enum { MOST_CELLS = 3000 };

/* As three threads would make it. */
static cell_tally tally_of(const qb_cell *cells, size_t count)
{
    cell_tally parts[3] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const tally_entry entry = tally_entry_of(cells[i], 1);
        tally_add(&parts[i % 3], &entry, 1);
    }
    for (size_t i = 0; i < 3; i++)
        tally_sort(&parts[i]);
    tally_merge(&parts[0], &parts[1]);
    tally_merge(&parts[0], &parts[2]);
    return parts[0];
}

static void compact(cell_tally *tally)
{
    tally_fold state = {.cells = *tally};
    compact_operation.fold->finish(&state);
    *tally = state.cells;
}

static int by_quadkey(const void *a, const void *b)
{
    return strcmp(reference_quadkey(*(const qb_cell *)a).text,
                  reference_quadkey(*(const qb_cell *)b).text);
}

static void counts_match_sorting_the_quadkeys(void)
{
    static qb_cell cells[MOST_CELLS];
    random_state random = 16;
    for (unsigned round = 0; round < 40; round++) {
        const size_t count = random_below(&random, MOST_CELLS) >> round % 8;
        for (size_t i = 0; i < count; i++)
            cells[i] = random_cell(&random, random_below(&random, round % 4 == 0 ? 65 : 6));
        cell_tally tally = tally_of(cells, count);
        qsort(cells, count, sizeof *cells, by_quadkey);
        size_t distinct = 0;
        for (size_t first = 0, end = 0; first < count; first = end, distinct++) {
            while (end < count && same_cell(cells[end], cells[first]))
                end++;
            CHECK(distinct < tally.count);
            CHECK_CELL(tally_entry_cell(&tally.entries[distinct]), cells[first]);
            CHECK_EQUAL(tally.entries[distinct].weight, end - first);
        }
        CHECK_EQUAL(tally.count, distinct);
        tally_free(&tally);
    }
}

static void compacting_matches_painting_the_grid(void)
{
    static qb_cell cells[MOST_CELLS], wanted[SMALL_CELLS];
    random_state random = 17;
    for (unsigned round = 0; round < 500; round++) {
        reference_area area = {.depth = round % (SMALL_DEPTH + 1)};
        const size_t count = random_below(&random, smaller(4U << 2 * area.depth, MOST_CELLS));
        for (size_t i = 0; i < count; i++) {
            const bool is_larger = random_below(&random, 40) == 0;
            cells[i] = random_cell(
                &random, area.depth - (unsigned)smaller(is_larger ? 1 + round % 3 : 0, area.depth));
            reference_add_cell(&area, cells[i]);
        }
        cell_tally tally = tally_of(cells, count);
        compact(&tally);
        CHECK_EQUAL(tally.count, reference_cover(&area, true, wanted));
        for (size_t i = 0; i < tally.count; i++)
            CHECK_CELL(tally_entry_cell(&tally.entries[i]), wanted[i]);
        tally_free(&tally);
    }
}

static void siblings_merge_all_the_way_from_depth_64(void)
{
    qb_cell cells[3 * QB_MAX_DEPTH + 1] = {{UINT64_MAX, UINT64_MAX, QB_MAX_DEPTH}};
    size_t count = 1;
    for (unsigned depth = 1; depth <= QB_MAX_DEPTH; depth++)
        for (unsigned back = 1; back <= 3; back++)
            cells[count++] = reference_cell_at(
                reference_zorder(reference_parent(cells[0], depth)) - back, depth);
    cell_tally tally = tally_of(cells, count);
    compact(&tally);
    CHECK_EQUAL(tally.count, 1);
    CHECK_CELL(tally_entry_cell(tally.entries), (qb_cell){0});
    tally_free(&tally);
}

RUN_TESTS(TEST(counts_match_sorting_the_quadkeys), TEST(compacting_matches_painting_the_grid),
          TEST(siblings_merge_all_the_way_from_depth_64))
