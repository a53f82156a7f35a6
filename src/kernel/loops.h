/* Everything that a kernel's file includes: the loops, the generic steps, and KERNEL_LOOPS, which
 * puts the loops in its `struct kernel`. */
#ifndef KERNEL_LOOPS_H
#define KERNEL_LOOPS_H

#include "kernel/cell_loops.h"
#include "kernel/generic_steps.h"
#include "kernel/number_loops.h"
#include "kernel/text_loops.h"

#define KERNEL_LOOPS                                                                               \
    .index_records = index_records, .rewrite_records = rewrite_records,                            \
    .slice_fields = slice_fields, .join_rows = join_rows, .needs_quotes = needs_quotes,            \
    .has_padded_quote = has_padded_quote, .mark_word_ends = mark_word_ends,                        \
    .parse_integers = parse_integers, .parse_indexes = parse_indexes,                              \
    .parse_decimals = parse_decimals, .parse_digits = parse_digits,                                \
    .print_integers = print_integers, .print_digits = print_digits,                                \
    .print_degrees = print_all_degrees, .interleave = interleave_cells, .move_cells = move_cells,  \
    .interleave_three = interleave_three, .gather_thirds = gather_thirds,                          \
    .hilbert_as_zorder = hilbert_as_zorder, .project = project

#endif
