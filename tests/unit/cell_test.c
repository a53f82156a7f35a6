/* Moves and encodings, against the recursive reference and published answers. */
#include <config.h>

#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

#include <stdio.h>
#include <stdlib.h>

/* Every cell to depth 6, and the corners and seeded cells of each depth after that. */
static void for_cells(void (*check)(qb_cell))
{
    random_state random = 1;
    for (unsigned depth = 0; depth <= SMALL_DEPTH; depth++)
        for (unsigned index = 0; index < 1U << 2 * depth; index++)
            check(reference_cell_at(index, depth));
    for (unsigned depth = SMALL_DEPTH + 1; depth <= QB_MAX_DEPTH; depth++) {
        const uint64_t last = (uint64_t)(side_of(depth) - 1);
        for (unsigned corner = 0; corner < 4; corner++)
            check((qb_cell){corner / 2 * last, corner % 2 * last, (uint8_t)depth});
        for (unsigned i = 0; i < 200; i++)
            check(random_cell(&random, depth));
    }
}

static void check_digits(qb_cell cell)
{
    char digits[QB_DIGITS_SIZE];
    qb_cell back;
    CHECK_OK(qb_cell_to_quadrant(cell, digits));
    CHECK_TEXT(span_of(digits), reference_quadrant(cell).text);
    CHECK_OK(qb_cell_from_quadrant(digits, cell.depth, &back));
    CHECK_CELL(back, cell);
    CHECK_OK(qb_cell_to_quadkey(cell, digits));
    CHECK_TEXT(span_of(digits), reference_quadkey(cell).text);
    CHECK_OK(qb_cell_from_quadkey(digits, cell.depth, &back));
    CHECK_CELL(back, cell);
}

static void check_curves(qb_cell cell)
{
    qb_index index;
    qb_cell back;
    CHECK_OK(qb_cell_to_zorder(cell, &index));
    CHECK_EQUAL(index_value(index), reference_zorder(cell));
    CHECK_OK(qb_cell_from_zorder(index, cell.depth, &back));
    CHECK_CELL(back, cell);
    CHECK_OK(qb_cell_to_hilbert(cell, &index));
    CHECK_EQUAL(index_value(index), reference_hilbert(cell));
    CHECK_OK(qb_cell_from_hilbert(index, cell.depth, &back));
    CHECK_CELL(back, cell);
}

static void check_ids(qb_cell cell)
{
    uint64_t id;
    qb_cell back;
    CHECK_EQUAL(qb_cell_to_pmtiles(cell, &id), cell.depth <= 31 ? QB_OK : QB_BAD_DEPTH);
    if (cell.depth <= 31) {
        CHECK_EQUAL(id, reference_pmtiles(cell));
        CHECK_OK(qb_cell_from_pmtiles(id, &back));
        CHECK_CELL(back, cell);
    }
    CHECK_EQUAL(qb_cell_to_quadbin(cell, &id), cell.depth <= 26 ? QB_OK : QB_BAD_DEPTH);
    if (cell.depth <= 26) {
        CHECK_EQUAL(id, reference_quadbin(cell));
        CHECK_OK(qb_cell_from_quadbin(id, &back));
        CHECK_CELL(back, cell);
    }
}

static void check_move(qb_cell cell, qb_offset dx, qb_offset dy)
{
    for (int wrap = 0; wrap <= 1; wrap++) {
        qb_cell wanted = cell, got = cell;
        const bool stays = reference_move(&wanted, signed_offset(dx), signed_offset(dy), wrap);
        CHECK_EQUAL((wrap ? qb_cell_move_wrapped : qb_cell_move)(cell, dx, dy, &got),
                    stays ? QB_OK : QB_OFF_GRID);
        CHECK_CELL(got, wanted);
    }
}

