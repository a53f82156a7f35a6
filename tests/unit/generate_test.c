/* The generated cases, against the recursive reference. */
#include "check/cases.h"
#include "support/check.h"
#include "support/reference.h"
#include "text/problem.h"

enum { FIRST_CASES = 100 };

static phrase reference_row(case_kind kind, generated_case asked)
{
    qb_cell cell = asked.cell;
    if (kind == CASES_ZORDER)
        return phrase_of("7,%u,%s,%s,%s\n", cell.depth, reference_decimal(cell.row).text,
                         reference_decimal(cell.col).text,
                         reference_decimal(reference_zorder(cell)).text);
    const signed_wide dx = signed_offset(asked.dx), dy = signed_offset(asked.dy);
    const bool stays = reference_move(&cell, dx, dy, false);
    return phrase_of("7,%s,%s,%s,%s\n", reference_quadrant(asked.cell).text,
                     reference_signed(dx).text, reference_signed(dy).text,
                     stays ? reference_quadrant(cell).text : "-1");
}

static void check_cases(case_request request, size_t count)
{
    case_generator cases;
    buffer row = {0};
    case_generator_begin(&cases, request);
    CHECK(cases.chosen.size / sizeof(generated_case) < FIRST_CASES);
    for (size_t i = 0; i < count; i++) {
        const generated_case asked = case_generator_next(&cases);
        CHECK(asked.cell.depth >= request.least_depth && asked.cell.depth <= request.most_depth);
        CHECK(larger(asked.cell.row, asked.cell.col) < side_of(asked.cell.depth));
        CHECK(larger(asked.dx.magnitude, asked.dy.magnitude) <= side_of(request.most_depth));
        row.size = 0;
        case_text_add(&row, CASES_CSV, &request, 7, asked);
        CHECK_TEXT(buffer_span(&row), reference_row(request.kind, asked).text);
    }
    buffer_free(&row);
    case_generator_free(&cases);
}

static void cases_are_within_their_depths_and_rightly_answered(void)
{
    for (case_kind kind = CASES_MOVE; kind <= CASES_ZORDER; kind++) {
        for (unsigned depth = 1; depth <= QB_MAX_DEPTH; depth++) {
            check_cases((case_request){kind, 1, depth, .seed = depth}, FIRST_CASES);
            check_cases((case_request){kind, depth, depth, .seed = depth}, FIRST_CASES);
            check_cases((case_request){kind, depth, QB_MAX_DEPTH, .seed = depth}, FIRST_CASES);
        }
        check_cases((case_request){kind, 1, QB_MAX_DEPTH, .seed = UINT64_MAX}, 10000);
    }
}

static void random_moves_reach_every_depth_and_both_outcomes(void)
{
    case_generator cases;
    uint64_t depths_on_grid = 0, depths_off_grid = 0;
    case_generator_begin(&cases, (case_request){CASES_MOVE, 1, QB_MAX_DEPTH, .seed = 1});
    for (size_t i = 0; i < 10000; i++) {
        generated_case asked = case_generator_next(&cases);
        const bool stays =
            reference_move(&asked.cell, signed_offset(asked.dx), signed_offset(asked.dy), false);
        *(stays ? &depths_on_grid : &depths_off_grid) |= UINT64_C(1) << (asked.cell.depth - 1);
    }
    case_generator_free(&cases);
    CHECK_EQUAL(depths_on_grid, UINT64_MAX);
    CHECK_EQUAL(depths_off_grid, UINT64_MAX);
}

RUN_TESTS(TEST(cases_are_within_their_depths_and_rightly_answered),
          TEST(random_moves_reach_every_depth_and_both_outcomes))
