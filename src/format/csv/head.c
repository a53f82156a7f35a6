/* The lines are read once, from the top, and nothing but their bytes has a say.
 *
 * A line that has the columns that the job needs is a candidate. The first line that is a good or
 * missing row under a candidate ends the search, and the last such candidate is the header. A line
 * that is a good row with no header ends it too, so a pipe waits only for its first good row.
 *
 * A place is an offset from the start of the stream, which gives nothing out until the end. */
#include "format/csv/head.h"

#include "format/json/table.h"
#include "text/memory.h"
#include "text/print.h"

enum {
    HEADER_LINES = 50, /* how far down a header, or a first row, is looked for */
    ROW_LINES = 20,    /* and how much further a row is, once there is a candidate */
    DELIMITER_COUNT = sizeof CSV_DELIMITERS - 1,
};

/* A line as one delimiter splits it. */
typedef struct {
    size_t at;
    char delimiter;
    size_t width; /* 0 for no line */
} split_line;

typedef struct {
    split_line line;
    size_t next_row;
    csv_binding bound;
    size_t lines_alike; /* above it, that look like lines of its table */
    bool is_comment, is_sentence, starts_with_number;
    bool has_seen_row, has_fitting_row, is_ruled_out, has_row_names;
} candidate;

typedef struct {
    table_source *from;
    const table_settings *settings;
    const csv_judge *judge;
    problem *why;
    uint64_t first_line; /* of the stream */
    char delimiters[DELIMITER_COUNT + 1];
    csv_record record, other_record;

    /* The lines so far that are not blank. A width is 0 for a comment or a padded title. */
    struct {
        size_t at, widths[DELIMITER_COUNT];
        bool is_sentence[DELIMITER_COUNT];
    } lines[HEADER_LINES + ROW_LINES];
    size_t line_count;

    candidate candidates[HEADER_LINES * (DELIMITER_COUNT + 1)];
    size_t candidate_count;
    bool has_headless_binding;
    csv_binding headless;

    /* For the message, should no line be the header. */
    candidate likeliest;
    problem unreadable;
} search;

/* Reading ahead */

static span text_from(search *self, size_t at)
{
    return span_from(csv_stream_ahead(&self->from->stream), at);
}

/* After a failure to read, the stream seems to end. */
static bool read_more(search *self)
{
    const size_t size = text_from(self, 0).size;
    return !problem_is_set(self->why) &&
           csv_stream_fill(&self->from->stream, size + 1, self->why) &&
           text_from(self, 0).size > size;
}

/* The line at *at with its end, whatever quotes it has. It moves *at past the second half of a
 * CRLF. A line that is too long is given as far as it goes. The text lasts until the next read. */
static span read_line(search *self, size_t *at)
{
    size_t end = *at;
    do {
        const span text = text_from(self, 0);
        if (*at > 0 && end == *at && span_starts_with(span_from(text, end - 1), SPAN("\r\n")))
            end = ++*at;
        for (; end < text.size; end++)
            if (is_line_end(text.data[end]))
                return (span){text.data + *at, end + 1 - *at};
    } while (read_more(self));
    return text_from(self, *at);
}

/* The same for the next line that is not blank. */
static span read_filled_line(search *self, size_t *at)
{
    span line;
    while ((line = read_line(self, at)).size > 0 && csv_size_before_blanks(line, ' ') == 0)
        *at += line.size;
    return line;
}

/* Prose has spaces too, so unless the job names it, a space needs more evidence than the others. */
static bool is_guessed_space(const search *self, char delimiter)
{
    return delimiter == ' ' && self->delimiters[0] != ' ';
}

static csv_status read_record(search *self, size_t at, char delimiter, csv_record *into)
{
    /* A stray quote after a space must not hold up a pipe. */
    if (is_guessed_space(self, delimiter))
        return csv_read_padded(read_line(self, &at), delimiter, into);
    csv_status status;
    do
        status = csv_read_padded(text_from(self, at), delimiter, into);
    while ((status == CSV_NO_LINE_END || status == CSV_OPEN_QUOTE) && read_more(self));
    return status;
}

