#include "table/head.h"

#include "text/memory.h"

enum { HEADER_LINES = 50 };

/* In order of preference. */
static const char usual_delimiters[] = ",;\t|";

typedef struct {
    const struct job *job;
    csv_stream *stream;
    char delimiters[sizeof usual_delimiters];
    csv_record record;
    problem *why;
} head_reader;

/* One line with its end, whatever quotes it has. It is empty at the end of the source. */
static bool peek_line(head_reader *self, size_t skip, span *line)
{
    for (size_t end = skip;; end++) {
        if (!csv_stream_fill(self->stream, end + 1, self->why))
            return false;
        const span ahead = csv_stream_ahead(self->stream);
        if (end >= ahead.size || is_line_end(ahead.data[end])) {
            *line = (span){ahead.data + skip, smaller(end + 1, ahead.size) - skip};
            return true;
        }
    }
}

/* Spreadsheets write a line such as sep=; to name the delimiter. */
static bool read_sep_line(head_reader *self, uint64_t *line_number)
{
    span line;
    if (!peek_line(self, 0, &line))
        return false;
    const span text = span_from(line, span_starts_with(line, SPAN("\"")));
    const bool names_delimiter = text.size >= 6 && span_is((span){text.data, 4}, "sep=") &&
                                 text.data[4] != '"' &&
                                 csv_size_before_blanks(span_from(text, 5), text.data[4]) == 0;
    char delimiter = self->job->delimiter;
    if (names_delimiter) {
        if (!delimiter)
            delimiter = text.data[4];
        csv_stream_take(self->stream, line.size);
        ++*line_number;
    }
    if (delimiter)
        memcpy(self->delimiters, (char[]){delimiter, '\0'}, 2);
    return true;
}

static void keep_record(table_head *head, head_reader *reader, char delimiter)
{
    const csv_record spare = head->names;
    head->names = reader->record;
    head->delimiter = delimiter;
    reader->record = spare;
}

static bool looks_like_job_file(span line)
{
    static const char *const starts[] = {"queries:", "jobs:",  "input:", "version: ", "---",
                                         "- {",      "- op: ", "{",      "[{",        "[\n",
                                         "[\r",      "op: ",   "name: "};
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(line, span_of(starts[i])))
            return true;
    return false;
}

/* The search for a header. If no line fits, the likeliest is kept for the message. */
typedef struct {
    bool fits, has_candidate, is_job_file;
    size_t matches;
    problem broken; /* the first line that could not be read with any delimiter */
} header_search;

static bool try_line(table_head *head, head_reader *reader, location where, header_search *search)
{
    bool is_readable = false;
    csv_status status = CSV_OK;
    for (const char *delimiter = reader->delimiters; *delimiter; delimiter++) {
        if (!csv_stream_peek(reader->stream, 0, *delimiter, &reader->record, &status, reader->why))
            return false;
        if (status == CSV_TOO_WIDE || status == CSV_NO_LINE_END) {
            csv_complain(csv_stream_ahead(reader->stream), status, &reader->record, where,
                         reader->why);
            return false;
        }
        is_readable |= status == CSV_OK;
        if (status != CSV_OK || csv_is_blank(&reader->record))
            continue;
        const bool fits =
            binding_try_header(&(binding){0}, reader->job, &reader->record) != MATCH_NONE;
        const size_t matches =
            (size_t)__builtin_popcountll(header_keys(&reader->record, MATCH_LOOSE));
        const bool is_wider = reader->record.count > head->names.count;
        const bool is_better = fits != search->fits         ? fits
                               : matches != search->matches ? matches > search->matches
                                                            : is_wider;
        if (is_better) {
            keep_record(head, reader, *delimiter);
            head->where = where;
            search->fits = fits;
            search->matches = matches;
            search->has_candidate = true;
        }
    }
    if (!is_readable && search->matches == 0)
        csv_complain(csv_stream_ahead(reader->stream), status, &reader->record, where,
                     &search->broken);
    return true;
}

