/* While the two sides agree, whole chunks are compared as bytes, or else rows as fields. At the
 * first row that differs, output is held back until there is a window of it. That is lined up with
 * a window of the baseline (align.c), and the plain comparison goes on from there.
 *
 * Windows with nothing in common mean that more rows were added or removed than one holds. The
 * baseline is then read once more for landmarks. If the output's rows are further down in it, the
 * rows before them were removed; if not, the output's were added. */
#include "check/baseline.h"

#include "check/align.h"
#include "check/case_name.h"
#include "check/columns.h"
#include "core/bits.h"
#include "format/csv/stream.h"
#include "io/path.h"
#include "text/memory.h"

#include <stdlib.h>

/* Reads a baseline's rows, and looks ahead among them. */
typedef struct {
    csv_stream stream;
    char delimiter;
    bool skips_empty_lines; /* an editor may add them, and they are rows only in a single column */
    csv_record fields;      /* of the row that was last looked at */
    uint64_t line;          /* of what is next in the stream */
    uint64_t taken;         /* rows */
} stored_rows;

typedef enum { STORED_ROW, STORED_END, STORED_BROKEN } stored_status;

static bool stored_rows_open(stored_rows *self, const char *path, const char *name, char delimiter,
                             problem *why)
{
    *self = (stored_rows){.delimiter = delimiter, .line = 1};
    return csv_stream_open(&self->stream, path, name, why);
}

/* A job that writes tabs may have a baseline with commas, or the reverse, as when it is checked
 * with another output. Its first line tells, if the job has several columns. */
static bool stored_rows_choose_delimiter(stored_rows *self, size_t column_count, problem *why)
{
    if ((self->delimiter != '\t' && self->delimiter != ',') || column_count < 2)
        return true;
    const char other = self->delimiter == ',' ? '\t' : ',';
    csv_status status;
    if (!csv_stream_peek(&self->stream, 0, other, &self->fields, &status, why))
        return false;
    if (status == CSV_OK && self->fields.count > 1 &&
        !span_has(buffer_span(&self->fields.text), self->delimiter))
        self->delimiter = other;
    return true;
}

/* Moves past rows that have been looked at. */
static void stored_rows_take(stored_rows *self, size_t size, uint64_t count)
{
    self->line += span_count_line_ends((span){csv_stream_ahead(&self->stream).data, size});
    self->taken += count;
    csv_stream_take(&self->stream, size);
}

/* Parses the row that is *ahead bytes on, and adds its size to that. A row that is not CSV is only
 * a problem once it is the next one; a file that cannot be read always is. */
static stored_status stored_rows_look(stored_rows *self, size_t *ahead, problem *why)
{
    for (;;) {
        csv_status status;
        if (!csv_stream_peek(&self->stream, *ahead, self->delimiter, &self->fields, &status, why))
            return STORED_BROKEN;
        const span text = span_from(csv_stream_ahead(&self->stream), *ahead);
        if (text.size == 0 && self->stream.source.at_end)
            return STORED_END;
        if (status != CSV_OK) {
            if (*ahead == 0)
                csv_complain(text, status, &self->fields,
                             (location){self->stream.source.name, self->line}, why);
            return STORED_BROKEN;
        }
        const bool ends_crlf = *ahead > 0 && text.data[0] == '\n' && text.data[-1] == '\r';
        if (self->fields.size > 0 || !(self->skips_empty_lines || ends_crlf)) {
            *ahead += self->fields.size + 1;
            return STORED_ROW;
        }
        if (*ahead == 0)
            stored_rows_take(self, 1, 0);
        else
            ++*ahead;
    }
}

static void stored_rows_close(stored_rows *self)
{
    csv_stream_close(&self->stream);
    csv_record_free(&self->fields);
}

/* The query that a row answers. */
typedef struct {
    source_run run;
    span packed;
    size_t index; /* of its case */
} case_source;

/* Parses the first row, and moves past it. Returns its record, with its line end. */
static span parse_computed_row(written_rows *self, char delimiter, csv_record *fields,
                               case_source *origin)
{
    /* Past the limit on columns, what is left counts as another record, and so as a difference. */
    csv_read(self->records, delimiter, fields);
    const span record = {self->records.data, smaller(fields->size + 1, self->records.size)};
    self->records = span_from(self->records, record.size);
    self->count -= self->count > 0;

    *origin = (case_source){0};
    if (self->sources.size == 0)
        return record;
    const source_run *run = &origin->run;
    memcpy(&origin->run, self->sources.data, sizeof *run);
    origin->packed = (span){self->sources.data + sizeof *run, run->packed_size};
    origin->index = run->cases > 1 ? self->taken_from_run : 0;
    if (++self->taken_from_run == run->rows) {
        self->sources = span_from(self->sources, sizeof *run + run->packed_size);
        self->taken_from_run = 0;
    }
    return record;
}