static location locate(search *self, size_t at)
{
    return (location){self->from->stream.source.name,
                      self->first_line + span_count_line_ends((span){text_from(self, 0).data, at})};
}

/* Drops the text before a place, so that places start there. */
static void drop_before(search *self, size_t at)
{
    self->first_line = locate(self, at).line;
    csv_stream_take(&self->from->stream, at);
}

/* What a line looks like */

/* A width of 0 takes any row. */
static csv_row_kind judge_row(const search *self, const csv_binding *bound, size_t width,
                              const csv_record *row)
{
    return row->count < bound->least_width || (width > 0 && !csv_has_width(row, width))
               ? CSV_ROW_BAD
               : self->judge->judge(self->judge->context, bound->id, row);
}

static bool has_positions(const search *self)
{
    return self->has_headless_binding && !self->headless.is_assumed;
}

/* Tables with a header */

static void read_names(search *self, const candidate *header, csv_record *names)
{
    read_record(self, header->line.at, header->line.delimiter, names);
    if (!header->has_row_names)
        return;
    csv_record shifted = {.size = names->size};
    csv_record_add(&shifted, SPAN(""));
    csv_record_add_all(&shifted, names);
    csv_record_free(names);
    *names = shifted;
}

/* R quotes a row's number, and no other number. `text` is the row's. */
static bool has_quoted_row_number(const csv_record *row, span text, size_t header_width)
{
    size_t quotes = 0;
    for (size_t i = 0; i < text.size; i++)
        quotes += text.data[i] == '"';
    const span name = csv_field(row, 0);
    const bool ends_empty = csv_has_width(row, header_width);
    return quotes < 2 * (row->count - ends_empty) &&
           (ends_empty ? span_is(name, "1") : csv_is_numeric(name));
}

/* What the first rows show, where they have one field more than the header. */
typedef struct {
    size_t count;
    bool are_numbered, has_last_field, is_good_as_is, is_good_shifted;
} long_rows;

/* Reads two rows, or up to ROW_LINES while they are numbered and their last fields are empty. */
static long_rows read_long_rows(search *self, const candidate *header, const candidate *shifted,
                                size_t at)
{
    csv_record *row = &self->other_record;
    /* pandas, which lines its columns up with spaces, counts from 0. */
    const size_t first =
        header->line.delimiter != ' ' || !span_is(csv_field(&self->record, 0), "0");
    long_rows found = {.are_numbered = true};
    for (; found.count < (found.has_last_field ? 2 : ROW_LINES) &&
           (found.has_last_field || found.are_numbered) && read_filled_line(self, &at).size > 0;
         at += row->size + 1, found.count++) {
        if (read_record(self, at, header->line.delimiter, row) != CSV_OK ||
            row->count != shifted->line.width)
            return found.count < 2 ? (long_rows){0} : found;
        found.are_numbered &= span_is(csv_field(row, 0), index_phrase(first + found.count).text);
        found.has_last_field |= !csv_has_width(row, header->line.width);
        found.is_good_as_is |= judge_row(self, &header->bound, 0, row) <= CSV_ROW_MISSING;
        found.is_good_shifted |= judge_row(self, &shifted->bound, 0, row) == CSV_ROW_GOOD;
    }
    return found;
}

/* R starts each row with its name, and gives that column none. But a row is also one field longer
 * if it ends with a delimiter, has a stray one, or is under a header that lacks its last name. */
