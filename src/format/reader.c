#include "format/reader.h"

#include "text/memory.h"

#include <stdlib.h>

static const struct reader *const readers[] = {&csv_reader, &jsonl_reader, &json_reader,
                                               &geojson_reader, &lines_reader};

const struct reader *reader_find(span name)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (span_is(name, readers[i]->name))
            return readers[i];
    return NULL;
}

phrase reader_names(void)
{
    phrase names = {""};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        names = phrase_of("%s%s%s", names.text, i > 0 ? ", " : "", readers[i]->name);
    return names;
}

void input_chunk_free(input_chunk *self)
{
    buffer_free(&self->text);
    buffer_free(&self->marks);
    if (self->own)
        self->free_own(self->own);
}

bool records_add_fault(record_block *self, size_t row)
{
    *(record_fault *)buffer_push(&self->faults, sizeof(record_fault)) = (record_fault){.row = row};
    return self->explains;
}

void records_explain(record_block *self, const char *format, ...)
{
    const size_t start = self->fault_text.size;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&self->fault_text, format, arguments);
    va_end(arguments);
    record_fault *last = (record_fault *)(void *)(self->faults.data + self->faults.size) - 1;
    last->message = buffer_since(&self->fault_text, start);
}

void records_begin(record_block *self, const table_source *from, input_chunk *chunk)
{
    self->reader = from->reader;
    self->source = from;
    self->chunk = chunk;
    self->taken = self->first_line = self->lines = 0;
    buffer_string(&chunk->text);
    if (!self->splitter)
        self->splitter = allocate(1, self->reader->splitter_size);
}

bool records_next(record_block *self)
{
    const span rest =
        span_from(buffer_span(&self->chunk->text), self->chunk->own ? 0 : self->taken);
    self->first_line += self->lines;
    self->text = (span){rest.data, 0};
    self->count = self->lines = self->blank = self->faults.size = self->fault_text.size = 0;
    if (self->chunk->own)
        return self->reader->take_own_rows(self);
    if (rest.size > 0)
        self->reader->split(self, rest);
    self->taken += self->text.size;
    return rest.size > 0;
}

void records_free(record_block *self)
{
    if (self->splitter && self->reader->free_splitter)
        self->reader->free_splitter(self->splitter);
    free(self->splitter);
    buffer_free(&self->faults);
    buffer_free(&self->fault_text);
    problem_free(&self->failure);
    *self = (record_block){0};
}
