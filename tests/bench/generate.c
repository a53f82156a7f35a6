/* Writes a seeded benchmark input: generate WORKLOAD ROWS */
#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static random_state seed = 1;

typedef struct {
    char quadrant[QB_DIGITS_SIZE];
    int64_t by[2];
} move;

/* Offsets of every size, so that widths vary and some moves leave the grid. */
static move random_move(unsigned depth)
{
    move made = {{0}, {0}};
    for (unsigned i = 0; i < depth; i++)
        made.quadrant[i] = (char)('1' + random_bits(&seed, 2));
    for (size_t axis = 0; axis < 2; axis++) {
        const qb_offset offset = random_offset(&seed, depth - 1);
        made.by[axis] = (int64_t)offset.magnitude * (offset.negative ? -1 : 1);
    }
    return made;
}

static void print_move(unsigned depth)
{
    const move made = random_move(depth);
    printf("%s,%" PRId64 ",%" PRId64 "\n", made.quadrant, made.by[0], made.by[1]);
}

static void add_move(void)
{
    print_move(30);
}

static void add_deep_move(void)
{
    print_move(50);
}

static void add_mixed_move(void)
{
    print_move(1 + random_below(&seed, 60));
}

static void add_lookup(void)
{
    const qb_cell cell = random_cell(&seed, 31);
    printf("31,%" PRIu64 ",%" PRIu64 "\n", cell.row, cell.col);
}

static void print_place(void)
{
    printf("%.6f,", random_between(&seed, -180, 180));
    printf("%.6f", random_between(&seed, -85, 85));
}

static void add_point(void)
{
    static unsigned id;
    printf("%u,", id++);
    print_place();
    putchar('\n');
}

static void add_quoted_point(void)
{
    static const char *const notes[] = {"Harbour", "north pier, by the old crane",
                                        "the \"\"Long\"\" bridge", "Lyon, Rhone", "Main square"};
    static unsigned id;
    printf("%u,\"Sensor %u\",", id++, random_below(&seed, 1000));
    print_place();
    printf(",\"%s\"\n", RANDOM_PICK(&seed, notes));
}

static void add_box(void)
{
    static unsigned id;
    const double west = random_between(&seed, -180, 179), south = random_between(&seed, -60, 60);
    printf("%u,%.6f,%.6f,%.6f,%.6f\n", id++, west, south, west + 1, south + 1);
}

static void add_flow_query(void)
{
    const move made = random_move(30);
    printf("  - {op: move, quadrant: %s, dx: %" PRId64 ", dy: %" PRId64 "}\n", made.quadrant,
           made.by[0], made.by[1]);
}

static void add_block_query(void)
{
    const move made = random_move(30);
    printf("- op: move\n  quadrant: '%s'\n  dx: %" PRId64 "\n  dy: %" PRId64 "\n", made.quadrant,
           made.by[0], made.by[1]);
}

static void add_mixed_query(void)
{
    const qb_cell cell = random_cell(&seed, 31);
    if (random_bits(&seed, 1))
        add_flow_query();
    else
        printf("  - {id: q%u, op: zorder, depth: 31, row: %" PRIu64 ", col: %" PRIu64 "}\n",
               random_below(&seed, 1000000), cell.row, cell.col);
}

static const struct {
    const char *name, *header;
    void (*add_row)(void);
} workloads[] = {
    {"lookups", "depth,row,col", add_lookup},
    {"moves", "quadrant,dx,dy", add_move},
    {"deep", "quadrant,dx,dy", add_deep_move},
    {"mixed-depths", "quadrant,dx,dy", add_mixed_move},
    {"points", "id,lon,lat", add_point},
    {"quoted", "id,name,lon,lat,note", add_quoted_point},
    {"boxes", "id,west,south,east,north", add_box},
    {"yaml-flow", "queries:", add_flow_query},
    {"yaml-block", "queries:", add_block_query},
    {"yaml-mixed", "queries:", add_mixed_query},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            puts(workloads[i].header);
            for (long rows = strtol(argv[2], NULL, 10); rows > 0; rows--)
                workloads[i].add_row();
            return fflush(stdout) != 0;
        }
    }
    fputs("usage: generate WORKLOAD ROWS\n", stderr);
    return EXIT_FAILURE;
}