enum { WINDOW_SIZE = 2 << 20 };

struct baseline {
    char *path;
    baseline_format format; /* without its header and columns, which the map has */
    column_map columns;
    stored_rows stored;

    written_rows waiting; /* in the caller's chunk, or else at the end of the held buffers */
    buffer held_records, held_sources;
    uint64_t computed_count; /* rows that have come, the waiting ones too */
    csv_record computed;     /* the row that was last parsed */
    case_source source;      /* and its query */
    bool has_diverged;       /* the next rows differ, and wait for a window */

    buffer stored_hashes, computed_hashes;
    alignment alignment;
    landmarks landmarks;
    bool has_landmarks;

    uint64_t differences, unpaired;
    findings *found;
};

static span take_computed_row(baseline *self, written_rows *rows)
{
    return parse_computed_row(rows, self->format.delimiter, &self->computed, &self->source);
}

static row_pair last_pair(const baseline *self)
{
    return (row_pair){&self->stored.fields, &self->computed, self->source.run.digit_words,
                      self->unpaired};
}

static location stored_place(const baseline *self)
{
    return (location){self->stored.stream.source.name, self->stored.line};
}

static void note_difference(baseline *self, align_step step)
{
    self->unpaired += step != STEP_PAIR;
    if (++self->differences > self->format.most_shown || !findings_have_room(self->found))
        return;
    buffer text = {0};
    if (step == STEP_REMOVED) {
        buffer_add(&text, SPAN("removed row ("));
        row_describe(&self->columns, &self->stored.fields, SIDE_STORED, &text);
    } else {
        buffer_printf(&text, "%s %s (", step == STEP_ADDED ? "added row" : "row",
                      grouped(self->computed_count - self->waiting.count).text);
        if (self->source.run.cases > 0)
            case_name_of_packed(&text, self->source.packed, self->source.index,
                                self->source.run.cases);
        else
            row_describe(&self->columns, &self->computed, SIDE_COMPUTED, &text);
    }
    buffer_add(&text, SPAN("): "));
    if (step == STEP_PAIR)
        rows_describe_difference(&self->columns, last_pair(self), &text);
    else
        buffer_add(&text, span_of(step == STEP_ADDED
                                      ? "quadbatch gives it, but the baseline does not have it"
                                      : "the baseline has it, but quadbatch does not give it"));
    findings_add(self->found, stored_place(self), buffer_span(&text));
    buffer_free(&text);
}

/* Stops early at the baseline's end. */
static bool take_steps(baseline *self, align_step step, uint64_t count, problem *why)
{
    for (; count > 0; count--) {
        size_t size = 0;
        if (step != STEP_ADDED && stored_rows_look(&self->stored, &size, why) != STORED_ROW)
            return !problem_is_set(why);
        if (step != STEP_REMOVED)
            take_computed_row(self, &self->waiting);
        if (step != STEP_PAIR || !rows_match(&self->columns, last_pair(self)))
            note_difference(self, step);
        stored_rows_take(&self->stored, size, step != STEP_ADDED);
    }
    return true;
}

/* Takes waiting rows for as long as they agree with the baseline's, or it has none left. */
static bool take_agreeing_rows(baseline *self, problem *why)
{
    csv_stream *stream = &self->stored.stream;
    if (!csv_stream_fill(stream, self->waiting.records.size, why))
        return false;
    if (span_starts_with(csv_stream_ahead(stream), self->waiting.records)) {
        stored_rows_take(&self->stored, self->waiting.records.size, self->waiting.count);
        self->waiting = (written_rows){.records = SPAN(""), .sources = SPAN("")};
    }
    while (self->waiting.records.size > 0) {
        size_t size = 0;
        const stored_status status = stored_rows_look(&self->stored, &size, why);
        if (status == STORED_BROKEN)
            return false;
        written_rows rest = self->waiting;
        take_computed_row(self, &rest);
        /* Queries with one result differ only in their echoes, and one may have been removed. */
        self->has_diverged =
            status == STORED_ROW && !(rows_match(&self->columns, last_pair(self)) &&
                                      echoes_match(&self->columns, last_pair(self)));
        if (self->has_diverged)
            break;
        self->waiting = rest;
        if (status == STORED_END)
            note_difference(self, STEP_ADDED);
        stored_rows_take(&self->stored, size, status == STORED_ROW);
    }
    return true;
}

static void add_hashes(buffer *hashes, row_hashes row)
{
    *(row_hashes *)buffer_push(hashes, sizeof row) = row;
}

