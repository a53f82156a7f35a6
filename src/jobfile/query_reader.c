#include "jobfile/query_reader.h"

#include "jobfile/fast/chunk_relay.h"
#include "jobfile/json_lines.h"
#include "jobfile/query_parser.h"
#include "jobfile/yaml/events.h"

/* Runs of fast items */

/* Makes the window hold this much from the next item on, or all that is left. */
static bool read_ahead(fast_items *self, size_t size)
{
    yaml_input *text = self->input;
    bool ok = true;
    while (ok && text->window.size - self->scan.at < size && !yaml_input_is_all_read(text)) {
        const uint64_t offset = text->window_offset + self->scan.at;
        ok = yaml_input_read_more(text, self->scan.at);
        self->scan.at = (size_t)(offset - text->window_offset);
    }
    buffer_string(&text->window);
    return ok;
}

/* A list may have many short runs, so the window's words are marked only when it has changed. */
static void load_window(fast_items *self)
{
    const span window = buffer_span(&self->input->window);
    if (self->loaded_offset != self->input->window_offset ||
        self->scanner.text.data != window.data || self->scanner.text.size != window.size)
        item_scanner_load(&self->scanner, window);
    self->loaded_offset = self->input->window_offset;
}

static const item_start *find_start(const events *from, item_layout *layout)
{
    const event *now = &from->now;
    const bool is_in_block = from->open[from->depth - 2].is_block;
    const item_start *start =
        yaml_input_find_start(&from->input, is_in_block ? '-' : '{', now->line, now->column);
    if (!start || start->column + (is_in_block ? 2 : 0) != now->column)
        return NULL;
    *layout = is_in_block ? (item_layout){ITEMS_AFTER_DASHES, (int)start->column}
                          : (item_layout){ITEMS_IN_BRACKETS, from->parser.indent};
    const bool fits = is_in_block ? now->column <= MAX_ITEM_INDENT
                                  : layout->indent < 0 || now->column >= (size_t)layout->indent;
    return fits ? start : NULL;
}

/* The current event starts an item of a list. Sets is_running if a run may start there. */
static void fast_items_start(fast_items *self, const events *from)
{
    const yaml_input *text = self->input;
    /* An item may hold a list, which must not pass the limit on nesting unnoticed. */
    if (from->now.type != EVENT_MAPPING || !from->now.is_direct || from->depth == MAX_NESTING ||
        !from->open[from->depth - 2].is_direct || text->inserted.size > 0)
        return;
    item_layout layout;
    const item_start *start = find_start(from, &layout);
    if (!start)
        return;
    self->scan = (item_scan){.layout = layout,
                             .at = (size_t)(start->offset - text->window_offset),
                             .line = start->line,
                             .stops_when_full = true};
    self->brackets = layout.style == ITEMS_IN_BRACKETS ? start->brackets : 0;
    self->seen_by_libyaml = self->run_size = 0;
    self->is_running = read_ahead(self, ITEM_LOOKAHEAD) &&
                       item_may_start(text->window.data + self->scan.at, layout);
}

/* Scans items in the window, and hides their text from libyaml. If libyaml has begun an item, it
 * still gets the rest of that one. */
static bool take_from_window(fast_items *self, query_list *list)
{
    yaml_input *text = self->input;
    item_scan *scan = &self->scan;
    const item_scan before = *scan;
    const size_t count_before = query_count(list);
    const bool is_seen = scan->at < text->at;
    scan->stop = text->window.size + 1 - (yaml_input_is_all_read(text) ? 0 : ITEM_LOOKAHEAD);
    scan->stop = smaller(scan->stop, is_seen ? text->at : scan->at + text->read_size);
    load_window(self);
    const bool goes_on = item_scanner_take(&self->scanner, scan, list);
    self->run_size += scan->at - before.at;
    if (is_seen)
        self->seen_by_libyaml += query_count(list) - count_before;
    else
        text->skipped_lines += scan->line - before.line;
    if (scan->at > text->at) {
        if (is_seen)
            buffer_add(&text->inserted,
                       (span){buffer_span(&text->window).data + text->at, scan->at - text->at});
        yaml_input_jump(text, scan->at, scan->line, self->brackets);
    }
    return goes_on;
}

static bool fast_items_can_lend(const fast_items *self)
{
    return self->is_running && self->run_size >= self->input->read_size &&
           self->scan.at == self->input->at;
}

/* A brace in a quoted value is seldom the first thing after a comma or on a line. */
static bool follows_separator(span text, size_t at, item_style style)
{
    if (style == ITEMS_AFTER_DASHES)
        return is_line_end(text.data[at - 1]);
    while (at > 1 && (text.data[at - 1] == ' ' || text.data[at - 1] == '\t'))
        at--;
    return text.data[at - 1] == ',' || is_line_end(text.data[at - 1]);
}

/* A guess at where the last item of a list's text starts; 0 if none seems to, beyond the first. */
static size_t guess_last_start(span text, item_layout layout)
{
    for (size_t at = text.size; at-- > 1;)
        if (item_may_start(text.data + at, layout) && follows_separator(text, at, layout.style))
            return at;
    return 0;
}

