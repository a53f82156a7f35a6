/* Which text gets a ' in CSV, so that no spreadsheet runs it. */
#ifndef FORMAT_CSV_FORMULA_H
#define FORMAT_CSV_FORMULA_H

#include "format/csv/csv.h"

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
