/* The one place that decides which line of a CSV table is its header. In order:
 *
 *  1. The job may say, with `header: false` or `header_line`.
 *  2. With `header` unset and only positions in `columns`, a first line of good values is a row.
 *  3. The header is the line that fits best: see header/search.c.
 *  4. With `header` unset, a first line that starts with a tile is a row. This comes last since a
 *     title such as 12/25/2024 is a tile too. */
#include "table/head.h"

#include "format/json/table.h"
#include "table/header/headless.h"
#include "table/header/row_names.h"
#include "table/header/search.h"
#include "text/print.h"

/* Spreadsheets write a line such as sep=; to name the delimiter. */
static void read_sep_line(table_start *start)
{
    const span line = preview_line(&start->lines, &(size_t){0}, LINE_NEEDED);
    const span text = span_from(line, span_starts_with(line, SPAN("\"")));
    const bool names_delimiter = text.size >= 6 && span_is((span){text.data, 4}, "sep=") &&
                                 text.data[4] != '"' &&
                                 csv_size_before_blanks(span_from(text, 5), text.data[4]) == 0;
    char delimiter = start->job->delimiter;
    if (names_delimiter) {
        if (!delimiter)
            delimiter = text.data[4];
        start->where.line += preview_take(&start->lines, line.size);
    }
    if (delimiter)
        memcpy(start->delimiters, (char[]){delimiter, '\0'}, 2);
}

/* The first line that is not blank. */
typedef struct {
    size_t at;
    bool exists;
    bool is_below_title; /* so the lines above it are dropped; blank ones alone may be missing rows
                          */
} first_row;

static first_row find_first_row(table_start *start, bool skips_comments)
{
    first_row row = {0};
    size_t comments = 0;
    for (span line; (line = preview_line(&start->lines, &row.at, LINE_NEEDED)).size > 0;
         row.at += line.size) {
        if (skips_comments && line.size > 2 && is_comment(line) && comments++ < HEADER_LINES)
            row.is_below_title = true;
        else if ((row.exists = csv_size_before_blanks(line, ' ') > 0))
            break;
    }
    return row;
}

/* The head has its binding and delimiter. */
static void read_as_rows(table_head *head, table_start *start, first_row row)
{
    const struct job *job = start->job;
    head->lacks_header = true;
    head->has_no_rows = !row.exists && job->width == 0;
    head->column_count = job->width ? job->width
                         : row.exists
                             ? headless_width(start, &head->binding, row.at, head->delimiter)
                             : binding_width(&head->binding);
    binding_add_trailing(&head->binding, job, head->column_count);
    head->title_lines = row.is_below_title ? preview_take(&start->lines, row.at) : 0;
    head->where.line = head->first_row_line = start->where.line + head->title_lines;
    if (head->column_count < binding_width(&head->binding))
        problem_set(start->lines.why, job->where, "width is %zu, but column %zu is read; raise it",
                    head->column_count, binding_width(&head->binding));
}

static void read_without_header(table_head *head, table_start *start)
{
    if (!binding_by_position(&head->binding, start->job, start->lines.why))
        return;
    const first_row row = find_first_row(start, false);
    head->delimiter = start->delimiters[0];
    if (row.exists)
        head->delimiter = headless_delimiter(start, &head->binding, row.at);
    read_as_rows(head, start, row);
}

static bool binds_by_position(binding *bound, const struct job *job)
{
    problem unused = {0};
    const bool ok = binding_by_position(bound, job, &unused);
    problem_free(&unused);
    return ok;
}

/* A job that does not say how rows are placed reads them as tiles. */
static void assume_tiles(struct job *job)
{
    if (job_names_place(job))
        return;
    job->columns.given |= KEY_BIT(KEY_TILE);
    job->columns.text[KEY_TILE] = SPAN("1");
}

/* A row with NA in it is no header either, but one with only empty fields to read may be. */
static bool has_values(table_start *start, const binding *bound, size_t at, char delimiter)
{
    const csv_record *row = &start->lines.record;
    if (preview_record(&start->lines, at, delimiter, LINE_WANTED) != CSV_OK)
        return false;
    bool has_text = false;
    key_set left = bound->keys & VALUE_KEYS;
    for (key each; take_key(&left, &each);)
        has_text |= span_trim(csv_field(row, bound->columns[each])).size > 0;
    return has_text && probe_row(&start->values, bound, row) != ROW_ERROR;
}

static bool has_values_somehow(table_start *start, const binding *bound, size_t at)
{
    for (const char *each = start->delimiters; *each; each++)
        if (has_values(start, bound, at, *each))
            return true;
    return false;
}

/* As pandas names columns that have no names: 0,1,2 or 1,2,3, perhaps after its index's. */
static bool is_numbering(const csv_record *line)
{
    const size_t first = line->count > 1 && span_trim(csv_field(line, 0)).size == 0;
    const size_t base = span_is(span_trim(csv_field(line, first)), "1");
    for (size_t i = first; i < line->count; i++)
        if (!span_is(span_trim(csv_field(line, i)), index_phrase(base + i - first).text))
            return false;
    return true;
}

