/* A kernel takes the plain spellings of a value, and the rest go to key_parse. */
#include "batch/batch.h"

#include "text/word.h"

static void store_value(key_column *into, size_t row, key which, key_value value)
{
    if (key_table[which].type == TYPE_DEGREES)
        into->degrees[row] = value.degrees;
    else
        into->low[row] = value.low;
    into->high[row] = value.high;
    into->forms[row] = value.is_range ? FORM_RANGE : value.negative ? FORM_NEGATIVE : FORM_PLAIN;
    into->may_be_negative |= value.negative;
}

/* Whether a whole number would be another if its point parted thousands. */
static bool may_be_grouped(key which, span text, number_rules rules, key_value value)
{
    const key_type type = key_table[which].type;
    rules.dot_groups = true;
    return (type == TYPE_INTEGER || type == TYPE_INDEX) && value.low - 1 < 999 &&
           span_contains(text, SPAN(".000")) && key_parse(which, text, rules, &value) != PARSE_OK;
}

static void read_odd_value(batch *self, size_t row, key which)
{
    key_column *into = &self->columns[which];
    key_value value = {0};
    if (self->states[row] <= ROW_MISSING && !batch_mark_if_missing(self, row, which)) {
        const parse_status status = key_parse(which, into->fields[row], self->plan->rules, &value);
        const bool is_stray_range = value.is_range && !has_key(self->plan->op->ranged_keys, which);
        if (status != PARSE_OK || is_stray_range) {
            /* A missing value in another column does not excuse it. */
            self->states[row] = ROW_OK;
            REFUSE_ROW(self, row, which, "%s",
                       (is_stray_range
                            ? plan_complain_range(self->plan->op, which, into->fields[row])
                            : key_complaint(which, into->fields[row], status))
                           .text);
            value = (key_value){0};
        } else if (key_table[which].type == TYPE_DEGREES && !self->has_decimal_comma) {
            self->has_decimal_comma = span_has(into->fields[row], ',');
        } else if (may_be_grouped(which, into->fields[row], self->plan->rules, value)) {
            self->has_grouped_whole = true;
        }
    }
    self->has_ranges |= value.is_range;
    store_value(into, row, which, value);
}

static unsigned mark_out_of_bounds(key_column *values, size_t count, const key_info *info,
                                   unsigned forms)
{
    const uint64_t least = info->least, room = info->most - info->least;
    /* If the union of the values' bits is in range, they all are. */
    uint64_t all_bits = 0;
    for (size_t row = 0; row < count; row++)
        all_bits |= values->low[row] - least;
    if (all_bits <= room && forms == FORM_PLAIN)
        return FORM_PLAIN;
    unsigned all_forms = 0;
    for (size_t row = 0; row < count; row++) {
        if (values->forms[row] != FORM_PLAIN || values->low[row] - least > room) {
            values->forms[row] = FORM_ODD;
            all_forms = FORM_ODD;
        }
    }
    return all_forms;
}

/* A column of depths usually repeats one short value, which is quicker to compare than to parse. */
static bool repeats_short_value(const span *fields, size_t count)
{
    if (count == 0 || fields[0].size > 2 || !span_equals(fields[0], fields[count - 1]))
        return false;
    const uint64_t first = load_word(fields[0].data);
    uint64_t other_bits = 0, other_sizes = 0;
#pragma GCC unroll 4
    for (size_t row = 1; row < count; row++) {
        other_bits |= load_word(fields[row].data) ^ first;
        other_sizes |= fields[row].size ^ fields[0].size;
    }
    return ((other_bits & last_index(8 * (unsigned)fields[0].size)) | other_sizes) == 0;
}

static unsigned read_bounded_values(batch *self, const key_info *info, key_column *into)
{
    const size_t count = self->count,
                 distinct = repeats_short_value(into->fields, count) ? 1 : count;
    const unsigned forms = mark_out_of_bounds(
        into, distinct, info,
        self->kernel->parse_integers(into->fields, distinct, into->low, into->forms));
    const uint64_t value = into->low[0];
#pragma GCC unroll 4
    for (size_t row = distinct; row < count; row++)
        into->low[row] = value;
    memset(into->forms + distinct, into->forms[0], count - distinct);
    return forms;
}

static unsigned read_plain_values(batch *self, key which)
{
    const key_info *info = &key_table[which];
    key_column *into = &self->columns[which];
    switch (has_key(self->plan->from->unparsed_keys, which) ? TYPE_TEXT : info->type) {
    case TYPE_TEXT:
        return FORM_PLAIN;
    case TYPE_BOOLEAN:
    case TYPE_CHOICE:
        memset(into->forms, FORM_ODD, self->count);
        return FORM_ODD;
    case TYPE_DEGREES:
        return self->kernel->parse_decimals(into->fields, self->count, into->degrees, into->forms);
    case TYPE_INDEX:
        return self->kernel->parse_indexes(into->fields, self->count, into->low, into->high,
                                           into->forms);
    case TYPE_BOUNDED:
        return read_bounded_values(self, info, into);
    default: {
        const unsigned forms =
            self->kernel->parse_integers(into->fields, self->count, into->low, into->forms);
        into->may_be_negative = forms & FORM_NEGATIVE;
        return forms;
    }
    }
}

void batch_read_column(batch *self, key which)
{
    key_column *into = &self->columns[which];
    if (has_key(self->plan->fixed, which)) {
        self->has_ranges |= self->plan->constants[which].is_range;
        for (size_t row = self->constant_rows; row < self->count; row++) {
            into->fields[row] = self->plan->texts[which];
            store_value(into, row, which, self->plan->constants[which]);
        }
    } else if (read_plain_values(self, which) & FORM_ODD) {
        for (size_t row = 0; row < self->count; row++)
            if (into->forms[row] == FORM_ODD)
                read_odd_value(self, row, which);
    }
}