static void check_moves(qb_cell cell)
{
    random_state random = cell.row * 31 + cell.col;
    const uint64_t last = (uint64_t)(side_of(cell.depth) - 1);
    const qb_offset still = {0};
    for (uint64_t past = 0; past <= 1; past++) {
        check_move(cell, (qb_offset){cell.col + past, true}, still);
        check_move(cell, (qb_offset){last - cell.col + past, false}, still);
        check_move(cell, still, (qb_offset){cell.row + past, false});
        check_move(cell, still, (qb_offset){last - cell.row + past, true});
        check_move(cell, (qb_offset){UINT64_MAX, past}, still);
        check_move(cell, still, (qb_offset){UINT64_MAX, past});
    }
    for (unsigned i = 0; i < 8; i++) {
        const qb_offset dx = random_offset(&random, i == 0 ? 64 : cell.depth);
        check_move(cell, dx, random_offset(&random, cell.depth));
    }
}

static void digit_strings_match_the_reference_and_come_back(void)
{
    for_cells(check_digits);
}

static void curve_indexes_match_the_reference_and_come_back(void)
{
    for_cells(check_curves);
}

static void tile_ids_match_the_reference_and_come_back(void)
{
    for_cells(check_ids);
}

static void moves_match_the_reference_at_and_past_each_edge(void)
{
    for_cells(check_moves);
}

static void the_sample_of_baekjoon_1891_holds(void)
{
    qb_cell cell;
    char digits[QB_DIGITS_SIZE];
    CHECK_OK(qb_cell_from_quadrant("341", 3, &cell));
    CHECK_CELL(cell, ((qb_cell){6, 3, 3}));
    CHECK_OK(qb_cell_move(cell, (qb_offset){2, false}, (qb_offset){1, false}, &cell));
    CHECK_OK(qb_cell_to_quadrant(cell, digits));
    CHECK_TEXT(span_of(digits), "424");
}

/* Each row starts with a cell's depth, row and col. Returns the number of rows. */
static size_t for_vectors(const char *name, void (*check)(qb_cell, char *rest))
{
    char line[256];
    size_t count = 0;
    FILE *file = fopen(source_path(name), "r");
    CHECK(file && fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); count++) {
        char *at = line;
        qb_cell cell = {.depth = (uint8_t)strtoul(at, &at, 10)};
        cell.row = strtoull(at + 1, &at, 10);
        cell.col = strtoull(at + 1, &at, 10);
        at[strcspn(at, "\r\n")] = '\0';
        check(cell, at + 1);
    }
    fclose(file);
    return count;
}

static void check_published_lookup(qb_cell cell, char *rest)
{
    CHECK_TEXT(span_of(rest), reference_decimal(reference_zorder(cell)).text);
    check_curves(cell);
}

static void check_published_tile(qb_cell cell, char *rest)
{
    const char *quadkey = strsep(&rest, ","), *quadbin = strsep(&rest, ",");
    CHECK_TEXT(span_of(quadkey), reference_quadkey(cell).text);
    CHECK_TEXT(span_of(quadbin),
               cell.depth <= 26 ? reference_decimal(reference_quadbin(cell)).text : "");
    CHECK_TEXT(span_of(rest),
               cell.depth <= 31 ? reference_decimal(reference_pmtiles(cell)).text : "");
    check_digits(cell);
    check_ids(cell);
}

static void the_reference_and_the_library_give_the_published_answers(void)
{
    CHECK_EQUAL(for_vectors("tests/vectors/baekjoon_1074.csv", check_published_lookup), 70);
    CHECK_EQUAL(for_vectors("tests/vectors/tiles.csv", check_published_tile), 54);
}