static bool find_header(table_head *head, head_reader *reader, header_search *search)
{
    location where = head->where;
    for (uint64_t tried = 0; tried < HEADER_LINES && !search->fits; tried++, where.line++) {
        span line;
        if (!peek_line(reader, 0, &line))
            return false;
        if (line.size == 0)
            break;
        search->is_job_file |= looks_like_job_file(line);
        const size_t size = line.size;
        if (!try_line(head, reader, where, search))
            return false;
        if (!search->fits)
            csv_stream_take(reader->stream, size);
    }
    return true;
}

static bool read_header(table_head *head, head_reader *reader, const observer *to)
{
    const location start = head->where, file = {start.file, 0};
    header_search search = {0};
    bool ok = find_header(head, reader, &search);
    if (ok && !search.fits && search.matches == 0) {
        if (search.is_job_file)
            problem_set(reader->why, file,
                        "this looks like a job file, not a table; run it with no operation: "
                        "quadbatch FILE");
        problem_pass_on(&search.broken, reader->why);
        if (!search.has_candidate)
            problem_set(reader->why, file,
                        "the table is empty%s; it needs a header line, or --no-header",
                        reader->stream->source.at_end ? "" : " for its first 50 lines");
        ok = !problem_is_set(reader->why);
    }
    problem_free(&search.broken);
    if (!ok ||
        !binding_by_header(&head->binding, reader->job, &head->names, head->where, to, reader->why))
        return false;
    head->title_lines = head->where.line - start.line;
    const span header = {csv_stream_ahead(reader->stream).data, head->names.size + 1};
    head->first_row_line = head->where.line + span_count_line_ends(header);
    head->column_count = head->names.count;
    csv_stream_take(reader->stream, header.size);
    return true;
}

/* With the right delimiter, no key's field holds another. Degrees may hold a comma. */
static bool has_clean_keys(const binding *bound, const csv_record *row)
{
    key_set left = bound->keys & VALUE_KEYS;
    for (key each; take_key(&left, &each);) {
        const span text = csv_field(row, bound->columns[each]);
        for (const char *other = usual_delimiters + (key_table[each].type == TYPE_DEGREES); *other;
             other++)
            if (span_has(text, *other))
                return false;
    }
    return row->count >= binding_width(bound);
}

/* Blank lines are left in the stream, since they may be missing rows. */
static bool read_first_row(table_head *head, head_reader *reader)
{
    size_t skip = 0;
    span line;
    head->first_row_line = head->where.line;
    head->delimiter = reader->delimiters[0];
    for (;; skip += line.size) {
        if (!peek_line(reader, skip, &line))
            return false;
        if (line.size == 0 || csv_size_before_blanks(line, ' ') > 0)
            break;
    }
    head->has_no_rows = line.size == 0;
    bool is_clean = false;
    for (const char *delimiter = reader->delimiters; *delimiter && !head->has_no_rows;
         delimiter++) {
        csv_status status;
        if (!csv_stream_peek(reader->stream, skip, *delimiter, &reader->record, &status,
                             reader->why))
            return false;
        const bool clean = has_clean_keys(&head->binding, &reader->record);
        if (status == CSV_OK &&
            (clean != is_clean ? clean : reader->record.count > head->names.count)) {
            keep_record(head, reader, *delimiter);
            is_clean = clean;
        }
    }
    const size_t width = reader->job->width, least = binding_width(&head->binding);
    head->has_no_rows = head->has_no_rows && width == 0;
    head->column_count = width ? width : larger(head->names.count, least);
    binding_add_trailing(&head->binding, reader->job, head->column_count);
    return head->column_count >= least ||
           fail(reader->why, reader->job->where, "width is %zu, but column %zu is read; raise it",
                head->column_count, least);
}

bool table_head_read(table_head *self, const struct job *job, csv_stream *stream,
                     const observer *to, problem *why)
{
    head_reader reader = {.job = job, .stream = stream, .why = why};
    memcpy(reader.delimiters, usual_delimiters, sizeof usual_delimiters);
    *self = (table_head){.where = {stream->source.name, 1}};
    const bool ok = (job->header || binding_by_position(&self->binding, job, why)) &&
                    read_sep_line(&reader, &self->where.line) &&
                    (job->header ? read_header(self, &reader, to) : read_first_row(self, &reader));
    csv_record_free(&reader.record);
    return ok;
}