static row_window window_of(const buffer *hashes, bool has_more)
{
    return (row_window){(const void *)hashes->data, hashes->size / sizeof(row_hashes), has_more};
}

static bool is_window_full(uint64_t rows, size_t size)
{
    return rows >= WINDOW_ROWS || size >= WINDOW_SIZE;
}

static row_window hash_stored_window(baseline *self, problem *why)
{
    stored_status status = STORED_ROW;
    self->stored_hashes.size = 0;
    for (size_t rows = 0, ahead = 0; !is_window_full(rows, ahead); rows++) {
        status = stored_rows_look(&self->stored, &ahead, why);
        if (status != STORED_ROW)
            break;
        add_hashes(&self->stored_hashes,
                   row_hash(&self->columns, &self->stored.fields, SIDE_STORED));
    }
    return window_of(&self->stored_hashes, status != STORED_END);
}

static row_window hash_computed_window(baseline *self, bool more_may_come)
{
    written_rows rest = self->waiting;
    self->computed_hashes.size = 0;
    for (size_t rows = 0, size = 0; rest.records.size > 0 && !is_window_full(rows, size); rows++) {
        size += take_computed_row(self, &rest).size;
        add_hashes(&self->computed_hashes,
                   row_hash(&self->columns, &self->computed, SIDE_COMPUTED));
    }
    return window_of(&self->computed_hashes, more_may_come || rest.records.size > 0);
}

/* How many of the next rows match as they stand. */
static size_t count_unaligned_matches(baseline *self, size_t pairs, problem *why)
{
    written_rows rest = self->waiting;
    size_t matches = 0;
    for (size_t ahead = 0; pairs > 0 && stored_rows_look(&self->stored, &ahead, why) == STORED_ROW;
         pairs--) {
        take_computed_row(self, &rest);
        matches += rows_match(&self->columns, last_pair(self));
    }
    return matches;
}

/* Hashes include a report's input column, which can be reworded without counting as a difference.
 * That can mislead the alignment, so this tells whether the rows match better when they are simply
 * paired in order. */
static bool is_better_unaligned(baseline *self, row_window stored, row_window computed,
                                problem *why)
{
    const size_t pairs = smaller(stored.count, computed.count);
    const buffer *steps = &self->alignment.steps;
    const bool is_open = stored.has_more || computed.has_more;
    if (!self->columns.has_echo || (steps->size > 0 && !span_has(buffer_span(steps), STEP_ADDED) &&
                                    !span_has(buffer_span(steps), STEP_REMOVED)))
        return false;
    const size_t matches = count_unaligned_matches(self, pairs, why);
    return (matches == pairs && is_open) ||
           (matches > self->alignment.equal_pairs && 2 * matches >= pairs);
}

/* A pipe cannot be read twice, and so has no landmarks. */
static bool read_landmarks(baseline *self, problem *why)
{
    stored_rows again;
    if (self->has_landmarks || self->stored.stream.source.size == 0 ||
        path_is_standard(self->path) || path_names_descriptor(self->path))
        return true;
    self->has_landmarks = true;
    if (!stored_rows_open(&again, self->path, stored_place(self).file, self->format.delimiter, why))
        return false;
    again.skips_empty_lines = self->stored.skips_empty_lines;
    for (size_t size = 0; stored_rows_look(&again, &size, why) == STORED_ROW; size = 0) {
        landmarks_add(&self->landmarks, row_hash(&self->columns, &again.fields, SIDE_STORED));
        stored_rows_take(&again, size, 1);
    }
    landmarks_sort(&self->landmarks);
    stored_rows_close(&again);
    return !problem_is_set(why);
}

/* For windows with nothing in common. Only half a window is reported at a time, as rows near its
 * end may yet agree with what follows. */
static bool pass_long_gap(baseline *self, row_window stored, row_window computed, problem *why)
{
    uint64_t distance = 0;
    if (!computed.has_more)
        return take_steps(self, STEP_REMOVED, (stored.count + 1) / 2, why);
    if (stored.has_more && !read_landmarks(self, why))
        return false;
    if (landmarks_find(&self->landmarks, computed, self->stored.taken, &distance) &&
        distance > stored.count / 2)
        return take_steps(self, STEP_REMOVED, distance, why);
    return take_steps(self, STEP_ADDED, (computed.count + 1) / 2, why);
}

