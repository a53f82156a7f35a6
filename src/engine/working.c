#include "engine/working.h"

#include "batch/evaluate.h"
#include "core/cell.h"
#include "text/print.h"

#include <inttypes.h>

/* By a quarter's place in Z order, which is twice its row's bit plus its column's. */
static const char *const quarter_names[] = {"NW", "NE", "SW", "SE"};

typedef struct {
    const char *digits; /* of the quarters, in Z order */
    const char *legend;
} digit_code;

static const digit_code quadrants = {"2134", "1 is NE, 2 NW, 3 SW and 4 SE"},
                        z_order = {"0123", "0 is NW, 1 NE, 2 SW and 3 SE"};

bool working_can_show(const operation *op, location where, problem *why)
{
    return op == &move_operation || op == &zorder_operation ||
           fail(why, where,
                "--explain shows the working of move and zorder, but not of %s; remove --explain",
                op->name);
}

static unsigned quarter_at(qb_cell cell, unsigned level)
{
    const qb_cell reached = cell_ancestor(cell, level);
    return (unsigned)(2 * (reached.row & 1) + (reached.col & 1));
}

static int width_of(uint128 largest, size_t least)
{
    return (int)larger(strlen(index_phrase(largest).text), least);
}

static void add_way_down(buffer *out, qb_cell cell, const notation *from)
{
    const digit_code *code = from == &quadrant_notation ? &quadrants : &z_order;
    if (from == &quadrant_notation || from == &quadkey_notation)
        buffer_printf(out, "Each digit picks a quarter of the square so far: %s.\n", code->legend);
    else
        buffer_printf(out,
                      "The cell is at row %" PRIu64 ", column %" PRIu64 ". Their bits, from the "
                      "highest, pick a quarter\nat each level, and that has a digit: %s.\n",
                      cell.row, cell.col, code->legend);
    buffer_add(out, SPAN("Each level doubles the row and the column, then adds 1 for south and 1 "
                         "for east.\n"));
    const int width = width_of(cell.row | cell.col, strlen("column"));
    buffer_printf(out, "  level  digit  quarter  south  east  %*s  %*s\n", width, "row", width,
                  "column");
    for (unsigned level = 1; level <= cell.depth; level++) {
        const qb_cell reached = cell_ancestor(cell, level);
        const unsigned quarter = quarter_at(cell, level);
        buffer_printf(out, "  %5u  %5c  %7s  %5u  %4u  %*" PRIu64 "  %*" PRIu64 "\n", level,
                      code->digits[quarter], quarter_names[quarter], quarter / 2, quarter % 2,
                      width, reached.row, width, reached.col);
    }
}

/* `edges` names the one before 0, and the one after `last`. */
static void add_sum(buffer *out, const char *name, uint64_t place, qb_offset step, uint64_t last,
                    const char *const edges[2], bool wraps)
{
    const bool is_below = step.negative && step.magnitude > place;
    const uint128 size = is_below        ? step.magnitude - place
                         : step.negative ? place - step.magnitude
                                         : (uint128)place + step.magnitude;
    buffer_printf(out, "  %-6s  %" PRIu64 " %c %" PRIu64 " = %s%s", name, place,
                  step.negative ? '-' : '+', step.magnitude, is_below ? "-" : "",
                  index_phrase(size).text);
    if (!axis_step(&place, last, step.magnitude, step.negative)) {
        buffer_printf(out, ", past the %s edge", edges[!step.negative]);
        if (wraps)
            buffer_printf(out, "; modulo %s it wraps round to %" PRIu64,
                          index_phrase((uint128)last + 1).text, place);
    }
    buffer_add_byte(out, '\n');
}

static void add_move(buffer *out, const batch *rows, size_t row)
{
    static const char *const sides[] = {"west", "east"}, *const ends[] = {"north", "south"};
    const qb_cell cell = cell_at(&rows->cells, row);
    const uint64_t last = last_index(cell.depth);
    qb_offset down = batch_offset(rows, row, KEY_DY);
    down.negative = !down.negative;
    buffer_printf(out,
                  "The step adds dx to the column. It takes dy from the row, as row 0 is the top.\n"
                  "Both must stay within 0 to %" PRIu64 ".\n",
                  last);
    add_sum(out, "row", cell.row, down, last, ends, false);
    add_sum(out, "column", cell.col, batch_offset(rows, row, KEY_DX), last, sides,
            rows->columns[KEY_WRAP].low[row]);
}

