#include "jobfile/fast/chunk_relay.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

/* The chunk before is usually confirmed in less time than it takes to sleep and wake. */
enum { SPINS = 20000 };

void chunk_relay_init(chunk_relay *self, yaml_input *input, const struct kernel *kernel)
{
    *self = (chunk_relay){.input = input,
                          .kernel = kernel,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .one_is_confirmed = PTHREAD_COND_INITIALIZER};
}

void chunk_relay_free(chunk_relay *self)
{
    while (self->spares) {
        text_chunk *spare = self->spares;
        self->spares = spare->next_spare;
        buffer_free(&spare->window);
        item_scanner_free(&spare->scanner);
        free(spare);
    }
    buffer_free(&self->returned);
    pthread_cond_destroy(&self->one_is_confirmed);
    pthread_mutex_destroy(&self->lock);
}

static void swap_buffers(buffer *a, buffer *b)
{
    const buffer first = *a;
    *a = *b;
    *b = first;
}

static text_chunk *take_spare(chunk_relay *self)
{
    pthread_mutex_lock(&self->lock);
    text_chunk *chunk = self->spares;
    if (chunk)
        self->spares = chunk->next_spare;
    pthread_mutex_unlock(&self->lock);
    if (!chunk) {
        chunk = allocate(1, sizeof *chunk);
        chunk->scanner.kernel = self->kernel;
    }
    return chunk;
}

void chunk_relay_lend(chunk_relay *self, size_t size, item_layout layout, query_list *list)
{
    yaml_input *input = self->input;
    if (!self->is_lending)
        self->line = input->line;
    self->is_lending = true;
    text_chunk *chunk = list->unscanned = take_spare(self);
    chunk->number = self->lent++;
    chunk->window_offset = input->window_offset;
    chunk->start = input->at;
    chunk->scan = (item_scan){.layout = layout, .line = 1, .stop = size};
    swap_buffers(&chunk->window, &input->window);
    buffer_string(&chunk->window);

    const size_t cut = chunk->start + size, kept_from = cut - smaller(cut, WINDOW_HISTORY);
    input->window.size = 0;
    buffer_add(&input->window, span_from(buffer_span(&chunk->window), kept_from));
    input->window_offset += kept_from;
    input->at = cut - kept_from;
}

static void wait_until_confirmed(chunk_relay *self, uint64_t count)
{
    for (unsigned spin = 0; spin < SPINS; spin++)
        if (self->confirmed == count)
            return;
    pthread_mutex_lock(&self->lock);
    while (self->confirmed != count)
        pthread_cond_wait(&self->one_is_confirmed, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

/* A wrong guess at the cut shows as a last item that runs past it. That item is whole and good. */
static void stop_at(chunk_relay *self, text_chunk *chunk)
{
    swap_buffers(&self->returned, &chunk->window);
    self->returned.size = chunk->start + chunk->scan.stop;
    self->returned_offset = chunk->window_offset;
    self->resume_at = chunk->start + chunk->scan.at;
    self->has_stopped = true;
}

uint64_t chunk_relay_confirm(chunk_relay *self, query_list *list, uint64_t *numbered)
{
    text_chunk *chunk = list->unscanned;
    list->unscanned = NULL;
    wait_until_confirmed(self, chunk->number);
    const uint64_t lines_before = self->line - 1, queries_before = *numbered;
    if (self->has_stopped) {
        buffer_add(&self->returned, (span){text_chunk_text(chunk).data, chunk->scan.stop});
        query_list_clear(list);
    } else {
        self->line += chunk->scan.line - 1;
        *numbered += query_count(list);
        if (chunk->scan.at != chunk->scan.stop)
            stop_at(self, chunk);
    }
    pthread_mutex_lock(&self->lock);
    chunk->next_spare = self->spares;
    self->spares = chunk;
    self->confirmed++;
    pthread_cond_broadcast(&self->one_is_confirmed);
    pthread_mutex_unlock(&self->lock);
    list->lines_before = lines_before;
    return queries_before;
}

bool chunk_relay_gather(chunk_relay *self)
{
    yaml_input *input = self->input;
    if (!self->is_lending)
        return false;
    wait_until_confirmed(self, self->lent);
    self->is_lending = false;
    input->skipped_lines += self->line - input->line;
    input->line = self->line;
    if (!self->has_stopped)
        return false;
    buffer_add(&self->returned, span_from(buffer_span(&input->window), input->at));
    swap_buffers(&self->returned, &input->window);
    input->window_offset = self->returned_offset;
    input->at = self->resume_at;
    self->has_stopped = false;
    return true;
}