static void bad_input_is_refused_and_leaves_the_result_alone(void)
{
    const qb_cell before = {1, 2, 3};
    const uint64_t quadbin = reference_quadbin(before);
    char digits[QB_DIGITS_SIZE];
    qb_cell cell = before;
    qb_index index;
    memset(digits, '1', sizeof digits);
    CHECK_EQUAL(qb_cell_from_quadrant("301", 3, &cell), QB_MALFORMED);
    CHECK_EQUAL(qb_cell_from_quadkey("341", 3, &cell), QB_MALFORMED);
    CHECK_EQUAL(qb_cell_from_quadkey(digits, 65, &cell), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_cell_from_zorder((qb_index){0, 16}, 2, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_zorder((qb_index){1, 0}, 32, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_zorder((qb_index){0, 0}, 65, &cell), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_cell_from_hilbert((qb_index){0, 1}, 0, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_pmtiles(UINT64_MAX / 3, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_quadbin(quadbin - 1, &cell), QB_MALFORMED);
    for (unsigned bit = 57; bit < 64; bit++)
        CHECK(qb_cell_from_quadbin(quadbin ^ UINT64_C(1) << bit, &cell) != QB_OK);
    CHECK_EQUAL(qb_cell_parent(before, 4, &cell), QB_BAD_DEPTH);
    CHECK_CELL(cell, before);
    CHECK_EQUAL(qb_cell_to_zorder((qb_cell){4, 0, 2}, &index), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_to_quadkey((qb_cell){0, 0, 65}, digits), QB_BAD_DEPTH);
}

static void check_offsets(qb_cell cell)
{
    random_state random = cell.row ^ cell.col << 7;
    const qb_cell target = random_cell(&random, cell.depth);
    qb_offset dx, dy;
    qb_cell reached;
    CHECK_OK(qb_cell_offset(cell, target, &dx, &dy));
    CHECK_OK(qb_cell_move(cell, dx, dy, &reached));
    CHECK_CELL(reached, target);
    CHECK((dx.magnitude > 0 || !dx.negative) && (dy.magnitude > 0 || !dy.negative));
    CHECK_OK(qb_cell_offset_wrapped(cell, target, &dx, &dy));
    CHECK_OK(qb_cell_move_wrapped(cell, dx, dy, &reached));
    CHECK_CELL(reached, target);
    /* Half way round is only ever to the west. */
    CHECK((uint128)2 * dx.magnitude < (uint128)side_of(cell.depth) + dx.negative);
    CHECK(dx.magnitude > 0 || !dx.negative);
}

static void moving_by_an_offset_reaches_its_target(void)
{
    for_cells(check_offsets);
    qb_offset dx = {7, false}, dy = dx;
    CHECK_EQUAL(qb_cell_offset((qb_cell){0, 0, 2}, (qb_cell){0, 0, 3}, &dx, &dy), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_cell_offset_wrapped((qb_cell){0, 0, 2}, (qb_cell){0, 4, 2}, &dx, &dy),
                QB_OUT_OF_RANGE);
    CHECK(dx.magnitude == 7 && dy.magnitude == 7);
}

static void a_cell_is_made_only_if_the_grid_has_it(void)
{
    const qb_cell last = {UINT64_MAX, UINT64_MAX - 1, 64};
    qb_cell cell;
    CHECK_OK(qb_cell_from_grid(64, last.row, last.col, &cell));
    CHECK_EQUAL(qb_cell_from_grid(2, 4, 0, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_grid(2, 0, 4, &cell), QB_OUT_OF_RANGE);
    CHECK_EQUAL(qb_cell_from_grid(65, 0, 0, &cell), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_cell_from_grid(256, 0, 0, &cell), QB_BAD_DEPTH);
    CHECK_CELL(cell, last);
}

static void the_headers_version_is_that_of_configure(void)
{
    char of_macros[40];
    snprintf(of_macros, sizeof of_macros, "%d.%d.%d", QB_VERSION_MAJOR, QB_VERSION_MINOR,
             QB_VERSION_PATCH);
    CHECK_TEXT(span_of(of_macros), PACKAGE_VERSION);
    CHECK_TEXT(span_of(qb_version()), PACKAGE_VERSION);
}

RUN_TESTS(TEST(digit_strings_match_the_reference_and_come_back),
          TEST(curve_indexes_match_the_reference_and_come_back),
          TEST(tile_ids_match_the_reference_and_come_back),
          TEST(moves_match_the_reference_at_and_past_each_edge),
          TEST(moving_by_an_offset_reaches_its_target),
          TEST(a_cell_is_made_only_if_the_grid_has_it),
          TEST(the_headers_version_is_that_of_configure), TEST(the_sample_of_baekjoon_1891_holds),
          TEST(the_reference_and_the_library_give_the_published_answers),
          TEST(bad_input_is_refused_and_leaves_the_result_alone))