/* Takes at least one row from one side. */
static bool compare_windows(baseline *self, bool more_may_come, problem *why)
{
    const row_window stored = hash_stored_window(self, why);
    const row_window computed = hash_computed_window(self, more_may_come);
    if (problem_is_set(why))
        return false;
    align_windows(&self->alignment, stored, computed);
    if (is_better_unaligned(self, stored, computed, why))
        return take_steps(self, STEP_PAIR, smaller(stored.count, computed.count), why);
    const span steps = buffer_span(&self->alignment.steps);
    for (size_t i = 0; i < steps.size; i++)
        if (!take_steps(self, (align_step)steps.data[i], 1, why))
            return false;
    return steps.size > 0 || pass_long_gap(self, stored, computed, why);
}

static bool compare_waiting(baseline *self, bool more_may_come, problem *why)
{
    while (self->waiting.records.size > 0) {
        if (!self->has_diverged && !take_agreeing_rows(self, why))
            return false;
        if (!self->has_diverged ||
            (more_may_come && !is_window_full(self->waiting.count, self->waiting.records.size)))
            return true;
        self->has_diverged = false;
        if (!compare_windows(self, more_may_come, why))
            return false;
    }
    return true;
}

static bool compare_header(baseline *self, problem *why)
{
    size_t size = 0;
    buffer text = {0};
    const stored_status status = stored_rows_look(&self->stored, &size, why);
    if (status == STORED_END)
        buffer_add(&text, SPAN("the baseline is empty, but quadbatch gives a header"));
    else if (status == STORED_ROW)
        column_map_take_header(&self->columns, &self->stored.fields, &text);
    if (text.size > 0) {
        self->differences++;
        findings_add(self->found, stored_place(self), buffer_span(&text));
    }
    stored_rows_take(&self->stored, size, status == STORED_ROW);
    buffer_free(&text);
    return status != STORED_BROKEN;
}

/* An output that was saved as JSON would otherwise get advice on CSV's quotes. */
static bool check_not_json(baseline *self, span header, problem *why)
{
    if (!csv_stream_fill(&self->stored.stream, 1, why))
        return false;
    const span text = csv_stream_ahead(&self->stored.stream);
    return text.size == 0 || !span_has(SPAN("[{"), text.data[0]) ||
           span_has(header, text.data[0]) ||
           fail(why, stored_place(self),
                "the baseline looks like JSON, but a baseline is CSV whatever the output is; name "
                "a .csv file, and write it with --update-baseline");
}

baseline *baseline_open(const char *path, const char *name, const baseline_format *format,
                        findings *found, problem *why)
{
    baseline *self = allocate(1, sizeof *self);
    if (!stored_rows_open(&self->stored, path, name, format->delimiter, why)) {
        free(self);
        return NULL;
    }
    self->path = span_copy(span_of(path));
    self->format = *format;
    self->found = found;
    column_map_make(&self->columns, format);
    self->stored.skips_empty_lines = self->columns.names.count > 1;
    if (stored_rows_choose_delimiter(&self->stored, self->columns.names.count, why) &&
        (!format->has_header ||
         (check_not_json(self, format->header, why) && compare_header(self, why))))
        return self;
    baseline_free(self);
    return NULL;
}

/* Keeps the waiting text in `held`, as the caller's chunk is about to go. If `held` is not empty,
 * the text is already at its end. */
static span hold(buffer *held, span waiting)
{
    if (held->size > 0)
        buffer_drop(held, held->size - waiting.size);
    else
        buffer_add(held, waiting);
    return buffer_span(held);
}

bool baseline_compare(baseline *self, written_rows rows, problem *why)
{
    self->computed_count += rows.count;
    if (self->held_records.size > 0) {
        buffer_add(&self->held_records, rows.records);
        buffer_add(&self->held_sources, rows.sources);
        rows = (written_rows){buffer_span(&self->held_records), buffer_span(&self->held_sources),
                              self->waiting.count + rows.count, self->waiting.taken_from_run};
    }
    self->waiting = rows;
    const bool ok = compare_waiting(self, true, why);
    self->waiting.records = hold(&self->held_records, self->waiting.records);
    self->waiting.sources = hold(&self->held_sources, self->waiting.sources);
    return ok;
}

bool baseline_finish(baseline *self, problem *why)
{
    return compare_waiting(self, false, why) && take_steps(self, STEP_REMOVED, UINT64_MAX, why);
}

uint64_t baseline_differences(const baseline *self)
{
    return self->differences;
}

void baseline_free(baseline *self)
{
    if (!self)
        return;
    free(self->path);
    column_map_free(&self->columns);
    stored_rows_close(&self->stored);
    buffer_free(&self->held_records);
    buffer_free(&self->held_sources);
    csv_record_free(&self->computed);
    buffer_free(&self->stored_hashes);
    buffer_free(&self->computed_hashes);
    buffer_free(&self->alignment.steps);
    buffer_free(&self->landmarks.marks);
    free(self);
}
