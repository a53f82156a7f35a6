#include "format/csv/formula.h"

static bool is_name_letter(char byte)
{
    return (to_lower(byte) >= 'a' && to_lower(byte) <= 'z') || (byte & 0x80) != 0;
}

/* A dash, a slash and brackets with no name before them are left alone, as in +43 (0)1/234-5. */
bool formula_computes(span text)
{
    size_t start = 0;
    while (start < text.size && (text.data[start] == '\t' || text.data[start] == '\r'))
        start++;
    if (start + 1 >= text.size || !csv_may_be_formula(text.data[start]))
        return false;
    const char sign = text.data[start];
    bool has_name = false, computes = sign == '=';
    for (size_t i = start + 1; !computes && i < text.size; i++) {
        const char byte = text.data[i];
        const bool calls = byte == '(' && has_name;
        const bool refers = byte == '|' || (byte == '!' && i + 1 < text.size &&
                                            !span_has(SPAN(" !"), text.data[i + 1]));
        computes = calls || refers || (sign != '@' && span_has(SPAN("+*^&="), byte));
        has_name |= is_name_letter(byte);
    }
    return computes;
}