static bool has_row_names(search *self, const candidate *header, const candidate *shifted,
                          size_t at)
{
    const csv_record *row = &self->record;
    const size_t width = header->line.width;
    const span text = {text_from(self, at).data, row->size};
    const bool is_quoted = text.data[0] == '"' && text_from(self, header->line.at).data[0] == '"';
    const bool is_as_r_quotes = is_quoted && has_quoted_row_number(row, text, width);
    const csv_row_kind shifted_kind = judge_row(self, &shifted->bound, 0, row);
    if (shifted_kind > CSV_ROW_EMPTY)
        return false;
    if (is_as_r_quotes && span_is(csv_field(row, 0), "1"))
        return true;
    /* A row of id,lon,lat that only ends with a delimiter is clear, so a pipe need not wait for
     * more. */
    if (csv_has_width(row, width) && shifted_kind != CSV_ROW_GOOD && !header->bound.reads_first)
        return false;
    const long_rows rows = read_long_rows(self, header, shifted, at);
    if (rows.count < (is_quoted && rows.has_last_field ? 1U : 2U))
        return false;
    /* 1, 2, 3 may well be ids, but are hardly longitudes or quadkeys. */
    const bool is_likely = !rows.is_good_as_is || (rows.are_numbered && header->bound.reads_first);
    const bool is_possible = rows.has_last_field
                                 ? is_quoted || rows.are_numbered
                                 : is_likely && rows.are_numbered && rows.is_good_shifted;
    const bool reads_alike = shifted->bound.id == header->bound.id;
    if (rows.has_last_field && (is_likely || is_as_r_quotes || (is_possible && reads_alike)))
        return true;
    if (is_possible && !reads_alike)
        problem_set(self->why, locate(self, at),
                    "the rows have one field more than the header; if the first is a row's name, "
                    "as R writes it, set width (--width %zu); if the last is the extra one, %s",
                    width + 1,
                    rows.has_last_field ? "add its name to the header"
                                        : phrase_of("use --width %zu", width).text);
    return false;
}

static void try_row_names(search *self, candidate *header, size_t at)
{
    if (header->is_comment || self->record.count != header->line.width + 1 ||
        !header->bound.reads_values || self->settings->width == header->line.width)
        return;
    candidate shifted = *header;
    shifted.has_row_names = true;
    shifted.line.width++;
    read_names(self, &shifted, &self->other_record);
    if (self->judge->bind(self->judge->context, &self->other_record, &shifted.bound) &&
        (self->settings->width == shifted.line.width || has_row_names(self, header, &shifted, at)))
        *header = shifted;
}

/* Whether `later` is the header rather than `earlier`, which may be NULL. Every line has the
 * columns that are given by position, so there the first stays, and a bad row does not take its
 * place. */
static bool replaces(const search *self, const candidate *later, const candidate *earlier)
{
    if (!earlier)
        return true;
    if (later->is_comment != earlier->is_comment)
        return earlier->is_comment;
    const bool is_spaced = is_guessed_space(self, later->line.delimiter);
    if (is_spaced != is_guessed_space(self, earlier->line.delimiter))
        return !is_spaced;
    if (later->line.at == earlier->line.at)
        return later->line.width > earlier->line.width;
    return later->bound.read_names > 0 || (later->is_comment && earlier->bound.read_names == 0);
}

/* Two lines above one row, of which neither is prose, and which name its columns differently. */
static void refuse_rivals(search *self, const candidate *upper, const candidate *lower)
{
    if (upper->is_comment || lower->is_comment || upper->bound.read_names == 0 ||
        upper->line.at == lower->line.at || upper->bound.id == lower->bound.id)
        return;
    read_names(self, upper, &self->other_record);
    if (span_has(span_trim(csv_field(&self->other_record, 0)), ' '))
        return;
    const location where = locate(self, upper->line.at);
    const phrase number = index_phrase(locate(self, lower->line.at).line);
    problem_set(self->why, where,
                "lines %s and %s could each be the header, and they name the columns differently; "
                "remove one, or choose the lower with header_line (--header-line %s)",
                index_phrase(where.line).text, number.text, number.text);
}

/* A header of one name shows no delimiter, but R's first row has one after its number. */
static void take_delimiter_of_row_name(search *self, size_t at)
{
    const span row = read_line(self, &at);
    if (row.size < 4 || !span_starts_with(row, SPAN("\"1\"")) ||
        !span_has(span_of(self->delimiters), row.data[3]))
        return;
    for (size_t i = 0; i < self->candidate_count; i++)
        if (self->candidates[i].line.width == 1 && !self->candidates[i].has_seen_row &&
            text_from(self, self->candidates[i].line.at).data[0] == '"')
            self->candidates[i].line.delimiter = row.data[3];
}

/* Tries a line as a row under each candidate, and returns the header if that decides it. Moves *end
 * past a row that has line ends in its quotes. */
