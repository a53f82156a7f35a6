/* Chosen cases come first, shallowest first, so that a wrong program's first failure is a small
 * one. The least and the greatest depth get every corner and edge. Each depth between them at which
 * some common arithmetic runs out of bits gets a few cases that need all its bits. That is always
 * fewer than 100 cases, and the rest are random.
 *
 * The same request must give the same cases in every release, so nothing here may change: not an
 * order, and not the number of random words that a case draws. */
#include "check/cases.h"

#include "core/bits.h"
#include "text/memory.h"
#include "text/print.h"

/* The first depths that do not fit in 31, 32, 53, 63 and 64 bits, and some small ones.
 *   an index, at two bits a level:  16, 17, 27, 32, 33
 *   the grid's side:                31, 32, 53 (a row at 54), 63, 64
 *   a quadrant, read as a number:   10, 17, 20 */
static const uint8_t overflow_depths[] = {2, 3, 10, 16, 17, 20, 27, 31, 32, 33, 53, 54, 63};

static const uint64_t ALTERNATE_BITS = 0x5555555555555555;

static qb_offset forwards(uint64_t distance)
{
    return (qb_offset){distance, false};
}

static qb_offset backwards(uint64_t distance)
{
    return (qb_offset){distance, distance > 0};
}

static qb_offset offset_between(uint64_t from, uint64_t to)
{
    return to < from ? backwards(from - to) : forwards(to - from);
}

/* At depth 64 it is one short, which is the most that an offset holds. */
static uint64_t side_length(unsigned depth)
{
    return add_saturating(last_index(depth), 1);
}

static bool are_same_offset(qb_offset a, qb_offset b)
{
    return a.magnitude == b.magnitude && a.negative == b.negative;
}

/* On a small grid many choices are one case, which is given once. */
static void choose_step(case_generator *self, qb_cell cell, qb_offset dx, qb_offset dy)
{
    const generated_case *chosen = (const void *)self->chosen.data;
    for (size_t i = 0; i < self->chosen.size / sizeof *chosen; i++)
        if (chosen[i].cell.depth == cell.depth && chosen[i].cell.row == cell.row &&
            chosen[i].cell.col == cell.col && are_same_offset(chosen[i].dx, dx) &&
            are_same_offset(chosen[i].dy, dy))
            return;
    *(generated_case *)buffer_push(&self->chosen, sizeof *chosen) =
        (generated_case){cell, .dx = dx, .dy = dy};
}

/* Rows count downwards, and dy upwards. */
static generated_case move_between(qb_cell from, uint64_t row, uint64_t col)
{
    return (generated_case){from, .dx = offset_between(from.col, col),
                            .dy = offset_between(row, from.row)};
}

static void choose_move_to(case_generator *self, qb_cell from, uint64_t row, uint64_t col)
{
    const generated_case move = move_between(from, row, col);
    choose_step(self, from, move.dx, move.dy);
}

static void choose_moves(case_generator *self, uint8_t depth, bool has_every_edge)
{
    const uint64_t last = last_index(depth), middle = last / 2, mixed = last & ALTERNATE_BITS;
    const qb_offset stay = forwards(0);
    choose_move_to(self, (qb_cell){0, 0, depth}, last, last);
    choose_move_to(self, (qb_cell){last, last, depth}, mixed, last - mixed);
    choose_step(self, (qb_cell){mixed, 1, depth}, forwards(last), stay);
    if (!has_every_edge)
        return;

    /* To the other corners, nowhere, and over the centre, where every digit changes. */
    choose_move_to(self, (qb_cell){last, last, depth}, 0, 0);
    choose_move_to(self, (qb_cell){0, last, depth}, last, 0);
    choose_move_to(self, (qb_cell){last, 0, depth}, 0, last);
    choose_step(self, (qb_cell){mixed, last - mixed, depth}, stay, stay);
    choose_move_to(self, (qb_cell){middle, middle, depth}, middle + 1, middle + 1);
    choose_move_to(self, (qb_cell){middle + 1, middle, depth}, middle, middle + 1);

    /* One step off each edge. */
    choose_step(self, (qb_cell){mixed, last, depth}, forwards(1), stay);
    choose_step(self, (qb_cell){mixed, 0, depth}, backwards(1), stay);
    choose_step(self, (qb_cell){0, mixed, depth}, stay, forwards(1));
    choose_step(self, (qb_cell){last, mixed, depth}, stay, backwards(1));

    /* The longest steps, which land on the grid if their high bits are lost. */
    const uint64_t longest = side_length(self->request.most_depth);
    choose_step(self, (qb_cell){last, last, depth}, forwards(longest), stay);
    choose_step(self, (qb_cell){0, 0, depth}, backwards(longest), stay);
    choose_step(self, (qb_cell){0, 0, depth}, stay, forwards(longest));
    choose_step(self, (qb_cell){last, last, depth}, stay, backwards(longest));
}

