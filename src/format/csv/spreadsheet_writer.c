/* CSV that Excel and LibreOffice open unharmed.
 *
 * A spreadsheet guesses each field's type, whatever quotes it has. It drops a key's leading zeros,
 * rounds a long one, takes the tile 3/3/6 for a date, and runs -1 -1 as a formula. Such a field is
 * written as ="0231": a formula whose value is the text itself. */
#include "format/writer.h"

/* Excel keeps 15 digits. From 12 on it shows an exponent, and saves CSV as it shows it. */
enum { LONGEST_NUMBER = 15, LONGEST_NAME = 11, LONGEST_FORMULA_TEXT = 255 };

static size_t count_of(span text, const char *bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += span_has(span_of(bytes), text.data[i]);
    return count;
}

static bool would_change(span text, column_type type)
{
    const span digits = span_from(text, span_starts_with(text, SPAN("-")));
    const size_t digit_count = count_of(digits, "0123456789");
    if (digit_count == 0 || text.size > LONGEST_FORMULA_TEXT)
        return false;
    if (digit_count == digits.size)
        return (digits.size > 1 && digits.data[0] == '0') ||
               digits.size > (type == COLUMN_NUMBER ? LONGEST_NUMBER : LONGEST_NAME);
    const bool is_tile = count_of(text, "/") == 2 && digit_count + 2 == text.size;
    /* Such as the depths 9-12, which would be a day and a month. */
    const bool is_pair = count_of(digits, "-/") == 1 && digit_count + 1 == text.size &&
                         text.size <= sizeof "12-12" - 1;
    return is_tile || is_pair ||
           (type == COLUMN_RESULT && span_has(text, ' ') &&
            count_of(text, "0123456789 -./") == text.size);
}

static void add_field(buffer *out, span text, column_type type, char delimiter)
{
    if (would_change(text, type))
        csv_add_field(out, span_of(phrase_of("=\"%.*s\"", (int)text.size, text.data).text),
                      delimiter, false);
    else
        csv_add_field(out, text, delimiter, true);
}

static void write_header(const row_layout *layout, buffer *out)
{
    const size_t start = out->size;
    for (size_t i = 0; i < schema_count(&layout->columns); i++)
        add_field(out, schema_name(&layout->columns, i), COLUMN_TEXT, layout->delimiter);
    csv_end_row(out, start);
}

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    const schema *columns = &self->layout->columns;
    for (size_t row = rows->first; row < rows->end; row++) {
        const field *values = row_encoder_fields(self, rows, row);
        const size_t start = out->size;
        for (size_t i = 0; i < schema_count(columns); i++)
            add_field(out, values[i].text, schema_type(columns, i), self->layout->delimiter);
        csv_end_row(out, start);
    }
}

const struct writer spreadsheet_writer = {
    .name = "csv for a spreadsheet",
    .write_header = write_header,
    .write_rows = write_rows,
    /* Without a byte order mark, Excel does not take the file for UTF-8. */
    .opening = "\xef\xbb\xbf",
};