static candidate *try_as_row(search *self, size_t at, size_t *end, csv_row_kind *best_kind)
{
    candidate *best = NULL, *rival = NULL;
    const csv_record *row = &self->record;
    take_delimiter_of_row_name(self, at);
    for (const char *delimiter = self->delimiters; *delimiter; delimiter++) {
        bool is_read = false;
        for (size_t i = 0; i < self->candidate_count; i++) {
            candidate *each = &self->candidates[i];
            if (each->line.delimiter != *delimiter || each->is_ruled_out || each->next_row > at)
                continue;
            if (!is_read &&
                (read_record(self, at, *delimiter, &self->record) != CSV_OK || csv_is_blank(row)))
                break;
            is_read = true;
            each->next_row = at + row->size + 1;
            if (each->bound.read_names > 0)
                *end = larger(*end, each->next_row);
            if (!each->has_row_names)
                try_row_names(self, each, at);
            const csv_row_kind kind = judge_row(self, &each->bound, each->line.width, row);
            /* A comment that has words below it describes the header, and is not the header. */
            if (each->is_comment && !each->has_seen_row && !csv_is_comment(row))
                each->is_ruled_out = kind == CSV_ROW_BAD && row->count > 1 && !csv_has_number(row);
            each->has_seen_row |= !csv_is_comment(row);
            each->has_fitting_row |= csv_has_width(row, each->line.width);
            if (kind <= CSV_ROW_MISSING && replaces(self, each, best)) {
                rival = best;
                best = each;
                *best_kind = kind;
            }
        }
    }
    if (rival && *best_kind == CSV_ROW_GOOD)
        refuse_rivals(self, rival, best);
    return best;
}

static bool is_likelier(const candidate *line, const candidate *than)
{
    if (line->starts_with_number != than->starts_with_number)
        return than->starts_with_number;
    if (line->is_comment != than->is_comment)
        return than->is_comment;
    return line->bound.known_names != than->bound.known_names
               ? line->bound.known_names > than->bound.known_names
               : line->line.width > than->line.width;
}

/* Whether the line repeats an earlier candidate. It is then a bad row, and no new candidate. */
static bool is_repeat(search *self, const candidate *line)
{
    const span text = {text_from(self, line->line.at).data, line->next_row - line->line.at};
    for (size_t i = 0; i < self->candidate_count; i++)
        if (self->candidates[i].line.at < self->lines[self->line_count].at &&
            span_starts_with(text_from(self, self->candidates[i].line.at), text))
            return true;
    return false;
}

/* Makes a candidate of the record that was just read, if it is one. Returns whether it is one by
 * its names. */
static bool add_candidate(search *self, size_t at, size_t nth_delimiter, bool is_marked)
{
    const csv_record *names = &self->record;
    candidate line = {.line = {at, self->delimiters[nth_delimiter], names->count},
                      .next_row = at + names->size + 1,
                      .is_comment = is_marked || csv_is_comment(names),
                      .is_sentence = csv_is_sentence(names),
                      .starts_with_number = csv_is_numeric(csv_field(names, 0))};
    for (size_t i = 0; i < self->line_count; i++)
        line.lines_alike += self->lines[i].widths[nth_delimiter] == names->count &&
                            self->lines[i].is_sentence[nth_delimiter] == line.is_sentence;
    /* A spreadsheet pads a title with empty fields. */
    const bool is_padded = csv_has_width(names, names->count / 2);
    self->lines[self->line_count].widths[nth_delimiter] =
        line.is_comment || is_padded ? 0 : names->count;
    self->lines[self->line_count].is_sentence[nth_delimiter] = line.is_sentence;

    const bool has_columns = self->judge->bind(self->judge->context, names, &line.bound);
    if (!is_guessed_space(self, line.line.delimiter) &&
        (self->likeliest.line.width == 0 ||
         (line.lines_alike == 0 && !is_padded && is_likelier(&line, &self->likeliest))))
        self->likeliest = line;
    if (!has_columns || is_repeat(self, &line))
        return false;
    /* A row such as 3,tile only happens to hold a key's name. */
    if (line.lines_alike > 0 && line.starts_with_number && line.bound.read_names < 2)
        return false;
    if (has_positions(self) && judge_row(self, &self->headless, 0, names) <= CSV_ROW_EMPTY &&
        !csv_is_numbering(names))
        return false;
    self->candidates[self->candidate_count++] = line;
    return line.bound.read_names > 0;
}

