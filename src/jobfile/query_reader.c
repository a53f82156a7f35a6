#include "jobfile/query_reader.h"

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items)
{
    *self = (query_reader){.events = from, .uses_fast_items = uses_fast_items};
    fast_items_init(&self->items, kernel, &from->input);
}

void query_reader_free(query_reader *self)
{
    fast_items_free(&self->items);
    query_parser_free(&self->parser);
}

void query_reader_begin(query_reader *self)
{
    self->has_ended = false;
    self->is_in_block_list = self->events->now.is_block && self->events->now.is_direct;
}

/* The current event starts the first of the items that fast_items.c and libyaml have both seen. */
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
    return self->items.seen_by_libyaml == 0
               ? query_parser_read(&self->parser, self->events, list, why)
               : discard_seen_items(self, why);
}

static bool read_item(query_reader *self, query_list *list, problem *why)
{
    const event *now = &self->events->now;
    if (!events_next(self->events, why))
        return false;
    self->has_ended = now->type == EVENT_CLOSE;
    if (self->uses_fast_items && self->is_in_block_list && now->type == EVENT_MAPPING &&
        now->is_direct)
        fast_items_start(&self->items, now->line, now->column);
    return self->has_ended || self->items.is_running ||
           query_parser_read(&self->parser, self->events, list, why);
}

bool query_reader_fill(query_reader *self, query_list *list, problem *why)
{
    while (!self->has_ended && !query_list_is_full(list))
        if (!(self->items.is_running ? run_fast_items(self, list, why)
                                     : read_item(self, list, why)))
            return false;
    return true;
}
