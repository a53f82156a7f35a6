#include "jobfile/query_reader.h"

#include "jobfile/document_kind.h"
#include "jobfile/json_lines.h"

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items)
{
    *self = (query_reader){.events = from, .uses_fast_items = uses_fast_items};
    chunk_relay_init(&self->relay, &from->input, kernel);
    fast_items_init(&self->items, &self->relay);
}

void query_reader_free(query_reader *self)
{
    fast_items_free(&self->items);
    chunk_relay_free(&self->relay);
    query_parser_free(&self->parser);
}

void query_reader_begin_list(query_reader *self)
{
    self->form = LIST_OF_ITEMS;
    self->has_ended = false;
}

void query_reader_begin_stream(query_reader *self, list_form form)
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
    fast_items_take(&self->items, list);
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

/* Only a document with work of its own ends the stream. Anything else is a query, good or bad. */
static bool read_document(query_reader *self, query_list *list, problem *why)
{
    events *from = self->events;
    mapping_keys found = {0};
    if (!self->is_at_document && !events_find_document(from, why))
        return false;
    self->is_at_document = false;
    if (from->now.type == EVENT_MAPPING && !document_look_ahead(from, &found, why))
        return false;
    self->has_ended = from->now.type == EVENT_END || from->now.type == EVENT_LIST || found.has_work;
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
    return chunk_relay_settle(&self->relay, list, numbered);
}
