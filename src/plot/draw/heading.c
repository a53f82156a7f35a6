#include "plot/draw/canvas.h"

#include "text/print.h"

#include <math.h>

enum { TITLE_SIZE = 20, NOTE_SIZE = 13, LINE_HEIGHT = 18, RIGHT_MARGIN = 12 };

/* Of the font's size. An SVG cannot measure its text, so these allow for a wide font. */
static const double letter_width = 0.56, bold_letter_width = 0.68;

static void describe_cells(const canvas *page, buffer *note)
{
    const plot *scene = page->scene;
    size_t outside = 0;
    double rows = 0;
    unsigned least = QB_MAX_DEPTH, most = 0;
    for (size_t i = 0; i < scene->cells.count; i++) {
        least = (unsigned)smaller(least, scene->cells.items[i].cell.depth);
        most = (unsigned)larger(most, scene->cells.items[i].cell.depth);
        rows += scene->cells.items[i].count;
        outside += !view_clip_cell(&page->view, scene->cells.items[i].cell, &(page_area){0});
    }
    if (scene->op)
        buffer_printf(note, "%s: ", scene->op->name);
    if (scene->has_unlisted && scene->cells.count == 0) {
        buffer_printf(note, "the cells are counted, not drawn; to see them, plot a cover");
        return;
    }
    if (scene->points > 0)
        buffer_printf(note, "%s%s", counted(scene->points, "point").text,
                      plot_draws_points(scene) ? "" : " in ");
    if (plot_draws_points(scene))
        return;
    /* A range of depths has each row at every depth. */
    if (scene->has_counts && !scene->is_weighted && scene->first_level == QB_MAX_DEPTH)
        buffer_printf(note, "%s in ", counted((uint64_t)rows, "row").text);
    if (scene->has_runs)
        buffer_printf(note, "%s in alternating colours, drawn as ",
                      counted(scene->runs, "run").text);
    if (scene->op && scene->has_moves)
        buffer_printf(note, "%s, ending in ", counted(scene->query_count, "move").text);
    buffer_printf(note, "%s", counted(scene->cells.count, "cell").text);
    if (least == most)
        buffer_printf(note, " at depth %u", most);
    else if (least < most)
        buffer_printf(note, " at depths %u to %u", least, most);
    if (scene->had_specks)
        buffer_printf(note, "; these are ancestors, as cells at depth %u are smaller than a pixel",
                      scene->deepest);
    else if (plot_draws_ancestors(scene))
        buffer_printf(note, "; these are ancestors, as there are more than %s",
                      counted(MAX_PLOT_CELLS, "cell").text);
    if (outside > 0)
        buffer_printf(note, "; the view leaves out %s", counted(outside, "far larger cell").text);
}

static void describe_queries(const plot *scene, buffer *note)
{
    static const char *const legends[] = {[MARK_ORIGIN] = "outline: a query's cell",
                                          [MARK_MOVE] = "arrow: a move",
                                          [MARK_OFF_GRID] = "cross: a move off the grid",
                                          [MARK_BOX] = "dashed line: the box"};
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= 1U << queries[i].kind;
    for (mark_kind kind = MARK_ORIGIN; kind <= MARK_BOX; kind++)
        if (kinds >> kind & 1)
            buffer_add_listed(note, legends[kind]);
    bool has_holder = false;
    for (size_t i = 0; i < scene->cells.count; i++)
        has_holder |= scene->cells.items[i].holds_others;
    if (has_holder)
        buffer_add_listed(note, "unfilled: a cell that holds others");
    if (scene->curve_depth > 0)
        buffer_add_listed(note, phrase_of("line: the %s curve at depth %u", scene->curve->name,
                                          scene->curve_depth)
                                    .text);
    if (scene->query_count > count)
        buffer_printf(note, " (the first %zu of %s queries)", count,
                      grouped(scene->query_count).text);
    if (scene->region)
        buffer_add_listed(note, "dark line: the region");
    if (scene->shapes.kept > 0)
        buffer_add_listed(note, "dark line: a shape");
    if (scene->shapes.offered > scene->shapes.kept)
        buffer_printf(note, " (the first %s of %s)", grouped(scene->shapes.kept).text,
                      grouped(scene->shapes.offered).text);
}

