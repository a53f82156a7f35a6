/* The loops over CSV and YAML text. The plain twin for CSV is io/csv.c. */
#ifndef KERNEL_TEXT_LOOPS_H
#define KERNEL_TEXT_LOOPS_H

#include "kernel/primitives.h"

/* What the last byte of the previous block was: 0 or 1 each. */
typedef struct {
    uint64_t inside, separator, closing_quote, carriage_return;
} csv_carry;

KERNEL_STEP uint64_t parity_from_bottom(uint64_t bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

/* Returns the bytes of a block that are inside quotes, and those that wrongly follow a closing
 * quote. A quote in the middle of a bare field is text, and is taken out of the count. */
KERNEL_STEP uint64_t find_quoted(uint64_t quotes, uint64_t separators, csv_carry *carry,
                                 uint64_t *malformed)
{
    for (;;) {
        const uint64_t inside = parity_from_bottom(quotes) ^ -carry->inside;
        const uint64_t closing = quotes & ~inside;
        const uint64_t after_closing = closing << 1 | carry->closing_quote;
        const uint64_t may_open = separators << 1 | carry->separator | after_closing;
        const uint64_t stray = quotes & inside & ~may_open;
        if (stray == 0) {
            *malformed = after_closing & ~(separators | quotes);
            carry->inside = inside >> 63;
            carry->closing_quote = closing >> 63;
            return inside;
        }
        quotes ^= stray & -stray;
    }
}

/* The top bit keeps the count defined once the bits run out. */
KERNEL_STEP uint32_t lowest_bit_or_last(uint64_t bits)
{
    return lowest_bit(bits | UINT64_C(1) << 63);
}

/* Stores in fixed groups, past the end if need be, since the count is hard to predict. */
KERNEL_STEP size_t list_field_ends(uint64_t bits, uint32_t offset, uint32_t *to)
{
    const size_t count = (size_t)__builtin_popcountll(bits);
    for (size_t done = 0; done < count; done += 6) {
#pragma GCC unroll 6
        for (size_t i = 0; i < 6; i++, bits &= bits - 1)
            to[done + i] = offset + lowest_bit_or_last(bits);
    }
    return count;
}

KERNEL_STEP size_t list_record_ends(uint64_t bits, uint64_t field_bits, size_t fields, uint32_t *to)
{
    const size_t count = (size_t)__builtin_popcountll(bits);
    for (size_t done = 0; done < count; done += 3) {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++, bits &= bits - 1)
            to[done + i] =
                (uint32_t)fields + (uint32_t)__builtin_popcountll(field_bits & (bits ^ (bits - 1)));
    }
    return count;
}

KERNEL_LOOP void index_records(span text, char delimiter, csv_index *index)
{
    csv_carry carry = {.separator = 1};
    size_t fields = 0, records = 0;
    uint64_t all_quotes = 0, all_returns = 0, quoted_line_ends = 0, malformed = 0;
    for (size_t at = 0; at < text.size && records < BATCH_ROWS && fields <= MAX_COLUMNS;
         at += BLOCK_SIZE) {
        const char *block = text.data + at;
        uint64_t valid =
            text.size - at >= BLOCK_SIZE ? UINT64_MAX : last_index((unsigned)(text.size - at));
        const uint64_t delimiters = block_find(block, delimiter);
        const uint64_t returns = block_find(block, '\r') & valid;
        const uint64_t quotes = block_find(block, '"') & valid;
        uint64_t line_ends = block_find(block, '\n');
        const uint64_t separators = delimiters | returns | line_ends;
        if (returns | carry.carriage_return) {
            line_ends = returns | (line_ends & ~(returns << 1 | carry.carriage_return));
            carry.carriage_return = returns >> 63;
            all_returns |= returns;
        }
        if (quotes | carry.inside | carry.closing_quote) {
            const uint64_t inside = find_quoted(quotes, separators, &carry, &malformed);
            malformed &= valid;
            valid &= ~inside & ((malformed & -malformed) - 1);
            quoted_line_ends |= line_ends & inside;
            all_quotes |= quotes;
        }
        carry.separator = separators >> 63;
        const uint64_t ends = (delimiters | line_ends) & valid;
        records += list_record_ends(line_ends & valid, ends, fields, index->record_ends + records);
        fields += list_field_ends(ends, (uint32_t)at, index->field_ends + fields);
        if (malformed)
            break;
    }
    index->records = smaller(records, BATCH_ROWS);
    index->has_quotes = all_quotes != 0;
    index->has_returns = all_returns != 0;
    index->has_quoted_line_ends = quoted_line_ends != 0;
}

KERNEL_STEP bool has_csv_syntax(span text, char delimiter)
{
    for (; text.size > 32; text = span_from(text, 32))
        if (find_csv_syntax(text.data, delimiter))
            return true;
    return (find_csv_syntax(text.data, delimiter) & ((UINT64_C(1) << text.size) - 1)) != 0;
}

KERNEL_LOOP bool needs_quotes(span text, char delimiter)
{
    return has_csv_syntax(text, delimiter);
}

KERNEL_STEP char *rewrite_field(char *to, span field, char delimiter)
{
    if (field.size > 0 && field.data[0] == '"') {
        const size_t spare = !has_csv_syntax((span){field.data + 1, field.size - 2}, delimiter);
        return copy_padded(to, (span){field.data + spare, field.size - 2 * spare});
    }
    if (!has_csv_syntax(field, delimiter))
        return copy_padded(to, field);
    *to++ = '"';
    for (size_t i = 0; i < field.size; i++) {
        *to = '"';
        to += field.data[i] == '"';
        *to++ = field.data[i];
    }
    *to++ = '"';
    return to;
}

KERNEL_LOOP char *rewrite_records(const csv_selection *selection, char *to, span *written)
{
    const csv_selection from = *selection;
    for (size_t record = 0; record < from.records; record++) {
        const char *start = to;
        for (size_t i = 0; i < from.column_count; i++) {
            to = rewrite_field(to, csv_field_at(&from, record, from.columns[i]), from.delimiter);
            *to++ = from.delimiter;
        }
        written[record] = span_between(start, to - 1);
    }
    return to;
}

KERNEL_LOOP void mark_word_ends(span text, uint8_t *bits)
{
    for (size_t at = 0; at < text.size; at += BLOCK_SIZE)
        store_word(bits + at / 8, ~block_find_word_bytes(text.data + at));
}

#endif
