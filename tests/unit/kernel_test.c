/* Each kernel's loops, against their plain twins and the reference. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "support/twins.h"
#include "text/print.h"

#include <math.h>

enum { SLOT = 160 };

typedef struct {
    char slots[BATCH_ROWS][SLOT];
    char *ends[BATCH_ROWS];
} printed;

static char **start_printing(printed *out)
{
    for (size_t i = 0; i < BATCH_ROWS; i++)
        out->ends[i] = out->slots[i];
    return out->ends;
}

static span printed_text(const printed *out, size_t i)
{
    CHECK_EQUAL(out->ends[i][-1], ';');
    return span_between(out->slots[i], out->ends[i] - 1);
}

static void check_cell_loops(const struct kernel *kernel, const cell_columns *cells)
{
    static printed out;
    uint64_t indexes[BATCH_ROWS];
    bool all_fit = true;
    const bool is_narrow = kernel->interleave(cells, BATCH_ROWS, indexes);
    for (size_t i = 0; i < BATCH_ROWS; i++) {
        all_fit = all_fit && reference_zorder(cell_at(cells, i)) <= UINT64_MAX;
        if (is_narrow)
            CHECK_EQUAL(indexes[i], reference_zorder(cell_at(cells, i)));
    }
    CHECK_EQUAL(is_narrow, all_fit);
    cell_columns twins;
    kernel->hilbert_as_zorder(cells, BATCH_ROWS, &twins);
    for (size_t i = 0; i < BATCH_ROWS; i++)
        CHECK_EQUAL(reference_zorder((qb_cell){twins.row[i], twins.col[i], cells->depth[i]}),
                    reference_hilbert(cell_at(cells, i)));
    kernel->print_digits(cells, BATCH_ROWS, QUADRANT_DIGITS, ';', start_printing(&out));
    buffer lines = {0};
    for (size_t i = 0; i < BATCH_ROWS; i++) {
        CHECK_TEXT(printed_text(&out, i), reference_quadrant(cell_at(cells, i)).text);
        buffer_printf(&lines, "%s\n", reference_quadrant(cell_at(cells, i)).text);
    }
    CHECK(compare_value_parsers(buffer_span(&lines)) == NULL);
    buffer_free(&lines);
    kernel->print_digits(cells, BATCH_ROWS, QUADKEY_DIGITS, ';', start_printing(&out));
    for (size_t i = 0; i < BATCH_ROWS; i++)
        CHECK_TEXT(printed_text(&out, i), reference_quadkey(cell_at(cells, i)).text);
}

static void cells_are_read_and_written_as_the_reference_has_them(void)
{
    random_state random = 11;
    cell_columns cells;
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        for (unsigned depth = 0; depth <= QB_MAX_DEPTH; depth++) {
            for (unsigned first = 0; first < SMALL_CELLS; first += BATCH_ROWS) {
                for (unsigned i = 0; i < BATCH_ROWS; i++)
                    cell_put(&cells, i,
                             depth <= SMALL_DEPTH
                                 ? reference_cell_at((first + i) % (1U << 2 * depth), depth)
                                 : random_cell(&random, first ? depth : i % (depth + 1)));
                check_cell_loops(kernel, &cells);
                if (depth > SMALL_DEPTH && first > 0)
                    break;
            }
        }
    }
}

static void integers_of_every_width_are_printed(void)
{
    static printed out;
    random_state random = 12;
    uint64_t values[BATCH_ROWS] = {0, UINT64_MAX};
    for (uint64_t i = 1, power = 10; i < 20; i++, power *= 10) {
        values[2 * i] = power - 1;
        values[2 * i + 1] = power;
    }
    const struct kernel *kernel;
    for (size_t count = BATCH_ROWS; count > 0; count--) {
        for (size_t k = 0; next_kernel(&k, &kernel);) {
            kernel->print_integers(values, count, ';', start_printing(&out));
            for (size_t i = 0; i < count; i++)
                CHECK_TEXT(printed_text(&out, i), reference_decimal(values[i]).text);
        }
        for (size_t i = 0; i < BATCH_ROWS; i++)
            values[i] = random_size(&random, 1 + (unsigned)count % 64);
    }
}

/* Every power of two, short decimals, the doubles beside both, and then any double in range. */
static double any_degrees(random_state *random, unsigned round, unsigned i)
{
    const int power = (int)(i % 35) - 25;
    const double scale = pow(10, random_below(random, 8));
    const double value = round % 4 == 0   ? ldexp(1, power)
                         : round % 4 == 1 ? (1 + random_below(random, 180 * (size_t)scale)) / scale
                         : round % 4 == 2
                             ? reference_longitude((double)random_bits(random, i % 34), i % 34)
                             : ldexp(random_between(random, 1, 1.9), power);
    const double towards[] = {value, value, 0, 999};
    return (value == 0 ? 0 : nextafter(value, RANDOM_PICK(random, towards))) *
           (random_bits(random, 1) ? 1 : -1);
}

