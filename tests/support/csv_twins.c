#include "support/twins.h"

#include "format/csv/csv.h"

static const char *compare_record(const struct kernel *kernel, const csv_selection *indexed,
                                  const csv_record *record)
{
    buffer got = {0}, wanted = {0};
    bool is_same = indexed->field_ends[*indexed->first_fields + record->count - 1] ==
                   *indexed->starts + record->size;
    for (uint32_t column = 0; is_same && column < record->count; column++) {
        csv_selection one = *indexed;
        one.columns = &column;
        span written;
        wanted.size = 0;
        csv_add_field(&wanted, csv_field(record, column), one.delimiter, false);
        wanted.size--;
        kernel->rewrite_records(&one, buffer_reserve(&got, 2 * record->size + 4), &written);
        is_same = span_equals(written, buffer_span(&wanted));
    }
    buffer_free(&got);
    buffer_free(&wanted);
    return is_same ? NULL : "a record's fields";
}

static const char *compare_index(const struct kernel *kernel, span text, char delimiter,
                                 csv_record *record)
{
    static csv_index index;
    kernel->index_records(text, delimiter, &index);
    uint32_t start = 0, field = 0;
    size_t records = 0;
    for (; records < index.records; records++) {
        if (csv_read(span_from(text, start), delimiter, record) != CSV_OK)
            return record->count > MAX_COLUMNS ? NULL : "a record that cannot be read";
        const csv_selection indexed = {text.data,
                                       index.field_ends,
                                       &start,
                                       &field,
                                       1,
                                       NULL,
                                       1,
                                       ',',
                                       delimiter == ',' && !index.has_bare_quotes};
        const char *difference = compare_record(kernel, &indexed, record);
        if (difference)
            return difference;
        field += (uint32_t)record->count;
        start += (uint32_t)record->size;
        start += span_starts_with(span_from(text, start), SPAN("\r\n")) ? 2 : 1;
    }
    const bool has_stopped_early = records < BATCH_ROWS && index.fields <= MAX_COLUMNS &&
                                   csv_read(span_from(text, start), delimiter, record) == CSV_OK;
    return has_stopped_early ? "the number of records" : NULL;
}

/* Where a chunk ends after a broken record does not matter, since the run stops there. */
static const char *compare_chunk_end(span text, char delimiter, csv_record *record)
{
    size_t whole = 0;
    csv_status status;
    while ((status = csv_read_padded(span_from(text, whole), delimiter, record)) == CSV_OK)
        whole += record->size + 1;
    const size_t cut = csv_whole_records(text, delimiter);
    const bool is_broken = status == CSV_TEXT_AFTER_QUOTE || status == CSV_TOO_WIDE;
    return cut == whole || (is_broken && cut > whole) ? NULL : "the end of the whole records";
}

/* A CR and an LF with only padding between them become one line end, so blank lines are skipped. */
static csv_status read_filled(span *text, char delimiter, bool is_padded, csv_record *record)
{
    for (;;) {
        const csv_status status =
            (is_padded ? csv_read_padded : csv_read)(*text, delimiter, record);
        if (status != CSV_OK)
            return status;
        *text = span_from(*text, record->size + 1);
        if (record->count > 1 || record->text.size > 0)
            return status;
    }
}

static const char *compare_padding(const struct kernel *kernel, span text, char delimiter,
                                   csv_record *wanted)
{
    buffer dropped = {0};
    csv_record got = {0};
    buffer_add(&dropped, text);
    csv_drop_padding(&dropped, delimiter, kernel);
    span rest = buffer_span(&dropped);
    bool is_same = true;
    while (is_same && read_filled(&text, delimiter, true, wanted) == CSV_OK)
        is_same = read_filled(&rest, delimiter, false, &got) == CSV_OK &&
                  span_equals(buffer_span(&got.text), buffer_span(&wanted->text)) &&
                  span_equals(buffer_span(&got.extents), buffer_span(&wanted->extents));
    csv_record_free(&got);
    buffer_free(&dropped);
    return is_same ? NULL : "a record without its padding";
}

const char *compare_csv_readers(span text, char delimiter)
{
    buffer padded = {0};
    csv_record record = {0};
    buffer_add(&padded, text);
    buffer_string(&padded);
    const char *difference = compare_chunk_end(text, delimiter, &record);
    const struct kernel *kernel;
    for (size_t i = 0; !difference && next_kernel(&i, &kernel);) {
        difference = compare_padding(kernel, text, delimiter, &record);
        if (!difference)
            difference = compare_index(kernel, buffer_span(&padded), delimiter, &record);
    }
    csv_record_free(&record);
    buffer_free(&padded);
    return difference;
}