static void choose_lookups(case_generator *self, uint8_t depth, bool has_every_edge)
{
    enum { WIDE_INDEX_CELLS = 3 };
    const uint64_t last = last_index(depth), middle = last / 2, mixed = last & ALTERNATE_BITS;
    const uint64_t cells[][2] = {
        /* The cells whose indexes need every bit: the greatest, and two others. */
        {last, last},
        {0, last},
        {last - mixed, mixed},
        /* The other corners. */
        {0, 0},
        {last, 0},
        /* Around the centre. */
        {middle, middle},
        {middle, middle + 1},
        {middle + 1, middle},
        {middle + 1, middle + 1},
        /* On each edge, and beside the first and the last cell. */
        {0, middle + 1},
        {middle + 1, 0},
        {last, middle},
        {middle, last},
        {0, 1},
        {1, 0},
        {last, last - 1},
        {last - 1, last},
    };
    for (size_t i = 0; i < (has_every_edge ? COUNT_OF(cells) : WIDE_INDEX_CELLS); i++)
        choose_step(self, (qb_cell){cells[i][0], cells[i][1], depth}, forwards(0), forwards(0));
}

/* Whether a key of this depth is the last to fit some common width or the first not to, or a
 * coordinate is the first not to. */
static bool is_at_a_width(size_t axes, unsigned depth)
{
    static const uint8_t widths[] = {31, 32, 53, 63, 64};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (depth - widths[i] / axes <= 1 || depth == widths[i] + 1U)
            return true;
    return false;
}

/* Every bit, the key's top bit alone, and alternate bits; then the origin and each axis alone. */
static void choose_points(case_generator *self, unsigned depth, bool has_every_edge)
{
    const size_t axes = self->request.axes;
    const uint64_t last = last_index(depth), mixed = last & ALTERNATE_BITS;
    generated_case points[4 + QB_MAX_AXES] = {0};
    points[1].coords[axes - 1] = last / 2 + 1;
    for (size_t axis = 0; axis < axes; axis++) {
        points[0].coords[axis] = points[4 + axis].coords[axis] = last;
        points[2].coords[axis] = axis % 2 ? last - mixed : mixed;
    }
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i].cell.depth = (uint8_t)depth;
    buffer_add(&self->chosen,
               (span){(const char *)points, (has_every_edge ? 4 + axes : 3) * sizeof *points});
}

void case_generator_begin(case_generator *self, case_request request)
{
    *self = (case_generator){.request = request, .random_state = request.seed};
    for (unsigned depth = request.least_depth; depth <= request.most_depth; depth++) {
        const bool is_limit = depth == request.least_depth || depth == request.most_depth;
        if (request.kind == CASES_INTERLEAVE) {
            if (is_limit || is_at_a_width(request.axes, depth))
                choose_points(self, depth, is_limit);
        } else if (is_limit || memchr(overflow_depths, (int)depth, sizeof overflow_depths))
            (request.kind == CASES_MOVE ? choose_moves : choose_lookups)(self, (uint8_t)depth,
                                                                         is_limit);
    }
}

/* SplitMix64, cut to `count` bits. Each draw is a statement of its own, since C leaves the order of
 * a call's arguments to the compiler. */