static void degrees_are_printed_as_the_twin_prints_them(void)
{
    static printed out;
    random_state random = 27;
    double values[BATCH_ROWS];
    const struct kernel *kernel;
    for (unsigned round = 0; round < 2000; round++) {
        const size_t count = BATCH_ROWS - round % 7;
        for (size_t i = 0; i < count; i++)
            values[i] = any_degrees(&random, round, (unsigned)i);
        for (size_t k = 0; next_kernel(&k, &kernel);) {
            kernel->print_degrees(values, count, ';', start_printing(&out));
            for (size_t i = 0; i < count; i++) {
                char wanted[DEGREES_WIDTH + 8];
                *print_degrees(wanted, values[i]) = '\0';
                CHECK_TEXT(printed_text(&out, i), wanted);
            }
        }
    }
}

static void add_numeral(buffer *text, random_state *random, unsigned longest, unsigned flaws)
{
    const size_t start = text->size, length = 1 + random_below(random, longest);
    const unsigned base = random_below(random, 4) == 0 ? 4 : 10;
    for (size_t i = 0; i < length; i++)
        buffer_add_byte(text, (char)('0' + random_below(random, base)));
    if (random_below(random, 4) == 0)
        text->data[start] = '-';
    if (random_below(random, 100) < flaws)
        text->data[start + random_below(random, length)] = RANDOM_PICK(random, "....-+/:e ,\xb0");
    buffer_add_byte(text, '\n');
}

static void parsers_agree_with_their_twins(void)
{
    static const unsigned lengths[] = {2, 8, 16, 21, 41, 70}, flaws[] = {0, 5, 90};
    random_state random = 13;
    buffer text = {0};
    for (unsigned round = 0; round < 1000; round++) {
        const unsigned longest = RANDOM_PICK(&random, lengths),
                       flawed = RANDOM_PICK(&random, flaws);
        text.size = 0;
        for (unsigned i = 0; i < round % BATCH_ROWS; i++)
            add_numeral(&text, &random, longest, flawed);
        const char *difference = compare_value_parsers(buffer_span(&text));
        CHECK_CASE(!difference, "in round %u: %s", round, difference);
    }
    buffer_free(&text);
}

/* Nearly all are plain, so that most fours are read together, and some with one flaw among them. */
static void short_decimals_are_read_as_the_twin_reads_them(void)
{
    static const char *const rare[] = {"",      "-",   ".",    "-.",          ".5",
                                       "-.5",   "5.",  "-0",   "1-",          "1..2",
                                       "1.2.3", "--1", "-0.0", "...........", "1e3"};
    random_state random = 30;
    buffer text = {0};
    for (unsigned round = 0; round < 400; round++) {
        text.size = 0;
        for (unsigned i = 0; i < BATCH_ROWS; i++) {
            const double value = random_between(&random, -1, 1) * pow(10, round % 16);
            if (random_below(&random, 16) == 0)
                buffer_printf(&text, "%s\n", RANDOM_PICK(&random, rare));
            else
                buffer_printf(&text, "%.*f\n", (int)random_below(&random, 16 - round % 16), value);
        }
        const char *difference = compare_value_parsers(buffer_span(&text));
        CHECK_CASE(!difference, "in round %u: %s", round, difference);
    }
    buffer_free(&text);
}