static bool is_row_by_position(table_head *head, table_start *start, first_row row)
{
    const struct job *job = start->job;
    if (!job->may_lack_header || job->columns.given == 0 || !row.exists ||
        !binds_by_position(&head->binding, job) ||
        !has_values_somehow(start, &head->binding, row.at))
        return false;
    head->delimiter = headless_delimiter(start, &head->binding, row.at);
    return has_values(start, &head->binding, row.at, head->delimiter) &&
           !is_numbering(&start->lines.record);
}

/* A line of numbers above the first good row is a bad row, and no title. */
static bool is_short_row(table_start *start, first_row row, char delimiter)
{
    const csv_record *line = &start->lines.record;
    bool are_numbers = preview_record(&start->lines, row.at, delimiter, LINE_WANTED) == CSV_OK;
    parsed_decimal unused;
    for (size_t i = 0; are_numbers && i < filled_width(line); i++)
        are_numbers = parse_decimal(csv_field(line, i), true, &unused) == PARSE_OK;
    return are_numbers;
}

static bool starts_with_tile(table_start *start, first_row row)
{
    const struct job *job = start->job;
    binding first_field = {.from = &tile_notation};
    binding_add(&first_field, KEY_TILE, 0);
    /* A pattern would find a tile in a log's line, which is not CSV. */
    if (!job->may_lack_header || !row.exists || job->extras.pattern ||
        !notation_find(operation_inputs(job->op), span_of(tile_notation.name)))
        return false;
    for (const char *each = start->delimiters; *each; each++)
        if (preview_record(&start->lines, row.at, *each, LINE_WANTED) == CSV_OK &&
            probe_row(&start->values, &first_field, &start->lines.record) == ROW_OK)
            return true;
    return false;
}

static bool binds_tile_rows(table_head *head, table_start *start, first_row row)
{
    struct job job = *start->job;
    assume_tiles(&job);
    if (!binds_by_position(&head->binding, &job) ||
        (job.columns.given == 0 && !has_values_somehow(start, &head->binding, row.at)))
        return false;
    head->delimiter = headless_delimiter(start, &head->binding, row.at);
    return true;
}

static void read_first_line_as_row(table_head *head, table_start *start, first_row row,
                                   const observer *to)
{
    const struct job *job = start->job;
    read_as_rows(head, start, row);
    if (to)
        observer_tell(to, NOTICE_WARNING, head->where,
                      "this line is data, so the table is read with no header; if it is the "
                      "header, set header (--header)%s",
                      row.is_below_title ? ""
                      : job_names_place(job)
                          ? ", and to confirm that it is not, use --no-header"
                          : ", and to confirm that it is not, use --no-header --column tile=1");
}

/* Only the user can tell a header of numbers from a bad first row. */
static void warn_of_numbers_for_names(const table_head *head, const struct job *job,
                                      const observer *to)
{
    const csv_record *names = &head->names;
    bool are_numbers = job->may_lack_header && job->columns.given != 0 &&
                       (names->count == 1 || !is_numbering(names));
    key_set left = job->columns.given;
    for (key each; are_numbers && take_key(&left, &each);)
        are_numbers = header_position(names, job->columns.text[each]) != NO_COLUMN &&
                      starts_like_number(csv_field(names, head->binding.columns[each]));
    if (are_numbers)
        observer_tell(to, NOTICE_WARNING, head->where,
                      "this line (%s) is taken as the header; if it is a row, use --no-header, and "
                      "if not, --header",
                      header_listing(names).text);
}

static void read_header(table_head *head, table_start *start, const candidate *line,
                        const observer *to)
{
    const struct job *job = start->job;
    problem *why = start->lines.why;
    head->delimiter = line->delimiter;
    head->where.line = line->line;
    csv_read(preview_text(&start->lines, line->at), line->delimiter, &head->names);
    head->column_count = head->names.count;
    if (!binding_by_header(&head->binding, job, &head->names, head->where, to, why))
        return;
    if (job->width != 0 && job->width != head->column_count) {
        problem_set(why, head->where,
                    "the header (%s) has %s, but width is %zu; leave width out, or use --no-header",
                    header_listing(&head->names).text, counted(head->column_count, "column").text,
                    job->width);
        return;
    }
    if (to && has_row_names(start, line->at, line->delimiter))
        observer_tell(to, NOTICE_WARNING, head->where, ROW_NAMES_COMPLAINT);
    head->title_lines += line->line - start->where.line;
    head->first_row_line =
        start->where.line + preview_take(&start->lines, line->at + head->names.size + 1);
    if (!to)
        return;
    warn_of_numbers_for_names(head, job, to);
}

