/* When a value that someone wrote down is the value that quadbatch gives. Whole numbers match as
 * numbers, so 11.0 is 11; degrees match within 10^-12; and quadrants, quadkeys and all other text
 * must be the same to the letter. */
#ifndef CHECK_MATCH_H
#define CHECK_MATCH_H

#include "format/schema.h"

/* Matches one column of a result against the first words of *written, and takes them from it. */
bool match_next_column(span *written, span given, column_type type);

/* Whether there is nothing left but white space and a list's punctuation. */
bool match_is_over(span written);

/* A report has all of a result's columns in one field. Bit N of `digit_words` is set if its word N
 * may be a quadrant or a quadkey; the last bit also stands for the words after it. */
bool match_result(span written, span given, uint64_t digit_words);

/* A field of a baseline, of any type but a report's result. */
bool match_field(span written, span given, column_type type);

/* The text of a field that was written as ="0231" for a spreadsheet. Any other is as it was. */
span match_unwrap(span text);

#endif
