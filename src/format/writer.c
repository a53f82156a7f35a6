#include "format/writer.h"

#include "text/memory.h"

const struct writer *const writers[] = {&csv_writer, &lines_writer, NULL};

const struct writer *writer_find(span name)
{
    const struct writer *const *each = writers;
    while (*each && !span_is(name, (*each)->name))
        each++;
    return *each;
}

static bool take_suffix(span *name, const char *suffix)
{
    const size_t size = suffix ? strlen(suffix) : SIZE_MAX;
    const bool has_it = name->size >= size && span_is(span_from(*name, name->size - size), suffix);
    name->size -= has_it ? size : 0;
    return has_it;
}

const struct writer *writer_for_path(const char *path)
{
    span name = span_of(path);
    if (!take_suffix(&name, ".gz"))
        take_suffix(&name, ".zst");
    for (const struct writer *const *each = writers; *each; each++)
        for (size_t i = 0; i < COUNT_OF((*each)->suffixes); i++)
            if (take_suffix(&name, (*each)->suffixes[i]))
                return *each;
    return NULL;
}

phrase writer_names(void)
{
    phrase names = phrase_of("%s", writers[0]->name);
    for (const struct writer *const *each = writers + 1; *each; each++)
        names = phrase_of("%s, %s", names.text, (*each)->name);
    return names;
}

const field *row_encoder_fields(row_encoder *self, const row_block *rows, size_t row)
{
    field *values = (void *)buffer_reserve(&self->fields,
                                           schema_count(&self->layout->columns) * sizeof *values);
    row_read_fields(rows, self->layout, row, values);
    return values;
}

void row_encoder_free(row_encoder *self)
{
    csv_record_free(&self->labels);
    buffer_free(&self->fields);
}
