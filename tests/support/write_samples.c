/* Rewrites the generated files of samples/ from the reference: write_samples DIRECTORY */
#include "support/random.h"
#include "support/spelling.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static random_state seed = 2024;

static FILE *create(const char *name, const char *first_line)
{
    FILE *file = fopen(name, "w");
    if (!file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    fprintf(file, "%s\n", first_line);
    return file;
}

static FILE *create_list(const char *name)
{
    return create(name,
                  "# Written by `make samples` from the reference in tests/support.\nqueries:");
}

static void finish(FILE *file)
{
    if (ferror(file) || fclose(file) != 0) {
        perror("write_samples");
        exit(EXIT_FAILURE);
    }
}

/* One set of queries, as a job file, as a table, and as the table's baseline. */
typedef struct {
    FILE *list, *table, *baseline;
} sample;

static void for_sample_cells(const sample *files, void (*add)(const sample *, qb_cell))
{
    static const uint8_t edge_depths[] = {31, 32, 33, 63, 64};
    for (unsigned depth = 0; depth <= 3; depth++)
        for (unsigned index = 0; index < 1U << 2 * depth; index++)
            add(files, reference_cell_at(index, depth));
    for (size_t i = 0; i < 4 * sizeof edge_depths; i++) {
        const uint64_t last = (uint64_t)(side_of(edge_depths[i / 4]) - 1);
        add(files, (qb_cell){i / 2 % 2 * last, i % 2 * last, edge_depths[i / 4]});
    }
    for (unsigned depth = 4; depth <= QB_MAX_DEPTH; depth += 3)
        add(files, random_cell(&seed, depth));
    finish(files->list);
    finish(files->table);
    finish(files->baseline);
}

static void add_move(const sample *files, qb_cell cell, signed_wide dx, signed_wide dy)
{
    const reference_text from = reference_quadrant(cell);
    const reference_text right = reference_signed(dx), up = reference_signed(dy);
    const reference_text to =
        reference_move(&cell, dx, dy, false) ? reference_quadrant(cell) : reference_signed(-1);
    fprintf(files->list, "  - {op: move, quadrant: \"%s\", dx: %s, dy: %s, expect: \"%s\"}\n",
            from.text, right.text, up.text, to.text);
    /* In a table the root would be a missing value. */
    if (cell.depth > 0) {
        fprintf(files->table, "%s,%s,%s\n", from.text, right.text, up.text);
        fprintf(files->baseline, "%s,%s,%s,%s\n", from.text, right.text, up.text, to.text);
    }
}

/* A corner goes to the far corner, and off the grid. */
static void add_moves(const sample *files, qb_cell cell)
{
    const signed_wide last = (signed_wide)side_of(cell.depth) - 1;
    if ((cell.row == 0 || cell.row == last) && (cell.col == 0 || cell.col == last)) {
        add_move(files, cell, cell.col ? -last : last, cell.row ? last : -last);
        add_move(files, cell, cell.col ? 1 : -1, 0);
    } else {
        const signed_wide dx = signed_offset(random_offset(&seed, cell.depth));
        add_move(files, cell, dx, signed_offset(random_offset(&seed, cell.depth)));
    }
}

static void add_lookup(const sample *files, qb_cell cell)
{
    const spelling grid = spell_cell(cell, "grid", ','), index = spell_cell(cell, "zorder", ',');
    fprintf(files->list,
            "  - {op: zorder, depth: %u, row: %" PRIu64 ", col: %" PRIu64 ", expect: %s}\n"
            "  - {depth: %u, zorder: %s, to: grid, expect: %s}\n",
            cell.depth, cell.row, cell.col, index.text, cell.depth, index.text,
            spell_cell(cell, "grid", ' ').text);
    fprintf(files->table, "%s\n", grid.text);
    fprintf(files->baseline, "%s,%s\n", grid.text, index.text);
}

static void write_notations(void)
{
    static const char *const names[] = {"quadrant", "quadkey", "tile",    "tms",
                                        "zorder",   "hilbert", "pmtiles", "quadbin",
                                        "point",    "bounds",  "wkt"};
    FILE *list = create_list("notations.yaml");
    for (size_t i = 0; i < 3 * sizeof names / sizeof *names; i++) {
        const qb_cell cell = random_cell(&seed, 2 + 12 * (unsigned)(i % 3));
        const spelling text = spell_cell(cell, names[i / 3], ' ');
        fprintf(list,
                "  - {depth: %u, row: %" PRIu64 ", col: %" PRIu64 ", to: %s, expect: \"%s\"}\n",
                cell.depth, cell.row, cell.col, names[i / 3], text.text);
        /* The last three, in degrees, are not read from one key. */
        if (i / 3 < 8)
            fprintf(list, "  - {depth: %u, %s: \"%s\", to: grid, expect: %s}\n", cell.depth,
                    names[i / 3], text.text, spell_cell(cell, "grid", ' ').text);
    }
    finish(list);
}

static void end_with_quadkeys(FILE *list, const qb_cell *cells, size_t count)
{
    fputs(", expect: \"", list);
    for (size_t i = 0; i < count; i++)
        fprintf(list, "%s%s", i > 0 ? " " : "", reference_quadkey(cells[i]).text);
    fputs("\"}\n", list);
}

static void write_tree(void)
{
    FILE *list = create_list("tree.yaml");
    for (unsigned depth = 1; depth < QB_MAX_DEPTH; depth += 1 + depth / 2) {
        const qb_cell cell = random_cell(&seed, depth);
        const reference_text key = reference_quadkey(cell);
        qb_cell found[8] = {reference_parent(cell, depth / 2)};
        fprintf(list, "  - {op: parent, quadkey: \"%s\", to_depth: %u", key.text, depth / 2);
        end_with_quadkeys(list, found, 1);
        for (unsigned i = 0; i < 4; i++)
            found[i] = reference_cell_at(reference_zorder(cell) * 4 + i, depth + 1);
        fprintf(list, "  - {op: children, quadkey: \"%s\"", key.text);
        end_with_quadkeys(list, found, 4);
        reference_neighbor around[8];
        const size_t count = reference_neighbors(cell, 1, depth % 2, around);
        for (size_t i = 0; i < count; i++)
            found[i] = around[i].cell;
        fprintf(list, "  - {op: neighbors, quadkey: \"%s\", wrap: %s", key.text,
                depth % 2 ? "true" : "false");
        end_with_quadkeys(list, found, count);
    }
    finish(list);
}

static void begin_box(FILE *list, const char *op, qb_box box)
{
    fprintf(list,
            "  - {op: %s, depth: %u, row_min: %" PRIu64 ", col_min: %" PRIu64 ", row_max: %" PRIu64
            ", col_max: %" PRIu64,
            op, box.depth, box.row_min, box.col_min, box.row_max, box.col_max);
}

static void write_regions(void)
{
    FILE *list = create_list("regions.yaml");
    for (unsigned i = 0; i < 9; i++) {
        const qb_box box = random_box(&seed, 2 + i / 3);
        reference_area area = {.depth = box.depth};
        qb_cell cells[256];
        reference_run runs[256];
        reference_add_box(&area, box);
        begin_box(list, "cover", box);
        fputs(i % 3 ? ", compact: true" : "", list);
        end_with_quadkeys(list, cells, reference_cover(&area, i % 3, cells));
        begin_box(list, "ranges", box);
        for (size_t run = 0, count = reference_ranges(&area, runs); run < count; run++)
            fprintf(list, "%s%u %u", run == 0 ? ", expect: [" : ", ", runs[run].first,
                    runs[run].last);
        fputs("]}\n", list);
    }
    finish(list);
}

static void write_points(void)
{
    enum { DEPTH = 3, CELLS = 64 };
    FILE *table = create("points.csv", "id,lon,lat");
    FILE *keyed = create("points.expected.csv", "id,lon,lat,quadkey");
    FILE *counted = create("counts.expected.csv", "quadkey,count");
    FILE *compacted = create("compact.expected.csv", "quadkey");
    reference_area area = {.depth = DEPTH};
    unsigned counts[CELLS] = {0};
    for (unsigned id = 1; id <= 100; id++) {
        const double lon = ((double)random_below(&seed, 2000000) - 300000) / 1e4;
        const double lat = ((double)random_below(&seed, 1500000) - 700000) / 1e4;
        const qb_cell cell = reference_cell_of_point(lon, lat, DEPTH);
        fprintf(table, "%u,%.4f,%.4f\n", id, lon, lat);
        fprintf(keyed, "%u,%.4f,%.4f,%s\n", id, lon, lat,
                reference_quadkey(reference_cell_of_point(lon, lat, 12)).text);
        counts[reference_zorder(cell)]++;
        reference_add_cell(&area, cell);
    }
    for (unsigned i = 0; i < CELLS; i++)
        if (counts[i] > 0)
            fprintf(counted, "%s,%u\n", reference_quadkey(reference_cell_at(i, DEPTH)).text,
                    counts[i]);
    qb_cell cells[CELLS];
    for (size_t i = 0, count = reference_cover(&area, true, cells); i < count; i++)
        fprintf(compacted, "%s\n", reference_quadkey(cells[i]).text);
    finish(table);
    finish(keyed);
    finish(counted);
    finish(compacted);
}

/* Moves and lookups in one sheet, and moves whose results are then looked up. */
static void write_sheet_and_steps(void)
{
    static const char header[] = "case,op,quadrant,dx,dy,depth,row,col";
    FILE *sheet = create("sheet.csv", header);
    FILE *answered =
        create("sheet.expected.csv", "case,op,quadrant,dx,dy,depth,row,col,result,status,message");
    FILE *moves = create("steps.csv", "quadrant,dx,dy");
    FILE *stepped = create("steps.expected.csv", "quadrant,dx,dy,new_quadrant,zorder");
    for (unsigned depth = 1; depth <= QB_MAX_DEPTH; depth += 1 + depth / 4) {
        const qb_cell from = random_cell(&seed, depth), to = random_cell(&seed, depth);
        const reference_text dx = reference_signed((signed_wide)to.col - from.col);
        const reference_text dy = reference_signed((signed_wide)from.row - to.row);
        const reference_text start = reference_quadrant(from), end = reference_quadrant(to);
        const spelling grid = spell_cell(to, "grid", ','), index = spell_cell(to, "zorder", ',');
        fprintf(sheet, "m%u,move,%s,%s,%s,,,\nz%u,zorder,,,,%s\n", depth, start.text, dx.text,
                dy.text, depth, grid.text);
        fprintf(answered, "m%u,move,%s,%s,%s,,,,%s,ok,\nz%u,zorder,,,,%s,%s,ok,\n", depth,
                start.text, dx.text, dy.text, end.text, depth, grid.text, index.text);
        fprintf(moves, "%s,%s,%s\n", start.text, dx.text, dy.text);
        fprintf(stepped, "%s,%s,%s,%s,%s\n", start.text, dx.text, dy.text, end.text, index.text);
    }
    finish(sheet);
    finish(answered);
    finish(moves);
    finish(stepped);
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0) {
        fputs("usage: write_samples DIRECTORY\n", stderr);
        return EXIT_FAILURE;
    }
    for_sample_cells(&(sample){create_list("moves.yaml"), create("moves.csv", "quadrant,dx,dy"),
                               create("moves.expected.csv", "quadrant,dx,dy,new_quadrant")},
                     add_moves);
    for_sample_cells(&(sample){create_list("lookups.yaml"), create("lookups.csv", "depth,row,col"),
                               create("lookups.expected.csv", "depth,row,col,zorder")},
                     add_lookup);
    write_notations();
    write_tree();
    write_regions();
    write_points();
    write_sheet_and_steps();
    return EXIT_SUCCESS;
}