/* Tries a line as a header under each delimiter. Returns whether it is a candidate by its names,
 * and then moves *end past any line ends in its quotes. */
static bool try_as_header(search *self, size_t at, size_t *end)
{
    const csv_record *names = &self->record;
    bool is_named = false, is_readable = false, was_whole = false;
    for (size_t i = 0; self->delimiters[i]; i++) {
        const char delimiter = self->delimiters[i];
        const bool is_guess = is_guessed_space(self, delimiter);
        if (is_guess && is_named)
            break;
        /* In "# lon lat" the mark starts a comment. As a name it would shift all the others. */
        const bool is_marked =
            delimiter == ' ' && span_starts_with(text_from(self, at), SPAN("# "));
        if (is_marked && read_record(self, at + 2, ' ', &self->record) == CSV_OK)
            is_named |= add_candidate(self, at + 2, i, true);
        if (is_marked && is_guess)
            break;
        const csv_status status = read_record(self, at, delimiter, &self->record);
        if (!is_guess && self->candidate_count == 0 &&
            (status == CSV_TOO_WIDE || status == CSV_NO_LINE_END))
            csv_complain(text_from(self, at), status, names, locate(self, at), self->why);
        is_readable |= status == CSV_OK && !is_guess;
        /* A delimiter that the line lacks gives the same line again. */
        if (status != CSV_OK || csv_is_blank(names) || (names->count == 1 && was_whole))
            continue;
        was_whole |= names->count == 1;
        if (add_candidate(self, at, i, false)) {
            is_named = true;
            *end = larger(*end, at + names->size + 1);
        }
    }
    if (!is_readable) {
        const csv_status status = read_record(self, at, self->delimiters[0], &self->record);
        csv_complain(text_from(self, at), status, names, locate(self, at), &self->unreadable);
    }
    return is_named;
}

static bool is_row_above(search *self, const candidate *header, size_t at)
{
    const csv_record *row = &self->record;
    const size_t width = header->line.width;
    if (read_record(self, at, header->line.delimiter, &self->record) != CSV_OK)
        return false;
    /* R's quoted row numbers sort above its header, so no row is left below to show them. */
    if (row->count == width + 1 && text_from(self, at).data[0] == '"' &&
        csv_is_numeric(csv_field(row, 0)))
        return true;
    if (header->bound.reads_values)
        return judge_row(self, &header->bound, width, row) <= CSV_ROW_MISSING;
    /* A total takes any values, so only a line's form can show that it is a title. */
    return row->count == width && !csv_is_comment(row) && !csv_has_width(row, width / 2) &&
           csv_is_sentence(row) == header->is_sentence;
}

static void refuse_rows_above(search *self, const candidate *header)
{
    for (size_t i = 0; i < self->line_count && self->lines[i].at < header->line.at; i++) {
        const size_t at = self->lines[i].at;
        if (!is_row_above(self, header, at))
            continue;
        const phrase number = index_phrase(locate(self, header->line.at).line);
        problem_set(
            self->why, locate(self, at),
            "this line is a row, but it stands above the header on line %s; move the "
            "header to the top, %s",
            number.text,
            header->has_seen_row
                ? phrase_of("or drop the lines above it with header_line (--header-line %s)",
                            number.text)
                      .text
                : "since header_line would drop every row");
        return;
    }
    /* A header whose rows are all bad is no title. */
    for (const candidate *upper = self->candidates; upper < header; upper++)
        if (upper->line.width == header->line.width && header->bound.reads_values &&
            locate(self, upper->line.at).line + 1 < locate(self, header->line.at).line)
            refuse_rivals(self, upper, header);
}

static void refuse_header_or_row(search *self, size_t at)
{
    const span line = read_line(self, &at);
    problem_set(self->why, locate(self, at),
                "the line %s could be the header or a row; say which with header (--header or "
                "--no-header). In columns, a number that a header has is a name, not a position",
                quoted((span){line.data, line.size - 1}).text);
}

