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

void case_name_of_row(buffer *out, span id, const batch *rows, size_t row)
{
    const struct plan *plan = rows->plan;
    const size_t start = out->size;
    if (id.size > 0)
        case_name_add(out, start, SPAN("id"), id);
    case_name_add(out, start, SPAN("op"), span_of(plan->op->name));
    key_set left = plan->varying | plan->fixed;
    for (key each; take_key(&left, &each);) {
        const span name = span_of(key_table[each].name);
        if (has_key(plan->varying, each))
            case_name_add(out, start, name, rows->columns[each].fields[row]);
        else if (plan->texts[each].data != key_table[each].fallback)
            case_name_add(out, start, name, plan->texts[each]);
    }
}