/* 0 if there is no chunk to cut. */
static size_t measure_chunk(fast_items *self)
{
    const yaml_input *text = self->input;
    if (self->relay->has_stopped || !read_ahead(self, smaller(text->read_size, ITEM_LOOKAHEAD)))
        return 0;
    const span rest = span_from(buffer_span(&text->window), text->at);
    return guess_last_start((span){rest.data, smaller(rest.size, 2 * text->read_size)},
                            self->scan.layout);
}

/* Gives an empty list the run's next chunk, unscanned. If it cannot, the run goes on in the window,
 * from where the workers stopped. */
static bool fast_items_lend(fast_items *self, query_list *list)
{
    yaml_input *text = self->input;
    if (!fast_items_can_lend(self))
        return false;
    const size_t size = measure_chunk(self);
    if (size > 0) {
        chunk_relay_lend(self->relay, size, self->scan.layout, list);
    } else {
        chunk_relay_gather(self->relay);
        yaml_input_jump(text, text->at, text->line, self->brackets);
        self->scan.line = text->line;
        self->run_size = 0;
    }
    self->scan.at = text->at;
    return size > 0;
}

/* Lists of any form */

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items)
{
    *self = (query_reader){.events = from, .uses_fast_items = uses_fast_items};
    chunk_relay_init(&self->relay, &from->input, kernel);
    self->items =
        (fast_items){.input = &from->input, .relay = &self->relay, .scanner.kernel = kernel};
}

void query_reader_free(query_reader *self)
{
    item_scanner_free(&self->items.scanner);
    chunk_relay_free(&self->relay);
    query_parser_free(&self->parser);
}

void query_reader_begin(query_reader *self, list_form form)
{
    self->form = form;
    self->has_ended = false;
    self->is_at_document = form == LIST_OF_DOCUMENTS;
}

static bool read_query(query_reader *self, query_list *list, problem *why)
{
    return query_parser_read(&self->parser, self->events, list, why);
}

/* The current event starts the first of the items that the scanner and libyaml have both seen. */
static bool discard_seen_items(query_reader *self, problem *why)
{
    for (size_t i = 0; i < self->items.seen_by_libyaml; i++)
        if ((i > 0 && !events_next(self->events, why)) || !events_skip_node(self->events, why))
            return false;
    return true;
}

static bool run_fast_items(query_reader *self, query_list *list, problem *why)
{
    self->items.is_running =
        read_ahead(&self->items, ITEM_LOOKAHEAD) && take_from_window(&self->items, list);
    if (self->items.is_running)
        return true;
    return self->items.seen_by_libyaml == 0 ? read_query(self, list, why)
                                            : discard_seen_items(self, why);
}

static bool read_item(query_reader *self, query_list *list, problem *why)
{
    if (self->items.is_running)
        return run_fast_items(self, list, why);
    if (!events_next(self->events, why))
        return false;
    self->has_ended = self->events->now.type == EVENT_CLOSE;
    if (self->uses_fast_items)
        fast_items_start(&self->items, self->events);
    return self->has_ended || self->items.is_running || read_query(self, list, why);
}

/* The stream ends at a document that is a list or surely a job. Any other counts as a query. */
static bool read_document(query_reader *self, query_list *list, problem *why)
{
    events *from = self->events;
    mapping_facts found = {0};
    if (!self->is_at_document && !events_find_document(from, why))
        return false;
    self->is_at_document = false;
    if (from->now.type == EVENT_MAPPING && !document_look_ahead(from, &found, why))
        return false;
    self->has_ended =
        from->now.type == EVENT_END || from->now.type == EVENT_LIST || found.is_surely_job;
    return self->has_ended || read_query(self, list, why);
}

static bool fill(query_reader *self, query_list *list, bool stops_to_lend, problem *why)
{
    while (!self->has_ended && !query_list_is_full(list)) {
        if (!(self->form == LIST_OF_ITEMS ? read_item(self, list, why)
                                          : read_document(self, list, why)))
            return false;
        if (stops_to_lend && fast_items_can_lend(&self->items))
            break;
    }
    return true;
}

bool query_reader_fill(query_reader *self, query_list *list, problem *why)
{
    return fill(self, list, false, why);
}

bool query_reader_fill_or_lend(query_reader *self, query_list *list, problem *why)
{
    if (self->form == LIST_OF_LINES) {
        if (!json_lines_lend(&self->relay, list, why))
            return false;
        if (list->unscanned)
            return true;
        self->form = LIST_OF_DOCUMENTS;
    }
    return fast_items_lend(&self->items, list) || fill(self, list, true, why);
}

uint64_t query_reader_scan(query_reader *self, query_list *list, uint64_t *numbered)
{
    text_chunk *chunk = list->unscanned;
    if (chunk->scan.layout.style == ITEMS_ON_LINES) {
        json_lines_scan(chunk, self->uses_fast_items, list);
    } else {
        item_scanner_load(&chunk->scanner, text_chunk_text(chunk));
        item_scanner_take(&chunk->scanner, &chunk->scan, list);
    }
    return chunk_relay_confirm(&self->relay, list, numbered);
}
