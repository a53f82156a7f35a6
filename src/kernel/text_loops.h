/* The loops over CSV and YAML text. The plain twin for CSV is format/csv/csv.c.
 *
 * CSV is indexed 64 bytes at a time. A block becomes a few words with a bit for each byte: its
 * delimiters, its line ends and its quotes. A byte is inside quotes if an odd number of quotes come
 * before it, so a running parity of the quote bits masks out the separators that are only text.
 * Those that remain are the ends of fields. A block with no quote or carriage return skips this. */
#ifndef KERNEL_TEXT_LOOPS_H
#define KERNEL_TEXT_LOOPS_H

#include "kernel/primitives.h"

/* What a block must know of the byte before it. Each member is 1 if that byte was such, else 0. */
typedef struct {
    uint64_t inside, separator, closing_quote, carriage_return;
} csv_carry;

/* Each bit becomes the parity of itself and all the bits below it. */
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
                                 uint64_t *malformed, bool *has_bare_quotes)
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
        *has_bare_quotes = true;
    }
}

/* Stores the offset of each set bit, and then meaningless ones, to `slots` or a little more. The
 * caller keeps that number steady from block to block, so that the CPU predicts the loop's end. */
KERNEL_STEP void list_field_ends(uint64_t bits, size_t slots, uint32_t offset, uint32_t *to)
{
    for (size_t done = 0; done < slots; done += 3) {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++, bits &= bits - 1)
            to[done + i] = offset + lowest_bit_if_any(bits);
    }
}

KERNEL_LOOP void index_records(span text, char delimiter, csv_index *index)
{
    csv_carry carry = {0};
    size_t fields = 0, records = 0, slots = 0;
    uint64_t pending = 0, malformed = 0;
    index->has_quotes = index->has_bare_quotes = index->has_returns = index->has_quoted_line_ends =
        false;
    for (size_t at = 0;
         at < text.size && records < BATCH_ROWS && fields <= MAX_COLUMNS && !malformed;
         at += BLOCK_SIZE) {
        const char *block = text.data + at;
        uint64_t line_ends = block_find(block, '\n');
        uint64_t ends = block_find(block, delimiter) | line_ends;
        if (pending || block_has_either(block, '"', '\r') || text.size - at < BLOCK_SIZE) {
            uint64_t valid = last_index((unsigned)smaller(text.size - at, BLOCK_SIZE));
            const uint64_t returns = block_find(block, '\r') & valid;
            const uint64_t quotes = block_find(block, '"') & valid;
            const uint64_t separators = ends | returns;
            const uint64_t second_halves = line_ends & (returns << 1 | carry.carriage_return);
            line_ends = (line_ends | returns) & ~second_halves;
            carry.carriage_return = returns >> 63;
            index->has_returns |= returns != 0;
            if (quotes | carry.inside | carry.closing_quote) {
                carry.separator = (uint64_t)((at == 0) | (block[-1] == delimiter) |
                                             (block[-1] == '\n') | (block[-1] == '\r'));
                const uint64_t inside =
                    find_quoted(quotes, separators, &carry, &malformed, &index->has_bare_quotes);
                malformed &= valid;
                valid &= ~inside & ((malformed & -malformed) - 1);
                index->has_quoted_line_ends |= (line_ends & inside) != 0;
                index->has_quotes = true;
            }
            pending = carry.inside | carry.closing_quote | carry.carriage_return;
            ends = separators & ~second_halves & valid;
            line_ends &= valid;
        }
        const size_t count = count_bits(ends);
        /* This rises at once, and falls by one for each KiB. */
        slots = larger(count, slots - (at % 1024 == 0 && slots > 0));
        list_field_ends(ends, slots, (uint32_t)at, index->field_ends + fields);
        fields += count;
        records += count_bits(line_ends);
    }
    index->records = records;
    index->fields = fields;
}

KERNEL_LOOP void slice_fields(const char *text, const uint32_t *ends, size_t stride, size_t count,
                              span *fields)
{
    for (size_t i = 0; i + 2 <= count; i += 2, ends += 2 * stride)
        slice_two_fields(text, ends, ends + stride, fields + i);
    if (count % 2 == 1)
        fields[count - 1] = span_between(text + ends[-1] + 1, text + ends[0]);
}

/* Copies 32 bytes at a time, so it reads and writes past the text's end. */
KERNEL_STEP char *copy_text(char *to, span text)
{
    copy_32(to, text.data);
#pragma GCC unroll 1
    for (size_t done = 32; done < text.size; done += 32)
        copy_32(to + done, text.data + done);
    return to + text.size;
}

KERNEL_STEP bool has_csv_syntax(span text, char delimiter)
{
#pragma GCC unroll 1
    for (; text.size > 32; text = span_from(text, 32))
        if (find_csv_syntax(text.data, delimiter))
            return true;
    return (find_csv_syntax(text.data, delimiter) & ((UINT64_C(1) << text.size) - 1)) != 0;
}

KERNEL_LOOP bool needs_quotes(span text, char delimiter)
{
    return has_csv_syntax(text, delimiter);
}

/* As bytes and with no branch, this loop becomes vector code. */
KERNEL_LOOP bool has_padded_quote(span text, char delimiter)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint8_t found = 0;
    for (size_t i = 2; i < text.size; i++)
        found |= (uint8_t)(-(bytes[i] == '"') & -(bytes[i - 1] == ' ') &
                           (-(bytes[i - 2] == (uint8_t)delimiter) | -(bytes[i - 2] <= ' ')));
    return found;
}

/* Drops the quotes round a field that needs none, and adds them to one that does. */
KERNEL_STEP char *rewrite_field(char *to, span field, char delimiter, bool keeps_bare)
{
    if (field.size > 0 && field.data[0] == '"') {
        const size_t spare = !has_csv_syntax((span){field.data + 1, field.size - 2}, delimiter);
        return copy_text(to, (span){field.data + spare, field.size - 2 * spare});
    }
    if (keeps_bare || !has_csv_syntax(field, delimiter))
        return copy_text(to, field);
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
            to = rewrite_field(to, csv_field_at(&from, record, from.columns[i]), from.delimiter,
                               from.keeps_bare_fields);
            *to++ = from.delimiter;
        }
        written[record] = span_between(start, to - 1);
    }
    return to;
}

KERNEL_STEP char *copy_slot(char *to, printed_slots *slots, size_t i)
{
    to = copy_text(to, span_between(slots->first, slots->ends[i]));
    slots->first += slots->stride;
    return to;
}

KERNEL_STEP char *join_each_row(const span *left, char delimiter, printed_slots *middle,
                                printed_slots right, size_t count, char *to)
{
    const size_t lead = delimiter != 0;
    for (size_t i = 0; i < count; i++) {
        to = copy_text(to, left[i]);
        *to = delimiter;
        to = copy_slot(middle ? copy_slot(to + lead, middle, i) : to + lead, &right, i);
        to[-1] = '\n';
    }
    return to;
}

KERNEL_LOOP char *join_rows(const span *left, char delimiter, const printed_slots *middle,
                            printed_slots right, size_t count, char *to)
{
    if (!middle)
        return join_each_row(left, delimiter, NULL, right, count, to);
    printed_slots own_middle = *middle;
    return join_each_row(left, delimiter, &own_middle, right, count, to);
}

KERNEL_LOOP void mark_word_ends(span text, uint8_t *bits)
{
    for (size_t at = 0; at < text.size; at += BLOCK_SIZE)
        store_word(bits + at / 8, ~block_find_word_bytes(text.data + at));
}

#endif
