#include "fuzz/fuzz.h"
#include "region/region.h"
#include "region/shape_reader.h"
#include "support/shape_twins.h"

/* The walk lists a cover, the index tests each cell alone, and a third way counts. */
static const char *compare_covers(const region *one, unsigned depth, cover_rule rule)
{
    static area_cover cover;
    static cell_columns listed;
    const area what = region_area(one, depth, rule);
    area_cover_begin(&cover, what);
    const size_t count = area_cover_next_cells(&cover, &listed, 0);
    size_t found = 0;
    qb_children all;
    qb_children_begin(&all, (qb_cell){0}, depth);
    for (qb_cell cell; qb_children_next(&all, &cell);) {
        const bool is_listed =
            found < count && listed.row[found] == cell.row && listed.col[found] == cell.col;
        if (is_listed != (region_first_taking(one, cell, rule) != NO_FEATURE))
            return "a cell of a cover";
        found += is_listed;
    }
    return found == count && area_size(&cover, what).count == count ? NULL : "a cover's size";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static shape read;
    const span text = {(const char *)data, size};
    problem why = {0};
    const shape_options options = {
        .wrap = size % 2 == 1, .long_way = size % 4 == 0, .snap = size % 3 == 1};
    if (shape_read(text, options, &read, &why) == SHAPE_READ) {
        region one = {0};
        region_add_shape(&one, &read);
        region_finish(&one, true);
        for (cover_rule rule = RULE_OVERLAP; rule <= RULE_INSIDE; rule++)
            abort_if_different(compare_covers(&one, size % 5, rule));
        region_free(&one);
    }
    problem_free(&why);
    abort_if_different(compare_geojson_readers(text, &(bool){false}));
    const char *job = size % 2 ? "{op: size, depth: 0-6, region: '-'}"
                               : "{op: cover, depth: 3, compact: true, input: '-'}";
    abort_if_different(runs_alike_both_ways(text, job) ? NULL : "a job's output");
    return 0;
}