static void add_way_to_digits(buffer *out, qb_cell cell, const digit_code *code)
{
    char digits[QB_DIGITS_SIZE] = "", row_bits[QB_DIGITS_SIZE] = "", col_bits[QB_DIGITS_SIZE] = "";
    for (unsigned i = 0; i < cell.depth; i++) {
        const unsigned quarter = quarter_at(cell, i + 1);
        digits[i] = code->digits[quarter];
        row_bits[i] = (char)('0' + quarter / 2);
        col_bits[i] = (char)('0' + quarter % 2);
    }
    buffer_printf(
        out,
        "In binary, row %" PRIu64 " is %s and column %" PRIu64 " is %s.\n"
        "Each level takes the next bit of both. A 1 is south in the row, east in the column.\n"
        "  level  south  east  quarter  digit\n",
        cell.row, row_bits, cell.col, col_bits);
    for (unsigned i = 0; i < cell.depth; i++)
        buffer_printf(out, "  %5u  %5c  %4c  %7s  %5c\n", i + 1, row_bits[i], col_bits[i],
                      quarter_names[quarter_at(cell, i + 1)], digits[i]);
}

static void add_way_to_index(buffer *out, qb_cell cell)
{
    const int width = width_of(interleave(cell.row, cell.col), strlen("index"));
    buffer_printf(out,
                  "Z order visits the quarters NW, NE, SW, SE, and finishes each before the next.\n"
                  "So the index adds up the cells in the quarters that each level passes over.\n"
                  "  level  quarter  passed  cells in each  %*s\n",
                  width, "index");
    uint128 index = 0;
    for (unsigned level = 1; level <= cell.depth; level++) {
        const unsigned quarter = quarter_at(cell, level), below = cell.depth - level;
        const uint128 cells = (uint128)1 << 2 * below;
        index += quarter * cells;
        buffer_printf(out, "  %5u  %7s  %6u  %13s  %*s\n", level, quarter_names[quarter], quarter,
                      (below <= 8 ? index_phrase(cells) : phrase_of("4^%u", below)).text, width,
                      index_phrase(index).text);
    }
}

static void add_ways_back(buffer *out, const struct plan *plan, qb_cell cell)
{
    for (size_t i = 0; i < plan->output_count; i++) {
        const notation *to = plan->outputs[i];
        if (to == &zorder_notation)
            add_way_to_index(out, cell);
        else if (to == &quadrant_notation || to == &quadkey_notation)
            add_way_to_digits(out, cell, to == &quadrant_notation ? &quadrants : &z_order);
    }
}

static void add_result(buffer *out, const char *label, batch *rows, size_t row)
{
    size_t i;
    const results *found = batch_result_of_row(rows, row, &i);
    buffer_add(out, span_of(label));
    for (size_t column = 0; column < found->column_count; column++) {
        const span text = results_column(found, i, column);
        buffer_add(out, (span){" ", text.size > 0});
        buffer_add(out, text);
    }
    buffer_add_byte(out, '\n');
}

/* Returns whether the row is still on the grid. It calls itself once for each earlier step. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_steps(buffer *out, const stage *at, size_t row)
{
    batch *rows = at->rows;
    const struct plan *plan = rows->plan;
    const qb_cell cell = cell_at(&rows->cells, row);
    if (at->previous && !add_steps(out, at->previous, at->previous->output.sources[row]))
        return false;
    if (at->previous)
        buffer_printf(out, "Then %s:\n", plan->op->name);
    if (cell.depth == 0)
        buffer_add(out,
                   SPAN("At depth 0 there are no levels: the one cell is at row 0, column 0.\n"));
    else if (!plan->takes_earlier_cell)
        add_way_down(out, cell, plan->from);
    if (plan->op == &move_operation)
        add_move(out, rows, row);
    if (!row_is_good(rows, row)) {
        buffer_add(out, SPAN("That is off the grid, so no cell is there.\n"));
        return false;
    }
    if (cell.depth > 0)
        add_ways_back(out, plan, cell_at(&rows->results.cells, row));
    if (at->next)
        add_result(out, "So far:", rows, row);
    return true;
}

void working_add(buffer *out, const stage *last, size_t row, span heading, span fault)
{
    message_add_line(out, NOWHERE, heading);
    if (last && last->rows->states[row] < ROW_MISSING) {
        add_steps(out, last, row);
        add_result(out, "Answer:", last->rows, row);
        return;
    }
    const bool is_missing = last && last->rows->states[row] == ROW_MISSING;
    buffer_add(out, SPAN("No answer: "));
    message_add_line(out, NOWHERE,
                     is_missing       ? SPAN("a value is missing")
                     : fault.size > 0 ? fault
                                      : SPAN("it is an error, as expected"));
}
