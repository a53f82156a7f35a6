#include "check/columns.h"

#include "check/case_name.h"
#include "check/match.h"
#include "text/memory.h"
#include "text/parse.h"
#include "text/print.h"

#include <stdlib.h>

#define NO_PLACE SIZE_MAX

/* A wide row would fill the screen. */
enum { COLUMNS_SHOWN = 12 };

static bool is_in_case_name(column_role role)
{
    return role == HOLDS_INPUT || role == HOLDS_REPORT_ID || role == HOLDS_OPERATION ||
           role == HOLDS_ECHO;
}

void column_map_make(column_map *self, const baseline_format *format)
{
    *self = (column_map){.is_exact = format->is_exact};
    csv_read(format->header, format->delimiter, &self->names);
    self->columns = allocate(self->names.count, sizeof *self->columns);
    for (size_t i = 0; i < smaller(self->names.count, format->column_count); i++) {
        self->columns[i] = format->columns[i];
        self->names_cases |= is_in_case_name(self->columns[i].role);
        self->has_echo |= self->columns[i].role == HOLDS_ECHO;
    }
}

static size_t find_name(const csv_record *names, span name, size_t likeliest)
{
    if (likeliest < names->count && span_equals(csv_field(names, likeliest), name))
        return likeliest;
    for (size_t i = 0; i < names->count; i++)
        if (span_equals(csv_field(names, i), name))
            return i;
    return NO_PLACE;
}

/* Says which of one side's columns the other lacks, if any. */
static void list_unshared(const csv_record *names, const csv_record *others, const char *opening,
                          buffer *out)
{
    size_t listed = 0;
    for (size_t i = 0; i < names->count && listed < COLUMNS_SHOWN; i++) {
        if (find_name(others, csv_field(names, i), i) != NO_PLACE)
            continue;
        if (listed++ == 0)
            buffer_printf(out, "; %s ", opening);
        else
            buffer_add(out, SPAN(", "));
        buffer_add(out, span_of(quoted(csv_field(names, i)).text));
    }
}

void column_map_take_header(column_map *self, const csv_record *stored, buffer *difference)
{
    bool is_same = true;
    for (size_t i = 0; i < larger(stored->count, self->names.count); i++)
        is_same = is_same && span_equals(csv_field(stored, i), csv_field(&self->names, i));
    if (is_same)
        return;
    self->stored_places = allocate(self->names.count, sizeof *self->stored_places);
    for (size_t i = 0; i < self->names.count; i++)
        self->stored_places[i] = find_name(stored, csv_field(&self->names, i), i);
    buffer_add(difference, SPAN("the header differs"));
    const size_t bare_size = difference->size;
    list_unshared(stored, &self->names, "only the baseline has", difference);
    list_unshared(&self->names, stored, "only quadbatch gives", difference);
    if (difference->size == bare_size)
        buffer_add(difference, SPAN("; the baseline has the same names in another order"));
}

static bool is_shared(const column_map *self, size_t column)
{
    return !self->stored_places || self->stored_places[column] != NO_PLACE;
}

static span field_of(const column_map *self, const csv_record *row, row_side side, size_t column)
{
    return csv_field(row, side == SIDE_STORED && self->stored_places ? self->stored_places[column]
                                                                     : column);
}

/* A query with no id is given its number, after the job's name and a colon if it has one. */
static bool split_numbered_id(span id, span *job_name, uint64_t *number)
{
    *job_name = id;
    while (job_name->size > 0 && is_digit(id.data[job_name->size - 1]))
        job_name->size--;
    qb_offset value;
    if ((job_name->size > 0 && id.data[job_name->size - 1] != ':') ||
        parse_integer(span_from(id, job_name->size), false, &value) != PARSE_OK)
        return false;
    *number = value.magnitude;
    return true;
}

/* Adding or removing a query renumbers all those after it, which is no further difference. */
static bool are_renumbered(span stored, span computed, uint64_t drift)
{
    span stored_name, computed_name;
    uint64_t a, b;
    return drift > 0 && split_numbered_id(stored, &stored_name, &a) &&
           split_numbered_id(computed, &computed_name, &b) &&
           span_equals(stored_name, computed_name) && larger(a, b) - smaller(a, b) <= drift;
}

/* A baseline's row may have fields past the header's. */
static size_t count_compared(const column_map *self, row_pair rows)
{
    return self->stored_places ? self->names.count
                               : larger(rows.stored->count, rows.computed->count);
}

