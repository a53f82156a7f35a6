#include "check/case_name.h"

/* Short ASCII with no space or quote in it. */
static bool is_plain_word(span text)
{
    bool is_plain = text.size > 0 && text.size <= QB_MAX_DEPTH;
    for (size_t i = 0; is_plain && i < text.size; i++)
        is_plain = text.data[i] > '\'' && text.data[i] <= '~';
    return is_plain;
}

void case_name_add(buffer *out, size_t start, span name, span value)
{
    if (out->size > start)
        buffer_add_byte(out, ' ');
    buffer_add(out, name);
    buffer_add_byte(out, '=');
    if (is_plain_word(value))
        buffer_add(out, value);
    else
        buffer_add(out, span_of(quoted(value).text));
}

/* What the rows of one plan have in common. */
typedef struct {
    const operation *op;
    key_set varying, fixed; /* without those that are left at their defaults */
} case_keys;

static case_keys keys_of(const struct plan *plan)
{
    case_keys keys = {plan->op, plan->varying, 0};
    key_set left = plan->fixed & ~plan->varying;
    for (key each; take_key(&left, &each);)
        if (plan->texts[each].data != key_table[each].fallback)
            keys.fixed |= KEY_BIT(each);
    return keys;
}

static void add_name(buffer *out, span id, case_keys keys, const span values[KEY_COUNT])
{
    const size_t start = out->size;
    if (id.size > 0)
        case_name_add(out, start, SPAN("id"), id);
    case_name_add(out, start, SPAN("op"), span_of(keys.op->name));
    key_set left = keys.varying | keys.fixed;
    for (key each; take_key(&left, &each);)
        case_name_add(out, start, span_of(key_table[each].name), values[each]);
}

void case_name_of_row(buffer *out, span id, const batch *rows, size_t row)
{
    const case_keys keys = keys_of(rows->plan);
    span values[KEY_COUNT];
    key_set left = keys.varying | keys.fixed;
    for (key each; take_key(&left, &each);)
        values[each] =
            has_key(keys.varying, each) ? rows->columns[each].fields[row] : rows->plan->texts[each];
    add_name(out, id, keys, values);
}

/* Packed cases are their case_keys, each row's id, the fixed values, and then a column for each
 * varying key. A value is its size in one byte and then its text. It may be cut to that size, as a
 * name shows less. */
enum { LONGEST_PACKED = UINT8_MAX };

static void pack_value(buffer *out, span value)
{
    value.size = smaller(value.size, LONGEST_PACKED);
    buffer_add_byte(out, (char)value.size);
    buffer_add(out, value);
}

void case_pack_begin(buffer *out, const struct plan *plan)
{
    const case_keys keys = keys_of(plan);
    buffer_add(out, (span){(const char *)&keys, sizeof keys});
}

void case_pack_id(buffer *out, span id)
{
    pack_value(out, id);
}

static void pack_column(buffer *out, const span *values, size_t count)
{
    char *end = buffer_reserve(out, count * (1 + LONGEST_PACKED));
    for (size_t i = 0; i < count; i++) {
        const size_t size = smaller(values[i].size, LONGEST_PACKED);
        *end = (char)size;
        end = copy_padded(end + 1, (span){values[i].data, size});
    }
    buffer_set_end(out, end);
}

void case_pack_values(buffer *out, const batch *rows, size_t first, size_t count)
{
    case_keys keys = keys_of(rows->plan);
    for (key each; take_key(&keys.fixed, &each);)
        pack_value(out, rows->plan->texts[each]);
    for (key each; take_key(&keys.varying, &each);)
        pack_column(out, rows->columns[each].fields + first, count);
}

/* Moves past a column of `count` values. */
static span unpack_value(const char **at, size_t index, size_t count)
{
    span wanted = SPAN("");
    for (size_t i = 0; i < count; i++) {
        const span value = {*at + 1, (uint8_t)(*at)[0]};
        *at = value.data + value.size;
        if (i == index)
            wanted = value;
    }
    return wanted;
}

void case_name_of_packed(buffer *out, span packed, size_t index, size_t count)
{
    case_keys keys;
    memcpy(&keys, packed.data, sizeof keys);
    const char *at = packed.data + sizeof keys;
    const span id = unpack_value(&at, index, count);
    span values[KEY_COUNT];
    case_keys left = keys;
    for (key each; take_key(&left.fixed, &each);)
        values[each] = unpack_value(&at, 0, 1);
    for (key each; take_key(&left.varying, &each);)
        values[each] = unpack_value(&at, index, count);
    add_name(out, id, keys, values);
}
