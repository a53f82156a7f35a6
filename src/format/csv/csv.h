/* CSV, a byte at a time. This defines the dialect, reads headers, baselines and odd rows, and is
 * the twin that the kernels are tested against. */
#ifndef FORMAT_CSV_CSV_H
#define FORMAT_CSV_CSV_H

#include "kernel/kernel.h"
#include "text/problem.h"

enum { MAX_RECORD_SIZE = 16 << 20 };

typedef enum {
    CSV_OK,
    CSV_NO_LINE_END,
    CSV_OPEN_QUOTE,
    CSV_TEXT_AFTER_QUOTE,
    CSV_TOO_WIDE,
} csv_status;

/* A record's fields, without their quotes. A zeroed one is ready, and it may be reused. */
typedef struct {
    buffer text;
    buffer extents;
    size_t count;
    size_t size;     /* of what was read, up to the line end */
    size_t quote_at; /* where the last quoted field opened */
} csv_record;

/* Reads the record at the start of the text. */
csv_status csv_read(span text, char delimiter, csv_record *record);

/* The same for a table as people write it. Spaces before an opening quote are padding. Where spaces
 * part the fields, so are those at a line's ends, and all but one of a run. */
csv_status csv_read_padded(span text, char delimiter, csv_record *record);

/* Removes that padding from whole records, so that csv_read and the kernels need not know of it. */
void csv_drop_padding(buffer *records, char delimiter, const struct kernel *kernel);

/* Empty fields at the end need not count. */
bool csv_has_width(const csv_record *record, size_t width);

void csv_record_add(csv_record *record, span field);
void csv_record_add_all(csv_record *record, const csv_record *more);

/* Empty past the last field. */
span csv_field(const csv_record *record, size_t column);

/* Whether a field is a number, a tile or the like, and so is no column's name. */
bool csv_is_numeric(span text);
bool csv_has_number(const csv_record *record);

bool csv_is_comment(const csv_record *line);

/* Whether it reads as prose: one field of several words, or a space after the first delimiter. */
bool csv_is_sentence(const csv_record *line);

/* As pandas names columns that have no names: 0,1,2 or 1,2,3, perhaps after its index's. */
bool csv_is_numbering(const csv_record *line);

/* As in 1 000 000. */
bool csv_is_grouped_number(const csv_record *line);

/* Whether a blank record can hold this byte. */
static inline bool csv_may_be_blank(char byte, char delimiter)
{
    return byte == delimiter || byte == '"' || byte == ' ' || byte == '\t' || is_line_end(byte);
}

bool csv_is_blank(const csv_record *record);
void csv_record_free(csv_record *record);

/* Records why csv_read refused the text, which starts at `where`. */
void csv_complain(span text, csv_status status, const csv_record *record, location where,
                  problem *why);

/* The size of the whole records at the start of the text, which may have padding. */
size_t csv_whole_records(span text, char delimiter);

static inline bool csv_may_be_formula(char first)
{
    /* A table, since comparisons become branches on whether the text is a number or a word. */
    static const bool starts[UINT8_MAX + 1] = {
        ['='] = true, ['+'] = true, ['-'] = true, ['@'] = true, ['\t'] = true, ['\r'] = true};
    return starts[(uint8_t)first];
}

/* Appends a field, quoted if it needs to be, and a delimiter. */
void csv_add_field(buffer *out, span text, char delimiter, bool escape_formulas);

/* Turns the last field's delimiter into a line end. */
static inline void csv_end_record(buffer *out)
{
    out->size--;
    buffer_add_byte(out, '\n');
}

/* The same for a record that may have just one field, and began at `start`. CSV readers skip an
 * empty line, so a lone empty field gets quotes. */
static inline void csv_end_row(buffer *out, size_t start)
{
    if (out->size - start > 1) {
        csv_end_record(out);
    } else {
        out->size = start;
        buffer_add(out, SPAN("\"\"\n"));
    }
}

/* Which text gets a ' in CSV, so that no spreadsheet runs it. */
typedef enum {
    ESCAPE_NOTHING,
    ESCAPE_FORMULAS, /* text that computes something, unless it came from a CSV as it is */
    ESCAPE_SIGNS,    /* all text that starts as a formula may, and is not a number */
} formula_rule;

/* True of =A1, @SUM(A1), -2+3 and +cmd|x, but not of @ann, -x or +43 1 234. */
bool formula_computes(span text);

/* What to give csv_add_field for this text. */
static inline bool formula_rule_escapes(formula_rule rule, span text)
{
    return rule == ESCAPE_SIGNS || (rule == ESCAPE_FORMULAS && text.size > 0 &&
                                    csv_may_be_formula(text.data[0]) && formula_computes(text));
}

#endif
