/* Whole table jobs, on each kernel: text to cells to text, against the reference. */
#include "notation/notation.h"
#include "support/check.h"
#include "support/memory_run.h"
#include "support/random.h"
#include "support/spelling.h"
#include "support/twins.h"

#include <math.h>

/* The job reads rows with no header and writes only their results. */
static void check_job(const char *keys, buffer *rows, buffer *wanted)
{
    const phrase job = phrase_of("{input: '-', header: false, keep: [], %s}", keys);
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        buffer got = {0};
        run_in_memory(buffer_span(rows), &(memory_run_options){kernel, job.text, true}, &got);
        span got_rest = buffer_span(&got), wanted_rest = buffer_span(wanted), got_line, wanted_line;
        for (size_t line = 1; span_split(&wanted_rest, '\n', &wanted_line) && wanted_rest.data;
             line++)
            CHECK_CASE(span_split(&got_rest, '\n', &got_line) && span_equals(got_line, wanted_line),
                       "with %s, on line %zu: got %s, not %s", keys, line, quoted(got_line).text,
                       quoted(wanted_line).text);
        CHECK(span_contains(got_rest, SPAN("done, 0 failed")));
        buffer_free(&got);
    }
    buffer_free(rows);
    buffer_free(wanted);
}

static void check_conversion(const notation *from, const notation *to, random_state *random)
{
    buffer rows = {0}, wanted = {0};
    const unsigned deepest = (unsigned)smaller(from->deepest, to->deepest);
    for (unsigned i = 0; i < 5 * deepest; i++) {
        const qb_cell cell = random_cell(random, 1 + i % deepest);
        if (from->omits_depth || from->is_degrees)
            buffer_printf(&rows, "%u,", cell.depth);
        buffer_printf(&rows, "%s\n", spell_cell(cell, from->name, ',').text);
        buffer_printf(&wanted, to->columns[0].type == COLUMN_WKT ? "\"%s\"\n" : "%s\n",
                      spell_cell(cell, to->name, ',').text);
    }
    check_job(phrase_of("from: %s, to: %s", from->name, to->name).text, &rows, &wanted);
}

static void every_notation_converts_to_every_other_at_every_depth(void)
{
    random_state random = 18;
    for (const notation *const *from = cell_notations; *from; from++)
        for (const notation *const *to = cell_notations; (*from)->read && *to; to++)
            if (*to != &offset_notation && (*to)->columns[0].type != COLUMN_MEASURE &&
                notation_column_count(*from) > 0 && notation_column_count(*to) > 0)
                check_conversion(*from, *to, &random);
}

static void points_on_and_beside_edges_land_where_bisection_puts_them(void)
{
    random_state random = 19;
    buffer rows = {0}, wanted = {0};
    for (unsigned i = 0; i < 15000; i++) {
        const qb_cell cell = random_cell(&random, i % 33);
        double lon = reference_longitude((double)cell.col, cell.depth);
        double lat = reference_latitude((double)cell.row, cell.depth);
        const double nudges[] = {0, 1e-13, -1e-13, 3e-10, -3e-10, 1e-7, 0.1};
        lon = i % 2 ? nextafter(lon, RANDOM_PICK(&random, ((double[]){-180, lon})))
                    : fmax(lon + RANDOM_PICK(&random, nudges), -180);
        lat = i % 2 ? lat + RANDOM_PICK(&random, nudges)
                    : nextafter(lat, RANDOM_PICK(&random, ((double[]){90, lat})));
        lon = fmin(lon, 180);
        buffer_printf(&rows, "%u,%.17g,%.17g\n", cell.depth, lon, lat);
        buffer_printf(&wanted, "%s\n",
                      spell_cell(reference_cell_of_point(lon, lat, cell.depth), "tile", ',').text);
    }
    check_job("from: point, to: tile", &rows, &wanted);
}

static void moves_match_the_reference(void)
{
    random_state random = 20;
    for (int wrap = 0; wrap <= 1; wrap++) {
        buffer rows = {0}, wanted = {0};
        for (unsigned i = 0; i < 10000; i++) {
            qb_cell cell = random_cell(&random, 1 + i % 64);
            const signed_wide dx = signed_offset(random_offset(&random, i % 9 ? cell.depth : 64));
            const signed_wide dy = signed_offset(random_offset(&random, cell.depth));
            buffer_printf(&rows, "%s,%s,%s\n", reference_quadrant(cell).text,
                          reference_signed(dx).text, reference_signed(dy).text);
            const bool stays = reference_move(&cell, dx, dy, wrap);
            buffer_printf(&wanted, "%s\n", stays ? reference_quadrant(cell).text : "-1");
        }
        check_job(phrase_of("op: move, columns: {quadrant: 1, dx: 2, dy: 3}, wrap: %d", wrap).text,
                  &rows, &wanted);
    }
}

RUN_TESTS(TEST(every_notation_converts_to_every_other_at_every_depth),
          TEST(points_on_and_beside_edges_land_where_bisection_puts_them),
          TEST(moves_match_the_reference))
