/* Writes a seeded benchmark input: generate INPUT ROWS */
#include "support/random.h"

#include <inttypes.h>
#include <math.h>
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

static void add_voxel(void)
{
    const qb_cell cell = random_cell(&seed, 21);
    printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", cell.col, cell.row, random_bits(&seed, 21));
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

static void add_json_query(void)
{
    const move made = random_move(30);
    printf("{\"op\": \"move\", \"quadrant\": \"%s\", \"dx\": %" PRId64 ", \"dy\": %" PRId64 "}",
           made.quadrant, made.by[0], made.by[1]);
}

static void add_json_point(void)
{
    static unsigned id;
    printf("{\"id\":%u,\"lon\":%.6f,", id++, random_between(&seed, -180, 180));
    printf("\"lat\":%.6f}\n", random_between(&seed, -85, 85));
}

static void add_reading(void)
{
    for (unsigned level = 0; level < 16; level++)
        putchar('0' + (int)random_bits(&seed, 2));
    printf(",%u,", random_below(&seed, 500000));
    printf("%u\n", 1 + random_below(&seed, 300));
}

static void add_dated_reading(void)
{
    const unsigned quarter = random_below(&seed, 8);
    printf("%u-Q%u,", 2024 + quarter / 4, 1 + quarter % 4);
    add_reading();
}

/* Islands stand in rows, each in a square of its own. A coast is a circle whose radius is shaken by
 * waves of ever shorter length, so that it is ragged at every scale and never crosses itself. */
static void add_island(void)
{
    enum { ACROSS = 20, SQUARE = 360 / ACROSS, ROWS = 8, CORNERS = 600, WAVES = 8 };
    static unsigned id;
    const unsigned across = id % ACROSS, up = id / ACROSS % ROWS;
    const double lon = (across + 0.5) * SQUARE - 180, lat = (up + 0.5 - ROWS / 2.0) * SQUARE;
    const double size = random_between(&seed, 0.2, 0.33) * SQUARE;
    double phases[WAVES];
    for (size_t wave = 0; wave < WAVES; wave++)
        phases[wave] = random_between(&seed, 0, 2 * M_PI);
    printf("{\"type\":\"Feature\",\"properties\":{\"name\":\"i%u\"},"
           "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[",
           id++);
    for (unsigned corner = 0; corner <= CORNERS; corner++) {
        const double angle = 2 * M_PI * (corner % CORNERS) / CORNERS;
        double radius = size;
        for (unsigned wave = 0; wave < WAVES; wave++)
            radius += size * 0.16 * pow(0.7, wave) * sin((2U << wave) * angle + phases[wave]);
        printf("[%.6f,%.6f]%s", lon + radius * cos(angle), lat + radius * sin(angle),
               corner < CORNERS ? "," : "]]}}");
    }
}

static const struct {
    const char *name;
    void (*add_row)(void);
    const char *opening, *between, *closing;
} inputs[] = {
    {"lookups", add_lookup, "depth,row,col\n", "", ""},
    {"voxels", add_voxel, "x,y,z\n", "", ""},
    {"moves", add_move, "quadrant,dx,dy\n", "", ""},
    {"deep", add_deep_move, "quadrant,dx,dy\n", "", ""},
    {"mixed-depths", add_mixed_move, "quadrant,dx,dy\n", "", ""},
    {"points", add_point, "id,lon,lat\n", "", ""},
    {"quoted", add_quoted_point, "id,name,lon,lat,note\n", "", ""},
    {"json-points", add_json_point, "", "", ""},
    {"readings", add_reading, "quadkey,speed,tests\n", "", ""},
    {"dated", add_dated_reading, "quarter,quadkey,speed,tests\n", "", ""},
    {"boxes", add_box, "id,west,south,east,north\n", "", ""},
    {"islands", add_island, "{\"type\":\"FeatureCollection\",\"features\":[\n", ",\n", "\n]}\n"},
    {"yaml-flow", add_flow_query, "queries:\n", "", ""},
    {"yaml-block", add_block_query, "queries:\n", "", ""},
    {"yaml-mixed", add_mixed_query, "queries:\n", "", ""},
    {"json-job", add_json_query, "{\"queries\": [", ", ", "]}\n"},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof inputs / sizeof *inputs; i++) {
        if (strcmp(argv[1], inputs[i].name) == 0) {
            fputs(inputs[i].opening, stdout);
            for (long rows = strtol(argv[2], NULL, 10); rows > 0; rows--) {
                inputs[i].add_row();
                fputs(rows > 1 ? inputs[i].between : "", stdout);
            }
            fputs(inputs[i].closing, stdout);
            return fflush(stdout) != 0;
        }
    }
    fputs("usage: generate INPUT ROWS\n", stderr);
    return EXIT_FAILURE;
}