static void long_decimals_are_rounded_as_strtod_rounds_them(void)
{
    random_state random = 26;
    buffer text = {0};
    for (unsigned round = 0; round < 400; round++) {
        text.size = 0;
        for (unsigned i = 0; i < BATCH_ROWS; i++) {
            const double near = ldexp(random_between(&random, -200, 200), (int)(round % 32) - 14);
            buffer_printf(&text, "%.*Lf\n", 10 + (int)(i % 12),
                          ((long double)near + nextafter(near, 0)) / 2);
        }
        const char *difference = compare_value_parsers(buffer_span(&text));
        CHECK_CASE(!difference, "in round %u: %s", round, difference);
    }
    buffer_free(&text);
}

/* A kernel that called everything odd would agree with its twin too. */
static void plain_spellings_stay_on_the_fast_path(void)
{
    buffer text = {0};
    buffer_printf(&text, "-1234567890123456789 -122.3321 300000000000000000000000000000000000001");
    const span integer = {text.data, 20}, decimal = {text.data + 21, 9},
               index = {text.data + 31, 39};
    uint64_t low, high;
    double degrees;
    uint8_t form;
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        CHECK_EQUAL(kernel->parse_integers(&integer, 1, &low, &form), FORM_NEGATIVE);
        CHECK_EQUAL(kernel->parse_decimals(&decimal, 1, &degrees, &form), FORM_PLAIN);
        CHECK_EQUAL(kernel->parse_indexes(&index, 1, &low, &high, &form), FORM_PLAIN);
    }
    buffer_free(&text);
}

/* The exact path's edges are themselves good to a few units, so half the bound is left for them. */
static void the_projection_keeps_well_within_its_error_bound(void)
{
    random_state random = 14;
    double lon[BATCH_ROWS], lat[BATCH_ROWS];
    uint64_t x[BATCH_ROWS], y[BATCH_ROWS];
    const long double side = 0x1p50L, pi = acosl(-1);
    const struct kernel *kernel;
    for (unsigned round = 0; round < 200; round++) {
        for (size_t i = 0; i < BATCH_ROWS; i++) {
            lon[i] = random_between(&random, -180, 180);
            lat[i] = random_between(&random, round % 2 ? 84 : 0, 85) * (i % 2 ? 1 : -1);
        }
        for (size_t k = 0; next_kernel(&k, &kernel);) {
            kernel->project(lon, lat, BATCH_ROWS, x, y);
            for (size_t i = 0; i < BATCH_ROWS; i++) {
                const long double down = 0.5L - asinhl(tanl(lat[i] * pi / 180)) / (2 * pi);
                CHECK(2 * fabsl(x[i] - (lon[i] / 360.0L + 0.5L) * side) < PROJECTION_ERROR);
                CHECK(2 * fabsl(y[i] - down * side) < PROJECTION_ERROR);
            }
        }
    }
}

static void csv_is_split_as_the_plain_reader_splits_it(void)
{
    static const char *const fields[] = {
        "",      "1",        "some longer text of more than thirty-two bytes",
        "5\"",   "a\"\"b\"", "\"\"",
        "\"a\"", "\"a,b;\"", "\"two\r\nlines, \"\"quoted\"\" at some length\n\"",
    };
    static const char *const ends[] = {",", ",", ",", ";", "\n", "\r\n", "\r"};
    random_state random = 15;
    buffer text = {0};
    for (unsigned round = 0; round < 3000; round++) {
        const unsigned field_kinds = 2 + round % 8, end_kinds = 5 + round % 3;
        text.size = 0;
        for (uint64_t i = random_size(&random, 11); i > 0; i--) {
            buffer_add(&text, span_of(fields[random_below(&random, field_kinds)]));
            const char *end = ends[random_below(&random, end_kinds)];
            buffer_add(&text, span_of(*end == ';' && round % 5 > 0 ? "," : end));
        }
        text.size -= random_below(&random, smaller(text.size, 9) + 1);
        const char *difference = compare_csv_readers(buffer_span(&text), ',');
        CHECK_CASE(!difference, "in round %u: %s", round, difference);
    }
    buffer_free(&text);
}

static void every_byte_is_classed_rightly(void)
{
    buffer bytes = {0};
    for (unsigned byte = 0; byte < 256; byte++)
        buffer_add_byte(&bytes, (char)byte);
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        uint8_t bits[256 / 8];
        kernel->mark_word_ends(buffer_span(&bytes), bits);
        for (unsigned byte = 0; byte < 256; byte++) {
            const char lower = to_lower((char)byte);
            const bool is_word =
                (lower >= 'a' && lower <= 'z') || span_has(SPAN("0123456789_-./"), lower);
            CHECK_EQUAL(bits[byte / 8] >> byte % 8 & 1, !is_word);
            CHECK_EQUAL(kernel->needs_quotes((span){bytes.data + byte, 1}, '|'),
                        span_has(SPAN("|\"\r\n"), lower));
        }
    }
    buffer_free(&bytes);
}