static uint64_t draw_bits(case_generator *self, unsigned count)
{
    uint64_t word = self->random_state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return shift_down(word ^ word >> 31, 64 - count);
}

static unsigned draw_between(case_generator *self, unsigned least, unsigned most)
{
    return least + (unsigned)(draw_bits(self, 64) % (most - least + 1));
}

static qb_offset draw_offset(case_generator *self, unsigned bits)
{
    const uint64_t distance = draw_bits(self, bits);
    return draw_bits(self, 1) ? backwards(distance) : forwards(distance);
}

static qb_cell draw_cell(case_generator *self, unsigned depth)
{
    const uint64_t row = draw_bits(self, depth);
    return (qb_cell){row, draw_bits(self, depth), (uint8_t)depth};
}

/* Half the moves go to any cell, a quarter take steps of any size, and a quarter take steps as long
 * as the grid, which mostly leave it. */
static generated_case draw_move(case_generator *self, qb_cell from)
{
    const unsigned quarter = draw_between(self, 0, 3);
    if (quarter < 2) {
        const qb_cell to = draw_cell(self, from.depth);
        return move_between(from, to.row, to.col);
    }
    const unsigned bits = quarter == 2 ? draw_between(self, 1, from.depth) : from.depth;
    const qb_offset dx = draw_offset(self, bits);
    return (generated_case){from, .dx = dx, .dy = draw_offset(self, bits)};
}

generated_case case_generator_next(case_generator *self)
{
    const generated_case *chosen = (const void *)self->chosen.data;
    if (self->given < self->chosen.size / sizeof *chosen)
        return chosen[self->given++];
    const unsigned depth = draw_between(self, self->request.least_depth, self->request.most_depth);
    if (self->request.kind == CASES_INTERLEAVE) {
        generated_case point = {0};
        for (size_t axis = 0; axis < self->request.axes; axis++)
            point.coords[axis] = draw_bits(self, depth);
        return point;
    }
    const qb_cell cell = draw_cell(self, depth);
    return self->request.kind == CASES_MOVE ? draw_move(self, cell)
                                            : (generated_case){.cell = cell};
}

void case_generator_free(case_generator *self)
{
    buffer_free(&self->chosen);
}

/* As text */

const char *const case_kind_names[CASE_KIND_COUNT] = {
    [CASES_MOVE] = "move", [CASES_ZORDER] = "zorder", [CASES_INTERLEAVE] = "interleave"};

const char *const case_format_names[CASE_FORMAT_COUNT] = {
    [CASES_CSV] = "csv", [CASES_JSONL] = "jsonl", [CASES_YAML] = "yaml", [CASES_JUDGE] = "judge"};

/* Readers of JSON and YAML may hold a number in a double, which is exact to 2^53. */
enum { DEEPEST_AS_NUMBERS = 53 };

typedef struct {
    char inputs[QB_MAX_AXES][QB_DIGITS_SIZE], answer[QB_DIGITS_SIZE];
} case_fields;

static size_t count_inputs(const case_request *request)
{
    return request->kind == CASES_INTERLEAVE ? request->axes : 3;
}

static span input_name(const case_request *request, size_t i)
{
    static const char *const names[][3] = {
        [CASES_MOVE] = {"quadrant", "dx", "dy"}, [CASES_ZORDER] = {"depth", "row", "col"}};
    return request->kind == CASES_INTERLEAVE ? request->axis_names[i]
                                             : span_of(names[request->kind][i]);
}

static void print_move(case_fields *fields, generated_case move)
{
    qb_cell moved;
    qb_cell_to_quadrant(move.cell, fields->inputs[0]);
    *print_offset(fields->inputs[1], move.dx) = '\0';
    *print_offset(fields->inputs[2], move.dy) = '\0';
    if (qb_cell_move(move.cell, move.dx, move.dy, &moved) == QB_OK)
        qb_cell_to_quadrant(moved, fields->answer);
    else
        memcpy(fields->answer, "-1", sizeof "-1");
}

