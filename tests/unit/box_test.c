/* Covers and ranges, against brute force. */
#include "kernel/box_batches.h"
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

#include <stdlib.h>

/* Every box to depth 3 and seeded ones to depth 6, with those that cross the east edge. */
static void for_boxes(void (*check)(qb_box, const reference_area *))
{
    random_state random = 6;
    for (unsigned depth = 0; depth <= SMALL_DEPTH; depth++) {
        const unsigned side = 1U << depth, boxes = depth <= 3 ? 1U << 4 * depth : 400;
        for (unsigned i = 0; i < boxes; i++) {
            const unsigned pick = depth <= 3 ? i : (unsigned)random_word(&random);
            const qb_box box = {pick % side, (pick >> depth) % side, (pick >> 2 * depth) % side,
                                (pick >> 3 * depth) % side, (uint8_t)depth};
            reference_area area = {.depth = depth};
            reference_add_box(&area, box);
            if (box.row_min <= box.row_max)
                check(box, &area);
        }
    }
}

static void check_covers(qb_box box, const reference_area *area)
{
    static qb_cell wanted[SMALL_CELLS];
    for (int compact = 0; compact <= 1; compact++) {
        const size_t count = reference_cover(area, compact, wanted);
        qb_cover cover;
        qb_cell cell;
        CHECK_OK(qb_cover_begin(&cover, box, compact));
        CHECK_EQUAL(cover.total, count);
        for (size_t i = 0; i < count; i++) {
            CHECK(qb_cover_next(&cover, &cell));
            CHECK_CELL(cell, wanted[i]);
        }
        CHECK(!qb_cover_next(&cover, &cell));
    }
}

