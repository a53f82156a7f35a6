/* The tally behind count and compact, against brute force. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "tally/area_fold.h"
#include "tally/roll_up.h"

#include <stdlib.h>

enum { MOST_CELLS = 3000, WORKERS = 3 };

/* Its tables and partitions are so small that they fill, and are cut up, many times. Each row's
 * value is its column, modulo 1000. */
static tally *tally_of(const qb_cell *cells, size_t count, const aggregate_set *aggregates)
{
    tally *self = tally_new(aggregates, WORKERS, (tally_sizes){.partition_cells = 1 + count % 90});
    static cell_columns some;
    static measure_values values;
    for (size_t i = 0, first = 0; i < count; i++) {
        cell_put(&some, i - first, cells[i]);
        values.values[i - first] = decimal_of(cells[i].col % 1000, 0);
        if (i + 1 == count || i - first == (first + 7) % BATCH_ROWS) {
            tally_add(self, (unsigned)(i % WORKERS), &some, &values, 0, i + 1 - first);
            first = i + 1;
            tally_flush(self, (unsigned)(i % 2), false);
        }
    }
    tally_flush(self, 1, true);
    return self;
}

static area_fold *compacted(const qb_cell *cells, size_t count)
{
    area_fold *self = allocate(1, sizeof *self);
    self->added = tally_of(cells, count, NULL);
    area_fold_finish(self);
    return self;
}

typedef struct {
    reference_text quadkey;
    qb_cell cell;
    uint64_t value;
} plain_row;

static int by_quadkey(const void *a, const void *b)
{
    return strcmp(((const plain_row *)a)->quadkey.text, ((const plain_row *)b)->quadkey.text);
}

static void check_depth(const tally *found, const qb_cell *cells, size_t count, unsigned depth)
{
    static plain_row rows[MOST_CELLS];
    size_t kept = 0, next = 0;
    for (size_t i = 0; i < count; i++) {
        if (depth != OWN_DEPTHS && cells[i].depth < depth)
            continue;
        const qb_cell cell = depth == OWN_DEPTHS ? cells[i] : reference_parent(cells[i], depth);
        rows[kept++] = (plain_row){reference_quadkey(cell), cell, cells[i].col % 1000};
    }
    qsort(rows, kept, sizeof *rows, by_quadkey);
    roll_up reading = {0};
    for (size_t part = 0; part < tally_partition_count(found); part++) {
        roll_up_begin(&reading, found, part, depth);
        qb_cell cell;
        for (const tally_entry *entry; (entry = roll_up_next(&reading, &cell));) {
            const size_t first = next;
            uint64_t sum = 0;
            for (; next < kept && same_cell(rows[next].cell, rows[first].cell); next++)
                sum += rows[next].value;
            CHECK(first < kept);
            CHECK_CELL(cell, rows[first].cell);
            CHECK_EQUAL(entry_rows(entry), next - first);
            CHECK_EQUAL(aggregates_result(reading.aggregates, entry_states(entry), 0),
                        decimal_of(sum, 0));
        }
    }
    CHECK_EQUAL(next, kept);
    roll_up_end(&reading);
}

/* Some rounds put all their cells in one small part of the grid, so that only low bits differ. */
static void totals_match_sorting_the_quadkeys(void)
{
    static qb_cell cells[MOST_CELLS];
    aggregate_set sums = {0};
    aggregate_set_add(&sums, &sum_aggregate, 0, SPAN("value"));
    random_state random = 16;
    for (unsigned round = 0; round < 40; round++) {
        const size_t count = random_below(&random, MOST_CELLS) >> round % 7;
        const qb_cell corner = random_cell(&random, round % 2 == 0 ? 0 : random_below(&random, 60));
        for (size_t i = 0; i < count; i++) {
            const unsigned levels = random_below(&random, round % 4 == 0 ? 65 : 6);
            cells[i] = random_cell(&random, levels);
            cells[i].row |= shift_up(corner.row, levels);
            cells[i].col |= shift_up(corner.col, levels);
            cells[i].depth = (uint8_t)(levels + corner.depth);
        }
        tally *found = tally_of(cells, count, &sums);
        tally_finish(found);
        check_depth(found, cells, count, OWN_DEPTHS);
        check_depth(found, cells, count, 0);
        check_depth(found, cells, count, corner.depth + 1 + round % 5);
        tally_free(found);
    }
    aggregate_set_free(&sums);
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
        area_fold *found = compacted(cells, count);
        CHECK_EQUAL(found->count, reference_cover(&area, true, wanted));
        for (size_t i = 0; i < found->count; i++)
            CHECK_CELL(area_cell(found, i), wanted[i]);
        area_fold_end(found);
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
    area_fold *found = compacted(cells, count);
    CHECK_EQUAL(found->count, 1);
    CHECK_CELL(area_cell(found, 0), (qb_cell){0});
    area_fold_end(found);
}

RUN_TESTS(TEST(totals_match_sorting_the_quadkeys), TEST(compacting_matches_painting_the_grid),
          TEST(siblings_merge_all_the_way_from_depth_64))
