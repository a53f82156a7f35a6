/* Parents, children and neighbours, against brute force. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

static void children_come_in_z_order_and_know_their_parent(void)
{
    random_state random = 4;
    for (unsigned i = 0; i < 1000; i++) {
        const qb_cell cell = random_cell(&random, i % 65);
        const unsigned levels = (unsigned)smaller(random_below(&random, 4), 64 - cell.depth);
        const unsigned count = 1U << 2 * levels;
        qb_children children;
        qb_cell child, parent;
        CHECK_OK(qb_children_begin(&children, cell, cell.depth + levels));
        CHECK_EQUAL(children.total, count);
        for (unsigned place = 0; place < count; place++) {
            CHECK(qb_children_next(&children, &child));
            CHECK_CELL(child, reference_cell_at(reference_zorder(cell) * count + place,
                                                cell.depth + levels));
            CHECK_OK(qb_cell_parent(child, cell.depth, &parent));
            CHECK_CELL(parent, cell);
        }
        CHECK(!qb_children_next(&children, &child));
    }
}

static void parents_match_the_reference_at_every_depth(void)
{
    random_state random = 5;
    for (unsigned depth = 0; depth <= QB_MAX_DEPTH; depth++) {
        const qb_cell cell = random_cell(&random, depth);
        for (unsigned above = 0; above <= depth; above++) {
            qb_cell parent;
            CHECK_OK(qb_cell_parent(cell, above, &parent));
            CHECK_CELL(parent, reference_parent(cell, above));
        }
    }
}

static void check_neighbors(qb_cell cell, int radius, bool wrap)
{
    reference_neighbor wanted[128];
    const size_t count = reference_neighbors(cell, radius, wrap, wanted);
    qb_neighbors neighbors;
    qb_cell got;
    qb_offset dx, dy;
    CHECK_OK(qb_neighbors_begin(&neighbors, cell, (uint64_t)radius, wrap));
    CHECK_EQUAL(neighbors.total, count);
    for (size_t i = 0; i < count; i++) {
        CHECK(qb_neighbors_next(&neighbors, &got, &dx, &dy));
        CHECK_CELL(got, wanted[i].cell);
        CHECK(signed_offset(dx) == wanted[i].dx && dx.negative == (wanted[i].dx < 0));
        CHECK(signed_offset(dy) == wanted[i].dy && dy.negative == (wanted[i].dy < 0));
    }
    CHECK(!qb_neighbors_next(&neighbors, &got, &dx, &dy));
}

static void neighbours_match_brute_force(void)
{
    for (int form = 0; form < 12; form++) {
        for (unsigned depth = 0; depth <= 3; depth++)
            for (unsigned index = 0; index < 1U << 2 * depth; index++)
                check_neighbors(reference_cell_at(index, depth), form / 2, form % 2);
        check_neighbors((qb_cell){0, 1, 64}, form / 2, form % 2);
        check_neighbors((qb_cell){UINT64_MAX - 1, UINT64_MAX, 64}, form / 2, form % 2);
    }
}

static void totals_saturate_and_wrong_depths_are_refused(void)
{
    qb_children children;
    qb_neighbors neighbors;
    CHECK_OK(qb_children_begin(&children, (qb_cell){0}, 31));
    CHECK_EQUAL(children.total, UINT64_C(1) << 62);
    CHECK_OK(qb_children_begin(&children, (qb_cell){0}, 64));
    CHECK_EQUAL(children.total, UINT64_MAX);
    CHECK_EQUAL(qb_children_begin(&children, (qb_cell){0}, 65), QB_BAD_DEPTH);
    CHECK_EQUAL(qb_children_begin(&children, (qb_cell){0, 0, 3}, 2), QB_BAD_DEPTH);
    CHECK_OK(qb_neighbors_begin(&neighbors, (qb_cell){5, 5, 64}, UINT64_MAX, true));
    CHECK_EQUAL(neighbors.total, UINT64_MAX);
    CHECK_OK(qb_neighbors_begin(&neighbors, (qb_cell){5, 5, 3}, UINT64_MAX, false));
    CHECK_EQUAL(neighbors.total, 63);
}

RUN_TESTS(TEST(children_come_in_z_order_and_know_their_parent),
          TEST(parents_match_the_reference_at_every_depth), TEST(neighbours_match_brute_force),
          TEST(totals_saturate_and_wrong_depths_are_refused))
