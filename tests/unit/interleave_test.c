/* The library's Z order in more dimensions, against a plain loop. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

static void check_point(const uint64_t *coords, size_t axes, unsigned depth)
{
    qb_index index;
    uint64_t back[QB_MAX_AXES];
    CHECK_OK(qb_interleave(coords, axes, depth, &index));
    CHECK_EQUAL(index_value(index), reference_interleave(coords, axes));
    CHECK_OK(qb_deinterleave(index, axes, depth, back));
    CHECK(memcmp(back, coords, axes * sizeof *back) == 0);
}

static void corners_and_random_points_have_the_keys_of_the_reference(void)
{
    random_state random = 22;
    uint64_t coords[QB_MAX_AXES];
    for (size_t axes = 2; axes <= QB_MAX_AXES; axes++) {
        for (unsigned depth = 0; depth * axes <= 128; depth++) {
            for (unsigned i = 0; i < (1U << axes) + 50; i++) {
                for (size_t axis = 0; axis < axes; axis++)
                    coords[axis] = i < 1U << axes ? last_index(depth) * (i >> axis & 1)
                                                  : random_bits(&random, depth);
                check_point(coords, axes, depth);
            }
        }
    }
}

static void col_and_row_give_the_index_of_their_cell(void)
{
    random_state random = 23;
    for (unsigned depth = 0; depth <= QB_MAX_DEPTH; depth++) {
        const qb_cell cell = random_cell(&random, depth);
        qb_index index;
        CHECK_OK(qb_interleave((uint64_t[]){cell.col, cell.row}, 2, depth, &index));
        CHECK_EQUAL(index_value(index), reference_zorder(cell));
    }
}

static void what_does_not_fit_is_refused_and_the_results_are_untouched(void)
{
    qb_index index = {7, 7};
    uint64_t coords[QB_MAX_AXES + 1] = {0};
    for (size_t axes = 0; axes <= QB_MAX_AXES + 1; axes++) {
        const bool is_valid = axes >= 2 && axes <= QB_MAX_AXES;
        const unsigned depth = is_valid ? (unsigned)(128 / axes) + 1 : 1;
        const qb_status status = is_valid ? QB_BAD_DEPTH : QB_OUT_OF_RANGE;
        CHECK_EQUAL(qb_interleave(coords, axes, depth, &index), status);
        CHECK_EQUAL(qb_deinterleave(index, axes, depth, coords), status);
        for (unsigned bits = 0; is_valid && bits * axes < 128; bits++) {
            uint64_t too_large[QB_MAX_AXES] = {0};
            too_large[bits % axes] = last_index(bits) + 1;
            CHECK_EQUAL(qb_interleave(too_large, axes, bits, &index), QB_OUT_OF_RANGE);
            CHECK_EQUAL(qb_deinterleave(index_of((uint128)1 << bits * axes), axes, bits, coords),
                        QB_OUT_OF_RANGE);
        }
    }
    CHECK(index.high == 7 && index.low == 7 && coords[0] == 0 && coords[1] == 0);
}

RUN_TESTS(TEST(corners_and_random_points_have_the_keys_of_the_reference),
          TEST(col_and_row_give_the_index_of_their_cell),
          TEST(what_does_not_fit_is_refused_and_the_results_are_untouched))