static void take_header(search *self, table_schema *head, const candidate *header)
{
    read_names(self, header, &head->names);
    if (has_positions(self) && header->bound.read_names == 0 && !csv_is_numbering(&head->names) &&
        judge_row(self, &self->headless, 0, &head->names) == CSV_ROW_BAD_NUMBER)
        refuse_header_or_row(self, header->line.at);
    const size_t width = self->settings->width;
    if (width != 0 && width != head->names.count)
        problem_set(self->why, locate(self, header->line.at),
                    "the header has %s, but width is %zu; leave width out, or use --no-header",
                    counted(head->names.count, "column").text, width);
    self->from->delimiter = header->line.delimiter;
    self->from->column_count = head->names.count;
    head->line = locate(self, header->line.at).line;
    head->title_lines += head->line - self->first_line;
    size_t below = header->line.at + head->names.size + 1;
    if (read_filled_line(self, &below).size > 0)
        read_record(self, below, header->line.delimiter, &head->first_row);
    head->is_comment_above_words =
        header->is_comment && head->first_row.count > 0 && !csv_has_number(&head->first_row) &&
        csv_read_padded(read_line(self, &below), ' ', &self->record) != CSV_TOO_WIDE &&
        !csv_has_number(&self->record);
    drop_before(self, header->line.at + head->names.size + 1);
}

/* Tables with no header */

/* The line under the delimiter that makes it the best row, and then gives it the most fields. */
static csv_row_kind try_with_no_header(search *self, size_t at, split_line *best)
{
    const csv_record *row = &self->record;
    csv_row_kind best_kind = CSV_ROW_BAD;
    *best = (split_line){at, self->delimiters[0], 0};
    for (const char *each = self->delimiters; *each; each++) {
        if (read_record(self, at, *each, &self->record) != CSV_OK)
            continue;
        const csv_row_kind kind = judge_row(self, &self->headless, self->settings->width, row);
        if (is_guessed_space(self, *each) &&
            (best_kind <= CSV_ROW_MISSING || kind > CSV_ROW_MISSING ||
             (self->headless.least_width == 1 && csv_is_grouped_number(row))))
            continue;
        /* 10,5;a;50,5 may be a good row between commas too, but those are decimal marks. */
        const bool has_decimal_commas =
            kind == CSV_ROW_GOOD && best->delimiter == ',' && row->count > 1;
        if (kind < best_kind ||
            (kind == best_kind && (row->count > best->width || has_decimal_commas))) {
            best_kind = kind;
            *best = (split_line){at, *each, row->count};
        }
    }
    return best_kind;
}

/* The first good row from `at` on sets the delimiter and the width. If there is none, the least bad
 * row does. */
static void take_rows(search *self, table_schema *head, size_t at)
{
    split_line first = {.delimiter = self->delimiters[0]}, row;
    csv_row_kind first_kind = CSV_ROW_BAD;
    size_t tried = 0;
    for (span line; first_kind != CSV_ROW_GOOD && tried < HEADER_LINES &&
                    (line = read_filled_line(self, &at)).size > 0;
         at += line.size) {
        const csv_row_kind kind = try_with_no_header(self, at, &row);
        if (tried++ == 0 || kind < first_kind) {
            first = row;
            first_kind = kind;
        }
    }
    const size_t given = self->settings->width;
    head->lacks_header = true;
    head->has_no_rows = tried == 0 && given == 0;
    head->line = self->first_line;
    self->from->delimiter = first.delimiter;
    self->from->column_count = given ? given : larger(first.width, self->headless.least_width);
    if (given == 0 && first_kind <= CSV_ROW_MISSING) {
        csv_width_check *check = self->from->cutter = allocate(1, sizeof *check);
        check->line = locate(self, first.at).line;
    }
}

/* How many of the lines so far are titles and comments. A line with a number in it is a bad row. */
static size_t count_titles(search *self, char delimiter, bool *are_comments)
{
    const csv_record *line = &self->record;
    *are_comments = true;
    for (size_t i = 0; i < self->line_count; i++) {
        const bool is_read =
            read_record(self, self->lines[i].at, delimiter, &self->record) == CSV_OK;
        if (is_read && csv_is_comment(line))
            continue;
        if (is_read &&
            (csv_has_number(line) || judge_row(self, &self->headless, 0, line) <= CSV_ROW_EMPTY))
            return i;
        *are_comments = false;
    }
    return self->line_count;
}