static void refuse_search(table_head *head, table_start *start, header_search *search)
{
    const location file = {start->where.file, 0};
    problem *why = start->lines.why;
    if (search->json_line > 1)
        problem_set(why, (location){file.file, search->json_line},
                    "this line is JSON, but the lines above it are not; remove them or, for JSON "
                    "Lines, make each a row error with input_format (--input-format jsonl)");
    if (!search->is_too_large && has_row_names(start, 0, ' '))
        problem_set(why, start->where, ROW_NAMES_COMPLAINT);
    if (search->is_job_file && search->best.key_names == 0 && !search->is_too_large)
        problem_set(why, file, "%s", job_file_complaint);
    if (search->best.key_names == 0 || search->is_too_large)
        problem_pass_on(&search->broken, why);
    if (problem_is_set(why) && start->job->extras.pattern)
        buffer_printf(&why->text, "; or, for a log, search whole lines (--input-format lines)");
    if (search->best.width > 0 && !problem_is_set(why)) {
        read_header(head, start, &search->best, NULL);
        if (search->passed_over_line != 0)
            buffer_printf(&why->text,
                          "; if line %s is the header, set header_line (--header-line %s)",
                          index_phrase(search->passed_over_line).text,
                          index_phrase(search->passed_over_line).text);
    }
    if (search->passed_over_line != 0)
        problem_set(
            why, (location){file.file, search->passed_over_line},
            "this line does not look like the header; if it is, set header_line (--header-line %s)",
            index_phrase(search->passed_over_line).text);
    problem_set(why, file,
                "the table is empty%s; it needs a header line, or --no-header, or for JSON Lines "
                "--input-format jsonl",
                start->lines.stream->source.at_end ? "" : " for its first 50 lines");
}

static void refuse_tie(const table_start *start, const header_search *search)
{
    const phrase upper = phrase_of("%s", index_phrase(search->best.line).text);
    const phrase lower = phrase_of("%s", index_phrase(search->rival_line).text);
    problem_set(start->lines.why, (location){start->where.file, search->best.line},
                "lines %s and %s could each be the header, and they name the columns differently; "
                "choose with header_line (--header-line %s)",
                upper.text, lower.text, lower.text);
}

static void find_header(table_head *head, table_start *start, const observer *to)
{
    first_row row = {0};
    if (start->job->may_lack_header)
        row = find_first_row(start, true);
    /* A comment may be the header of the columns that are given by position. */
    if (!row.is_below_title && is_row_by_position(head, start, row)) {
        read_first_line_as_row(head, start, row, to);
        return;
    }
    const bool has_tile = starts_with_tile(start, row);
    header_search search =
        header_search_run(start, HEADER_LINES, has_tile ? LINE_WANTED : LINE_NEEDED);
    const candidate *best = &search.best;
    const bool is_beaten =
        search.is_found && (best->at != row.at || (best->has_good_row && best->bound_names > 0));
    first_row found = {best->at, search.is_found && best->bound_names == 0, .is_below_title = true};
    if (has_tile && !is_beaten && binds_tile_rows(head, start, row)) {
        read_first_line_as_row(head, start, row, to);
    } else if (is_row_by_position(head, start, found)) {
        if (is_short_row(start, row, head->delimiter))
            found = row;
        read_first_line_as_row(head, start, found, to);
    } else if (!search.is_found) {
        refuse_search(head, start, &search);
    } else if (search.rival_line != 0) {
        refuse_tie(start, &search);
    } else {
        read_header(head, start, best, to);
    }
    problem_free(&search.broken);
}

static void read_named_line(table_head *head, table_start *start, const observer *to)
{
    const uint64_t wanted = start->job->header_line;
    for (span line; start->where.line < wanted &&
                    (line = preview_line(&start->lines, &(size_t){0}, LINE_NEEDED)).size > 0;
         head->title_lines++)
        start->where.line += preview_take(&start->lines, line.size);
    header_search search = header_search_run(start, start->where.line == wanted, LINE_NEEDED);
    if (search.best.width > 0 && (search.is_found || !search.is_too_large)) {
        read_header(head, start, &search.best, to);
    } else {
        problem_pass_on(&search.broken, start->lines.why);
        problem_set(
            start->lines.why, (location){start->where.file, 0},
            "header_line is %s, but the table has no names on that line; count its lines from 1",
            index_phrase(wanted).text);
    }
    problem_free(&search.broken);
}

bool table_head_read(table_head *self, const struct job *job, csv_stream *stream,
                     const observer *to, problem *why)
{
    table_start start = {.job = job,
                         .lines = {.stream = stream, .why = why},
                         .values = {.job = job},
                         .where = {stream->source.name, 1},
                         .delimiters = USUAL_DELIMITERS " "};
    *self = (table_head){.where = start.where};
    read_sep_line(&start);
    if (!job->header)
        read_without_header(self, &start);
    else if (job->header_line != 0)
        read_named_line(self, &start, to);
    else
        find_header(self, &start, to);
    csv_record_free(&start.lines.record);
    probe_free(&start.values);
    return !problem_is_set(why);
}

void table_head_settle_job(const table_head *first, struct job *job)
{
    if (first->lacks_header && job->header) {
        assume_tiles(job);
        job->header = false;
        job->output_header = job->output_header && job->settings[SET_OUTPUT_HEADER];
    }
    if (first->lacks_header && !first->has_no_rows)
        job->width = first->column_count;
    job->may_lack_header = false;
}
