#include "support/twins.h"

#include "text/parse.h"

#include <math.h>
#include <stdlib.h>

typedef const char *comparison(const struct kernel *kernel, const span *fields, size_t count);

static const char *compare_integers(const struct kernel *kernel, const span *fields, size_t count)
{
    uint64_t values[BATCH_ROWS];
    uint8_t forms[BATCH_ROWS];
    unsigned all_forms = kernel->parse_integers(fields, count, values, forms);
    for (size_t i = 0; i < count; i++) {
        qb_offset wanted;
        if ((forms[i] & ~all_forms) != 0)
            return "the union of the integers' forms";
        if (forms[i] != FORM_ODD &&
            (parse_integer(fields[i], true, &wanted) != PARSE_OK || wanted.magnitude != values[i] ||
             wanted.negative != (forms[i] == FORM_NEGATIVE)))
            return "an integer";
    }
    return NULL;
}

static const char *compare_indexes(const struct kernel *kernel, const span *fields, size_t count)
{
    uint64_t low[BATCH_ROWS], high[BATCH_ROWS];
    uint8_t forms[BATCH_ROWS];
    kernel->parse_indexes(fields, count, low, high, forms);
    for (size_t i = 0; i < count; i++) {
        uint128 wanted;
        bool negative;
        const parse_status status = parse_index(fields[i], true, &wanted, &negative);
        if (forms[i] != FORM_ODD &&
            (status != PARSE_OK || negative || wanted != ((uint128)high[i] << 64 | low[i])))
            return "an index";
    }
    return NULL;
}

static bool is_what_strtod_reads(span field, double value)
{
    char *text = span_copy(field), *end;
    const double wanted = strtod(text, &end);
    const bool is_same = *end != '\0' || (value == wanted && signbit(value) == signbit(wanted));
    free(text);
    return is_same;
}

static const char *compare_decimals(const struct kernel *kernel, const span *fields, size_t count)
{
    double values[BATCH_ROWS];
    uint8_t forms[BATCH_ROWS];
    kernel->parse_decimals(fields, count, values, forms);
    for (size_t i = 0; i < count; i++) {
        double wanted = 0;
        const bool is_real = parse_real(fields[i], false, &wanted) == PARSE_OK;
        if (is_real && !is_what_strtod_reads(fields[i], wanted))
            return "a decimal, from strtod";
        if (forms[i] != FORM_ODD && (!is_real || wanted != values[i]))
            return "a decimal";
    }
    return NULL;
}

static const char *compare_digits(const struct kernel *kernel, const span *fields, size_t count)
{
    cell_columns cells;
    uint8_t forms[BATCH_ROWS];
    for (alphabet digits = QUADKEY_DIGITS; digits <= QUADRANT_DIGITS; digits++) {
        kernel->parse_digits(fields, count, digits, &cells, forms);
        for (size_t i = 0; i < count; i++) {
            qb_cell wanted = {0};
            const qb_status status =
                (digits == QUADKEY_DIGITS ? qb_cell_from_quadkey : qb_cell_from_quadrant)(
                    fields[i].data, fields[i].size, &wanted);
            if ((forms[i] != FORM_ODD) != (status == QB_OK && wanted.depth > 0))
                return "whether digits are a cell";
            if (forms[i] != FORM_ODD && (wanted.row != cells.row[i] || wanted.col != cells.col[i] ||
                                         wanted.depth != cells.depth[i]))
                return "the cell of some digits";
        }
    }
    return NULL;
}

const char *compare_value_parsers(span text)
{
    static comparison *const comparisons[] = {compare_integers, compare_indexes, compare_decimals,
                                              compare_digits, NULL};
    buffer padded = {0};
    buffer_add(&padded, text);
    buffer_string(&padded);
    span fields[BATCH_ROWS];
    size_t count = 0;
    for (span rest = buffer_span(&padded);
         count < BATCH_ROWS && span_split(&rest, '\n', &fields[count]);)
        count++;
    const char *difference = NULL;
    const struct kernel *kernel;
    for (size_t i = 0; next_kernel(&i, &kernel);)
        for (comparison *const *each = comparisons; !difference && *each; each++)
            difference = (*each)(kernel, fields, count);
    buffer_free(&padded);
    return difference;
}