/* Takes the table as one with no header, if this line shows that it is. */
static bool try_as_first_row(search *self, table_schema *head, size_t at)
{
    for (size_t i = 0; i < self->candidate_count; i++) {
        const candidate *each = &self->candidates[i];
        if (!each->is_comment && !is_guessed_space(self, each->line.delimiter) &&
            (each->bound.read_names > 0 || !each->is_sentence))
            return false;
    }
    split_line row;
    if (!self->has_headless_binding ||
        try_with_no_header(self, at, &row) > (has_positions(self) ? CSV_ROW_MISSING : CSV_ROW_GOOD))
        return false;
    bool are_comments;
    const size_t titles = count_titles(self, row.delimiter, &are_comments);
    /* A line of words above tiles is a header that lacks the job's columns. */
    if (!are_comments && self->headless.is_assumed)
        return false;
    read_record(self, at, row.delimiter, &self->record);
    if (csv_is_numbering(&self->record))
        refuse_header_or_row(self, at);
    const uint64_t top = self->first_line;
    if (titles > 0)
        drop_before(self, self->lines[titles].at);
    head->title_lines += self->first_line - top;
    take_rows(self, head, 0);
    return true;
}

/* When no row decides it */

static bool looks_like_job_file(span line)
{
    static const char *const starts[] = {"queries:", "jobs:",  "input:", "version: ", "---",
                                         "- {",      "- op: ", "{",      "[{",        "[\n",
                                         "[\r",      "op: ",   "name: "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(line, span_of(starts[i])))
            return true;
    return false;
}

static void refuse_other_format(search *self)
{
    for (size_t i = 0; i < self->line_count; i++) {
        size_t at = self->lines[i].at;
        const span text = span_trim(read_line(self, &at));
        if (at > 0 &&
            (span_starts_with(text, SPAN("{\"")) || span_starts_with(text, SPAN("[{\""))) &&
            !span_contains(text, SPAN("\"queries\"")) && !span_contains(text, SPAN("\"jobs\"")))
            problem_set(
                self->why, locate(self, at),
                "this line is JSON, but the lines above it are not; remove them or, for "
                "JSON Lines, make each a row error with input_format (--input-format jsonl)");
        if (self->likeliest.bound.known_names == 0 && looks_like_job_file(text))
            problem_set(self->why, (location){self->from->stream.source.name, 0}, "%s",
                        job_file_complaint);
    }
}

/* Whether a candidate may be the header though no good row is under it. If it has only one of the
 * job's names, it must be at the top of its table. */
static bool can_stand_alone(const search *self, const candidate *line)
{
    if (is_guessed_space(self, line->line.delimiter))
        return line->has_fitting_row || !line->has_seen_row
                   ? line->bound.known_names == line->line.width || line->bound.read_names > 1
                   : !line->is_comment && line->bound.read_names > 1 &&
                         2 * line->bound.known_names >= line->line.width;
    return line->bound.read_names > 1 || line->lines_alike <= (line->line.width == 1);
}

static const candidate *choose_with_no_row(search *self, table_schema *head)
{
    const candidate *best = NULL, *doubted = NULL;
    for (size_t i = 0; i < self->candidate_count; i++) {
        const candidate *each = &self->candidates[i];
        if (each->is_ruled_out)
            continue;
        if (!can_stand_alone(self, each))
            doubted = doubted || is_guessed_space(self, each->line.delimiter) ? doubted : each;
        else if (replaces(self, each, best) &&
                 (!best || best->is_comment || best->bound.read_names == 0 ||
                  each->line.width >= best->line.width))
            best = each;
    }
    if (best || doubted)
        refuse_rows_above(self, best ? best : doubted);
    if (best)
        return best;
    if (doubted) {
        const phrase number = index_phrase(locate(self, doubted->line.at).line);
        head->advice = phrase_of("if line %s is the header, set header_line (--header-line %s)",
                                 number.text, number.text);
    } else if (self->likeliest.starts_with_number && !self->settings->header_line) {
        head->advice = phrase_of("if the header is further down, move it to the top, or drop "
                                 "the lines above it with header_line (--header-line N)");
    }
    refuse_other_format(self);
    if (self->likeliest.bound.known_names == 0)
        problem_pass_on(&self->unreadable, self->why);
    return self->likeliest.line.width > 0 ? &self->likeliest : NULL;
}

