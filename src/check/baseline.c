#include "check/baseline.h"

#include "check/match.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { DIFFERENCES_SHOWN = 10 };

struct baseline {
    csv_stream stream;
    char delimiter;
    csv_record names, wanted, got;
    buffer rules;
    uint64_t row; /* the last one compared; the header is row 0 */
    uint64_t line;
    uint64_t differences;
    buffer *findings;
};

/* Returns whether to describe it. */
static bool begin_difference(baseline *self)
{
    if (++self->differences > DIFFERENCES_SHOWN)
        return false;
    utf8_add_printable(self->findings, span_of(self->stream.source.name));
    buffer_printf(self->findings, ":%s: %s%s", index_phrase(self->line).text,
                  self->row > 0 ? "row " : "header",
                  self->row > 0 ? index_phrase(self->row).text : "");
    return true;
}

static bool fields_match(span wanted, span got, baseline_rule rule)
{
    if (rule == COMPARE_NOTHING || span_equals(wanted, got))
        return true;
    const bool has_degrees =
        rule == COMPARE_DEGREES || (rule == COMPARE_RESULT && span_has(got, '.'));
    return has_degrees && match_start(&wanted, got, ' ', true) && match_is_over(wanted);
}

static void compare_fields(baseline *self)
{
    const size_t columns = larger(self->wanted.count, self->got.count);
    for (size_t i = 0; i < columns; i++) {
        const span wanted = csv_field(&self->wanted, i), got = csv_field(&self->got, i);
        const baseline_rule rule = self->row > 0 && i < self->rules.size
                                       ? (baseline_rule)self->rules.data[i]
                                       : COMPARE_TEXT;
        if (!fields_match(wanted, got, rule) && begin_difference(self))
            buffer_printf(self->findings, ", column %s: wanted %s, got %s\n",
                          i < self->names.count ? quoted(csv_field(&self->names, i)).text
                                                : index_phrase(i + 1).text,
                          quoted(wanted).text, quoted(got).text);
    }
}

/* Reads the baseline's next record into `wanted`. Its text is empty at the end. */
static bool peek_wanted(baseline *self, span *text, problem *why)
{
    csv_status status;
    if (!csv_stream_peek(&self->stream, 0, self->delimiter, &self->wanted, &status, why))
        return false;
    *text = csv_stream_ahead(&self->stream);
    if (status == CSV_OK)
        text->size = self->wanted.size + 1;
    else if (text->size > 0)
        csv_complain(*text, status, &self->wanted, (location){self->stream.source.name, self->line},
                     why);
    return status == CSV_OK || text->size == 0;
}

static void take(baseline *self, span text)
{
    self->line += span_count_line_ends(text);
    csv_stream_take(&self->stream, text.size);
}

static bool compare_record(baseline *self, span *records, problem *why)
{
    span wanted;
    if (!peek_wanted(self, &wanted, why))
        return false;
    /* Past the limit on columns, what is left counts as another record, and so as a difference. */
    csv_read(*records, self->delimiter, &self->got);
    if (wanted.size > 0)
        compare_fields(self);
    else if (begin_difference(self))
        buffer_printf(self->findings, ": wanted no more rows, got %s\n",
                      quoted((span){records->data, self->got.size}).text);
    take(self, wanted);
    *records = span_from(*records, smaller(self->got.size + 1, records->size));
    return true;
}

baseline *baseline_open(const char *path, const char *name, const baseline_format *format,
                        buffer *findings, problem *why)
{
    baseline *self = allocate(1, sizeof *self);
    *self = (baseline){.delimiter = format->delimiter, .line = 1, .findings = findings};
    if (!csv_stream_open(&self->stream, path, name, why)) {
        free(self);
        return NULL;
    }
    span header = format->header;
    csv_read(header, self->delimiter, &self->names);
    buffer_add(&self->rules, format->rules);
    if (!format->has_header || compare_record(self, &header, why))
        return self;
    baseline_free(self);
    return NULL;
}

bool baseline_compare(baseline *self, span records, uint64_t count, problem *why)
{
    if (!csv_stream_fill(&self->stream, records.size, why))
        return false;
    if (span_starts_with(csv_stream_ahead(&self->stream), records)) {
        take(self, records);
        self->row += count;
        return true;
    }
    while (records.size > 0) {
        self->row++;
        if (!compare_record(self, &records, why))
            return false;
    }
    return true;
}

bool baseline_finish(baseline *self, problem *why)
{
    span wanted;
    while (peek_wanted(self, &wanted, why)) {
        if (wanted.size == 0)
            return true;
        self->row++;
        /* An editor may add empty lines. They are only rows where a row can be one. */
        const bool is_row = wanted.size > 1 || self->names.count == 1;
        if (is_row && begin_difference(self))
            buffer_printf(self->findings, ": wanted %s, got no more rows\n",
                          quoted((span){wanted.data, wanted.size - 1}).text);
        take(self, wanted);
    }
    return false;
}

uint64_t baseline_differences(const baseline *self)
{
    return self->differences;
}

void baseline_free(baseline *self)
{
    if (!self)
        return;
    csv_stream_close(&self->stream);
    csv_record_free(&self->names);
    csv_record_free(&self->wanted);
    csv_record_free(&self->got);
    buffer_free(&self->rules);
    free(self);
}