static void three_axes_are_interleaved_as_the_reference_has_them(void)
{
    random_state random = 22;
    const struct kernel *kernel;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        for (unsigned depth = 0; depth <= QB_MAX_DEPTH; depth++) {
            uint64_t axes[3][BATCH_ROWS], keys[BATCH_ROWS], values[BATCH_ROWS], all_bits = 0;
            for (unsigned axis = 0; axis < 3; axis++)
                for (size_t i = 0; i < BATCH_ROWS; i++)
                    all_bits |= axes[axis][i] =
                        i < 8 ? last_index(depth) * (i >> axis & 1) : random_bits(&random, depth);
            CHECK_EQUAL(kernel->interleave_three(axes[0], axes[1], axes[2], BATCH_ROWS, keys),
                        all_bits);
            for (size_t i = 0; depth <= NARROW_AXIS_BITS && i < BATCH_ROWS; i++)
                CHECK_EQUAL(keys[i], reference_interleave(
                                         (uint64_t[]){axes[0][i], axes[1][i], axes[2][i]}, 3));
            for (unsigned axis = 0; depth <= NARROW_AXIS_BITS && axis < 3; axis++) {
                kernel->gather_thirds(keys, BATCH_ROWS, axis, values);
                CHECK(memcmp(values, axes[axis], sizeof values) == 0);
            }
        }
    }
}

static void cells_move_as_the_reference_moves_them(void)
{
    const struct kernel *kernel;
    random_state random = 1891;
    for (size_t k = 0; next_kernel(&k, &kernel);) {
        for (size_t count = 1; count <= BATCH_ROWS; count += 5) {
            cell_columns cells = {0}, moved;
            uint64_t magnitudes[2][BATCH_ROWS] = {0}, wrap[BATCH_ROWS] = {0};
            uint8_t forms[2][BATCH_ROWS] = {0}, has_left[BATCH_ROWS];
            for (size_t i = 0; i < count; i++) {
                cell_put(&cells, i, random_cell(&random, random_below(&random, QB_MAX_DEPTH + 1)));
                wrap[i] = random_below(&random, 2);
                for (size_t axis = 0; axis < 2; axis++) {
                    const qb_offset offset = random_offset(&random, i % 8 ? cells.depth[i] : 64);
                    magnitudes[axis][i] = offset.magnitude;
                    forms[axis][i] = offset.negative;
                }
            }
            kernel->move_cells(&cells, count, (offset_column){magnitudes[0], forms[0]},
                               (offset_column){magnitudes[1], forms[1]}, wrap, &moved, has_left);
            for (size_t i = 0; i < count; i++) {
                qb_cell cell = cell_at(&cells, i);
                const signed_wide dx = magnitudes[0][i], dy = magnitudes[1][i];
                const bool stays =
                    reference_move(&cell, forms[0][i] ? -dx : dx, forms[1][i] ? -dy : dy, wrap[i]);
                CHECK_EQUAL(has_left[i], !stays);
                CHECK(!stays || (moved.row[i] == cell.row && moved.col[i] == cell.col &&
                                 moved.depth[i] == cell.depth));
            }
        }
    }
}

RUN_TESTS(TEST(cells_move_as_the_reference_moves_them),
          TEST(three_axes_are_interleaved_as_the_reference_has_them),
          TEST(cells_are_read_and_written_as_the_reference_has_them),
          TEST(integers_of_every_width_are_printed),
          TEST(degrees_are_printed_as_the_twin_prints_them), TEST(parsers_agree_with_their_twins),
          TEST(short_decimals_are_read_as_the_twin_reads_them),
          TEST(long_decimals_are_rounded_as_strtod_rounds_them),
          TEST(plain_spellings_stay_on_the_fast_path),
          TEST(the_projection_keeps_well_within_its_error_bound),
          TEST(csv_is_split_as_the_plain_reader_splits_it), TEST(every_byte_is_classed_rightly))
