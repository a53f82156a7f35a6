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

void records_split(record_block *self, span text)
{
    const struct reader *reader = self->source->reader;
    if (!self->splitter)
        self->splitter = allocate(1, reader->splitter_size);
    self->text = (span){text.data, 0};
    self->count = self->lines = self->blank = self->faults.size = self->fault_text.size = 0;
    reader->split(self, text);
}

void records_free(record_block *self)
{
    if (self->splitter)
        self->source->reader->free_splitter(self->splitter);
    free(self->splitter);
    buffer_free(&self->faults);
    buffer_free(&self->fault_text);
    problem_free(&self->failure);
    *self = (record_block){0};
}