static int by_size(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* The best choice of fewer runs closes the narrowest gaps. */
static size_t fewest_cells(const reference_run *runs, size_t count, size_t most)
{
    static int gaps[SMALL_CELLS];
    size_t cells = 0;
    for (size_t i = 0; i < count; i++) {
        cells += runs[i].last - runs[i].first + 1;
        gaps[i] = i + 1 < count ? (int)(runs[i + 1].first - runs[i].last - 1) : SMALL_CELLS;
    }
    qsort(gaps, count, sizeof *gaps, by_size);
    for (size_t i = 0; i + most < count; i++)
        cells += (size_t)gaps[i];
    return cells;
}

static void check_limited_ranges(qb_box box, const reference_run *exact, size_t count, size_t limit)
{
    const size_t most = limit == 0 ? count : smaller(limit, count);
    size_t given = 0, held = 0;
    uint128 cells = 0;
    qb_ranges ranges;
    CHECK_OK(qb_ranges_begin(&ranges, box, limit));
    CHECK_EQUAL(ranges.total, most);
    for (qb_index first, last; qb_ranges_next(&ranges, &first, &last); given++) {
        CHECK(held < count);
        CHECK_EQUAL(index_value(first), exact[held].first);
        while (held + 1 < count && exact[held].last < index_value(last))
            held++;
        CHECK_EQUAL(index_value(last), exact[held++].last);
        cells += index_value(last) - index_value(first) + 1;
    }
    CHECK_EQUAL(given, most);
    CHECK_EQUAL(held, count);
    CHECK_EQUAL(cells, fewest_cells(exact, count, most));
}

static void check_ranges(qb_box box, const reference_area *area)
{
    static reference_run exact[SMALL_CELLS];
    const size_t count = reference_ranges(area, exact);
    const size_t limits[] = {0, 1, 2, 3, 5, count / 2, count - 1, count, count + 1};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        check_limited_ranges(box, exact, count, limits[i]);
}

static void covers_match_brute_force(void)
{
    for_boxes(check_covers);
}

static void ranges_hold_the_box_and_the_fewest_other_cells(void)
{
    for_boxes(check_ranges);
}

/* A small box keeps its shape in the far corner of the deepest grid. */
static void check_deep_copy(qb_box box, const reference_area *area)
{
    static reference_run exact[SMALL_CELLS];
    if (box.col_min > box.col_max || box.depth == 0)
        return;
    const size_t count = reference_ranges(area, exact);
    const uint64_t shift = UINT64_MAX << box.depth;
    const wide base = reference_zorder((qb_cell){shift, shift, 64});
    const qb_box deep = {box.row_min + shift, box.col_min + shift, box.row_max + shift,
                         box.col_max + shift, 64};
    qb_ranges ranges;
    qb_index first, last;
    CHECK_OK(qb_ranges_begin(&ranges, deep, 0));
    for (size_t i = 0; i < count; i++) {
        CHECK(qb_ranges_next(&ranges, &first, &last));
        CHECK_EQUAL(index_value(first), base + exact[i].first);
        CHECK_EQUAL(index_value(last), base + exact[i].last);
    }
    CHECK(!qb_ranges_next(&ranges, &first, &last));
}

static void ranges_are_exact_at_depth_64(void)
{
    for_boxes(check_deep_copy);
}

static void a_box_of_countless_runs_gets_a_few_that_hold_it(void)
{
    random_state random = 7;
    for (unsigned i = 0; i < 50; i++) {
        const qb_box box =
            i == 0 ? (qb_box){1, 1, UINT64_MAX - 1, UINT64_MAX - 1, 64} : random_box(&random, 64);
        qb_index first[101], last[101];
        size_t count = 0;
        qb_ranges ranges;
        CHECK_OK(qb_ranges_begin(&ranges, box, 100));
        while (count <= 100 && qb_ranges_next(&ranges, &first[count], &last[count]))
            count++;
        CHECK_EQUAL(count, 100);
        for (unsigned probe = 0; probe < 200; probe++) {
            const uint64_t row =
                box.row_min + random_size(&random, 64) % (box.row_max - box.row_min);
            const uint64_t col =
                box.col_max - random_size(&random, 64) % (box.col_max - box.col_min);
            const wide index = reference_zorder((qb_cell){row, col, 64});
            size_t holders = 0;
            for (size_t run = 0; run < count; run++)
                holders += index_value(first[run]) <= index && index <= index_value(last[run]);
            CHECK_EQUAL(holders, 1);
        }
    }
}

static void huge_covers_are_counted_and_bad_boxes_refused(void)
{
    qb_cover cover;
    qb_ranges ranges;
    CHECK_OK(qb_cover_begin(&cover, (qb_box){1, 1, UINT64_MAX - 1, UINT64_MAX - 1, 64}, true));
    CHECK_EQUAL(cover.total, UINT64_MAX);
    CHECK_OK(qb_cover_begin(&cover, (qb_box){0, 0, UINT64_MAX, UINT64_MAX, 64}, true));
    CHECK_EQUAL(cover.total, 1);
    CHECK_EQUAL(qb_cover_begin(&cover, (qb_box){2, 0, 1, 0, 2}, false), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_ranges_begin(&ranges, (qb_box){0, 0, 1, 4, 2}, 0), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_ranges_begin(&ranges, (qb_box){0, 0, 0, 0, 65}, 0), QB_BAD_DEPTH);
}

enum { MOST_ROOM = 100, MOST_COMPARED = 3000 };

static void check_cover_batches(qb_box box, bool compact, size_t room)
{
    qb_cover twin;
    box_cover cover;
    CHECK_OK(qb_cover_begin(&twin, box, compact));
    box_cover_begin(&cover, box, compact);
    CHECK_EQUAL(cover.total, twin.total);
    for (size_t done = 0, count = room; count == room && done < MOST_COMPARED; done += count) {
        uint64_t rows[MOST_ROOM], cols[MOST_ROOM];
        uint8_t depths[MOST_ROOM];
        count = box_cover_fill(&cover, room, rows, cols, depths);
        CHECK_EQUAL(count, smaller(room, twin.total - done));
        for (size_t i = 0; i < count; i++) {
            const qb_cell given = {rows[i], cols[i], depths[i]};
            qb_cell wanted;
            CHECK(qb_cover_next(&twin, &wanted));
            CHECK_CELL(given, wanted);
        }
    }
}

static void check_range_batches(qb_box box, uint64_t limit, size_t room)
{
    qb_ranges twin;
    box_ranges ranges;
    CHECK_OK(qb_ranges_begin(&twin, box, limit));
    box_ranges_begin(&ranges, box, limit);
    CHECK_EQUAL(ranges.total, twin.total);
    for (size_t done = 0, count = room; count == room && done < MOST_COMPARED; done += count) {
        qb_index firsts[MOST_ROOM], lasts[MOST_ROOM], first, last;
        count = box_ranges_fill(&ranges, room, firsts, lasts);
        CHECK_EQUAL(count, smaller(room, twin.total - done));
        for (size_t i = 0; i < count; i++) {
            CHECK(qb_ranges_next(&twin, &first, &last));
            CHECK_EQUAL(index_value(firsts[i]), index_value(first));
            CHECK_EQUAL(index_value(lasts[i]), index_value(last));
        }
    }
}

static void check_batches(qb_box box, const reference_area *area)
{
    (void)area;
    const size_t room = 1 + (box.row_max + 7 * box.col_min) % MOST_ROOM;
    check_cover_batches(box, false, room);
    check_cover_batches(box, true, room);
    check_range_batches(box, 0, room);
    check_range_batches(box, room, room);
}

/* Sides of every size, and edges on the lines of coarser grids, so that large parts are whole. */
static void batches_give_what_their_twins_give(void)
{
    for_boxes(check_batches);
    random_state random = 28;
    for (unsigned i = 0; i < 2000; i++) {
        const unsigned depth = 1 + i % (BLOCK_WALK_DEPTH + 2);
        const uint64_t last = last_index(depth);
        const uint64_t within = i % 3 == 0 ? 0 : last_index(random_below(&random, depth + 1));
        const qb_cell corner = random_cell(&random, depth);
        const uint64_t row_max = smaller(corner.row + random_size(&random, depth), last);
        const uint64_t col_max = smaller(corner.col + random_size(&random, depth), last);
        check_batches((qb_box){corner.row & ~within, corner.col & ~within, row_max | within,
                               col_max | within, corner.depth},
                      NULL);
    }
    check_batches((qb_box){0, 0, UINT32_MAX, UINT32_MAX, 32}, NULL);
    check_batches((qb_box){1, 1, UINT32_MAX - 1, UINT32_MAX - 1, 32}, NULL);
}

RUN_TESTS(TEST(batches_give_what_their_twins_give), TEST(covers_match_brute_force),
          TEST(ranges_hold_the_box_and_the_fewest_other_cells), TEST(ranges_are_exact_at_depth_64),
          TEST(a_box_of_countless_runs_gets_a_few_that_hold_it),
          TEST(huge_covers_are_counted_and_bad_boxes_refused))