static bool column_matches(const column_map *self, row_pair rows, size_t i)
{
    const span stored = field_of(self, rows.stored, SIDE_STORED, i),
               computed = csv_field(rows.computed, i);
    if (span_equals(stored, computed) || !is_shared(self, i))
        return true;
    if (i >= self->names.count)
        return false;
    const baseline_column column = self->columns[i];
    if (column.role == HOLDS_REPORT_ID &&
        are_renumbered(match_unwrap(stored), computed, rows.id_drift))
        return true;
    if (self->is_exact)
        return false;
    return column.type == COLUMN_RESULT ? match_result(stored, computed, rows.digit_words)
                                        : match_field(stored, computed, column.type);
}

bool rows_match(const column_map *self, row_pair rows)
{
    for (size_t i = 0; i < count_compared(self, rows); i++)
        if (!column_matches(self, rows, i))
            return false;
    return true;
}

bool echoes_match(const column_map *self, row_pair rows)
{
    for (size_t i = 0; i < self->names.count; i++)
        if (self->columns[i].role == HOLDS_ECHO && is_shared(self, i) &&
            !span_equals(field_of(self, rows.stored, SIDE_STORED, i), csv_field(rows.computed, i)))
            return false;
    return true;
}

/* Leaves out what match.h forgives: spaces, a point and the zeros after it, and far decimals. */
static uint64_t hash_field(uint64_t hash, span text)
{
    enum { DECIMALS_HASHED = 8 };
    uint64_t word = 0;
    size_t decimals = 0; /* counting the point */
    for (size_t i = 0; i < text.size; i++) {
        const char byte = text.data[i];
        decimals = byte == '.' ? 1 : decimals > 0 && is_digit(byte) ? decimals + 1 : 0;
        if (byte == ' ' || decimals == 1 || decimals > DECIMALS_HASHED + 1 ||
            (decimals > 0 && byte == '0'))
            continue;
        word = word * 0x100000001b3 + (uint8_t)byte + (decimals << 8);
    }
    return hash_mix(hash + 1, word);
}

row_hashes row_hash(const column_map *self, const csv_record *row, row_side side)
{
    uint64_t inputs = 0, answers = 0;
    bool has_inputs = false;
    for (size_t i = 0; i < self->names.count; i++) {
        const baseline_column column = self->columns[i];
        const span text = match_unwrap(field_of(self, row, side, i));
        span job_name;
        uint64_t number;
        if (!is_shared(self, i) ||
            (column.type == COLUMN_UNCOMPARED && column.role != HOLDS_ECHO) ||
            (column.role == HOLDS_REPORT_ID && split_numbered_id(text, &job_name, &number)))
            continue;
        if (column.role == HOLDS_RESULT || column.role == HOLDS_OPERATION) {
            answers = hash_field(answers, text);
        } else {
            inputs = hash_field(inputs, text);
            has_inputs = true;
        }
    }
    const uint64_t whole = hash_mix(inputs + 1, answers);
    return (row_hashes){whole, has_inputs ? inputs : whole};
}

void row_describe(const column_map *self, const csv_record *row, row_side side, buffer *out)
{
    enum { LONGEST_ECHO = 400 };
    const size_t start = out->size;
    for (size_t i = 0, shown = 0; i < self->names.count && shown < COLUMNS_SHOWN; i++) {
        const span value = field_of(self, row, side, i);
        const column_role role = self->columns[i].role;
        if (self->names_cases ? !is_in_case_name(role) || value.size == 0 : !is_shared(self, i))
            continue;
        if (role == HOLDS_ECHO && value.size <= LONGEST_ECHO) {
            buffer_add(out, out->size > start ? SPAN(" ") : SPAN(""));
            buffer_add(out, value);
        } else {
            case_name_add(out, start, csv_field(&self->names, i), value);
        }
        shown++;
    }
}

void rows_describe_difference(const column_map *self, row_pair rows, buffer *out)
{
    for (size_t i = 0, shown = 0; i < count_compared(self, rows) && shown < COLUMNS_SHOWN; i++) {
        if (column_matches(self, rows, i))
            continue;
        buffer_add(out, shown++ > 0 ? SPAN("; ") : SPAN(""));
        if (i < self->names.count)
            buffer_add(out, csv_field(&self->names, i));
        else
            buffer_printf(out, "column %s", index_phrase(i + 1).text);
        buffer_printf(out, " is %s in the baseline, but quadbatch gives %s",
                      quoted(field_of(self, rows.stored, SIDE_STORED, i)).text,
                      quoted(csv_field(rows.computed, i)).text);
    }
}

void column_map_free(column_map *self)
{
    csv_record_free(&self->names);
    free(self->columns);
    free(self->stored_places);
}