static void print_lookup(case_fields *fields, qb_cell cell)
{
    *print_integer(fields->inputs[0], cell.depth) = '\0';
    *print_integer(fields->inputs[1], cell.row) = '\0';
    *print_integer(fields->inputs[2], cell.col) = '\0';
    *print_index(fields->answer, interleave(cell.row, cell.col)) = '\0';
}

static void print_point(case_fields *fields, const case_request *request, const uint64_t *coords)
{
    qb_index index = {0};
    qb_interleave(coords, request->axes, request->most_depth, &index);
    for (size_t axis = 0; axis < request->axes; axis++)
        *print_integer(fields->inputs[axis], coords[axis]) = '\0';
    *print_index(fields->answer, index_value(index)) = '\0';
}

/* A column has one type throughout a file, so it goes by the request and not by the value. */
static bool is_string(const case_request *request, size_t input)
{
    if (input == 0 && request->kind != CASES_INTERLEAVE)
        return request->kind == CASES_MOVE;
    return request->most_depth > DEEPEST_AS_NUMBERS;
}

/* A table has a column for each axis, but a job file has the one key coords. */
static void add_mapping(buffer *out, bool is_json, const case_request *request, uint64_t id,
                        const case_fields *fields)
{
    const bool has_coords = !is_json && request->kind == CASES_INTERLEAVE;
    buffer_printf(out, is_json ? "{\"id\":%ju" : "  - {id: %ju", (uintmax_t)id);
    for (size_t i = 0; i < count_inputs(request); i++) {
        const span name = input_name(request, i);
        if (has_coords)
            buffer_add(out, i == 0 ? SPAN(", coords: [") : SPAN(", "));
        else
            buffer_printf(out, is_json ? ",\"%.*s\":" : ", %.*s: ", (int)name.size, name.data);
        buffer_printf(out, is_string(request, i) ? "\"%s\"" : "%s", fields->inputs[i]);
    }
    buffer_add(out, (span){"]", has_coords});
    buffer_printf(out, is_json ? ",\"expect\":\"%s\"}\n" : ", expect: \"%s\"}\n", fields->answer);
}

static void add_csv_row(buffer *out, const case_request *request, uint64_t id,
                        const case_fields *fields)
{
    buffer_set_end(out, print_integer(buffer_reserve(out, INTEGER_WIDTH), id));
    for (size_t i = 0; i <= count_inputs(request); i++) {
        buffer_add_byte(out, ',');
        buffer_add(out, span_of(i < count_inputs(request) ? fields->inputs[i] : fields->answer));
    }
    buffer_add_byte(out, '\n');
}

void case_text_begin(buffer *out, case_format format, const case_request *request)
{
    if (format == CASES_YAML)
        buffer_printf(out, "op: %s\nqueries:\n", case_kind_names[request->kind]);
    if (format != CASES_CSV)
        return;
    buffer_add(out, SPAN("id,"));
    for (size_t i = 0; i < count_inputs(request); i++) {
        buffer_add(out, input_name(request, i));
        buffer_add_byte(out, ',');
    }
    buffer_add(out, SPAN("expect\n"));
}

void case_text_add(buffer *out, case_format format, const case_request *request, uint64_t id,
                   generated_case next)
{
    case_fields fields;
    if (request->kind == CASES_MOVE)
        print_move(&fields, next);
    else if (request->kind == CASES_ZORDER)
        print_lookup(&fields, next.cell);
    else
        print_point(&fields, request, next.coords);

    if (format == CASES_CSV)
        add_csv_row(out, request, id, &fields);
    else if (format != CASES_JUDGE)
        add_mapping(out, format == CASES_JSONL, request, id, &fields);
    else if (request->kind == CASES_MOVE)
        buffer_printf(out, "%u %s\n%s %s\n", next.cell.depth, fields.inputs[0], fields.inputs[1],
                      fields.inputs[2]);
    else
        buffer_printf(out, "%s %s %s\n", fields.inputs[0], fields.inputs[1], fields.inputs[2]);
}