static void describe_grid(unsigned depth, buffer *note)
{
    const phrase side = depth <= 20 ? grouped(UINT64_C(1) << depth) : phrase_of("2^%u", depth);
    buffer_printf(note, "at depth %u, a grid of %s " TIMES " %s", depth, side.text, side.text);
}

static void describe_move(const plot *scene, const plot_mark *move, buffer *answer, buffer *note)
{
    buffer_add(answer, plot_print_cell(scene, scene->labelled_in, move->cell));
    buffer_add(answer, SPAN(" " ARROW " "));
    buffer_add(answer, move->kind == MARK_MOVE
                           ? plot_print_cell(scene, scene->labelled_in, move->other)
                           : SPAN("off the grid"));
    if (move->dx.magnitude > 0)
        buffer_printf(note, "%s %s%s ", grouped(move->dx.magnitude).text,
                      move->dx.negative ? "left" : "right", move->dy.magnitude > 0 ? " and" : ",");
    if (move->dy.magnitude > 0)
        buffer_printf(note, "%s %s, ", grouped(move->dy.magnitude).text,
                      move->dy.negative ? "down" : "up");
    describe_grid(move->cell.depth, note);
}

static void describe_lookup(const plot *scene, qb_cell cell, buffer *answer, buffer *note)
{
    buffer_printf(answer, "row %s, column %s " ARROW " ", index_phrase(cell.row).text,
                  index_phrase(cell.col).text);
    buffer_add(answer, plot_print_cell(scene, scene->curve, cell));
    buffer_printf(note, "its place on the %s curve ",
                  scene->curve == &zorder_notation ? "Z-order" : "Hilbert");
    describe_grid(cell.depth, note);
}

/* Breaks it at spaces, and empties it. */
static void draw_note(canvas *page, buffer *note, double room)
{
    span rest = buffer_span(note), word;
    page_area *frame = &page->view.frame;
    while (rest.data && rest.size > 0) {
        span line = {rest.data, 0};
        for (span ahead = rest; span_split(&ahead, ' ', &word); rest = ahead) {
            const span longer = span_between(line.data, word.data + word.size);
            if (line.size > 0 && svg_letters(longer) * letter_width * NOTE_SIZE > room)
                break;
            line = longer;
        }
        svg_text(page->out, "note", frame->x, frame->y + 3, line);
        frame->y += LINE_HEIGHT;
    }
    note->size = 0;
}

void draw_heading(canvas *page, double paper_width)
{
    const plot *scene = page->scene;
    const double room = paper_width - page->view.frame.x - RIGHT_MARGIN;
    const double title_letters = room / (bold_letter_width * TITLE_SIZE);
    buffer answer = {0}, note = {0}, symbols = {0};
    if (plot_only_move(scene)) {
        describe_move(scene, plot_only_move(scene), &answer, &note);
    } else if (plot_only_lookup(scene)) {
        describe_lookup(scene, *plot_only_lookup(scene), &answer, &note);
    } else {
        describe_cells(page, &note);
        describe_queries(scene, &symbols);
    }
    /* A short answer is the best title for a job that has no name. */
    span title = scene->title.size > 0 ? buffer_span(&scene->title) : SPAN("quadbatch");
    if (scene->title.size == 0 && answer.size > 0 &&
        svg_letters(buffer_span(&answer)) <= title_letters) {
        title = buffer_span(&answer);
        answer.size = 0;
    }
    svg_sized_text(page->out, "title", (page_point){page->view.frame.x, 30},
                   fmax(NOTE_SIZE, TITLE_SIZE * fmin(1, title_letters / svg_letters(title))),
                   title);
    page->view.frame.y = 48;
    draw_note(page, &answer, room);
    draw_note(page, &note, room);
    draw_note(page, &symbols, room);
    buffer_free(&answer);
    buffer_free(&note);
    buffer_free(&symbols);
}