/* The search */

/* The header is among the first `header_lines` lines that are not blank. Returns whether the table
 * has a header or a row. */
static bool find_header(search *self, table_schema *head, size_t header_lines)
{
    const candidate *header = NULL;
    size_t at = 0;
    while (!header && !problem_is_set(self->why) &&
           self->line_count < header_lines + (self->candidate_count > 0 ? ROW_LINES : 0)) {
        const size_t size = read_filled_line(self, &at).size;
        if (size == 0)
            break;
        size_t end = at + size;
        self->lines[self->line_count].at = at;
        csv_row_kind kind = CSV_ROW_BAD;
        header = try_as_row(self, at, &end, &kind);
        if (!header && try_as_first_row(self, head, at))
            return true;
        /* A line that has the job's names is a header itself, unless it is also a good row. */
        const bool is_decided = header && kind == CSV_ROW_GOOD && header->bound.reads_values;
        if (!is_decided && self->line_count < header_lines && try_as_header(self, at, &end) &&
            header && header->bound.read_names < 2)
            header = NULL;
        self->line_count++;
        at = end;
    }
    if (header)
        refuse_rows_above(self, header);
    else
        header = choose_with_no_row(self, head);
    if (header)
        take_header(self, head, header);
    return header != NULL;
}

static void find_header_on_line(search *self, table_schema *head, uint64_t wanted)
{
    size_t at = 0;
    for (span line; self->first_line < wanted && (line = read_line(self, &at)).size > 0;
         head->title_lines++)
        drop_before(self, line.size);
    if (self->first_line != wanted || csv_size_before_blanks(read_line(self, &at), ' ') == 0 ||
        !find_header(self, head, 1))
        problem_set(
            self->why, (location){self->from->stream.source.name, 0},
            "header_line is %s, but the table has no names on that line; count its lines from 1",
            index_phrase(wanted).text);
}

/* Spreadsheets write a line such as sep=; to name the delimiter. */
static void choose_delimiters(search *self)
{
    const span line = read_line(self, &(size_t){0});
    const span text = span_from(line, span_starts_with(line, SPAN("\"")));
    char delimiter = self->settings->delimiter;
    if (text.size >= 6 && span_is((span){text.data, 4}, "sep=") && text.data[4] != '"' &&
        csv_size_before_blanks(span_from(text, 5), text.data[4]) == 0) {
        if (!delimiter)
            delimiter = text.data[4];
        drop_before(self, line.size);
    }
    if (delimiter)
        self->delimiters[0] = delimiter;
    else
        memcpy(self->delimiters, CSV_DELIMITERS, sizeof CSV_DELIMITERS);
}

bool csv_open(table_source *from, table_schema *head, problem *why)
{
    const csv_judge *judge = from->judge;
    const table_settings *settings = judge->settings;
    search self = {.from = from, .settings = settings, .judge = judge, .why = why, .first_line = 1};
    choose_delimiters(&self);
    self.has_headless_binding = (!settings->header || settings->may_lack_header) &&
                                judge->bind(judge->context, NULL, &self.headless);
    if (!settings->header && !self.has_headless_binding)
        head->lacks_header = true; /* the caller says why its columns are not clear */
    else if (!settings->header)
        take_rows(&self, head, 0);
    else if (settings->header_line != 0)
        find_header_on_line(&self, head, settings->header_line);
    else if (!find_header(&self, head, HEADER_LINES))
        problem_set(why, (location){from->stream.source.name, 0},
                    "the table is empty; it needs a header line, or --no-header, or for JSON Lines "
                    "--input-format jsonl");
    head->taken_lines = self.first_line - 1;
    csv_record_free(&self.record);
    csv_record_free(&self.other_record);
    problem_free(&self.unreadable);
    return !problem_is_set(why);
}
